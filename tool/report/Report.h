// The forms that findings are printed in.

#ifndef VTIDY_REPORT_REPORT_H
#define VTIDY_REPORT_REPORT_H

#include "session/Selection.h"
#include "llvm/Support/JSON.h"

namespace vtidy {

/// Counts for the closing lines, and for `summary` in JSON.
struct Totals {
  std::map<Severity, size_t> BySeverity;
  size_t SafeFixes = 0;
  /// These two by reason.
  std::map<std::string, size_t> UnsafeFixes, NoFix;
  /// How many more findings, and safe fixes, --closed-world would bring.
  size_t ClosedWorldFindings = 0, ClosedWorldFixes = 0;

  /// The unsafe fixes that link commands might show to be safe.
  size_t AwaitGraph = 0;

  /// Only `vtidy fix` sets these.
  std::optional<size_t> Applied;
  size_t FilesChanged = 0;
  size_t InInstalledHeaders = 0;
  std::map<std::string, size_t> Dropped;
};

llvm::Expected<Totals> totalsOf(Session &S, const Selection &R,
                                const Snapshot &State,
                                const EditedTexts &Edited);

/// In the format that the command line names.
void printFindings(Session &S, Selection &R, const Totals &Counts,
                   llvm::raw_ostream &Out);
void printText(Selection &R, llvm::raw_ostream &Out);
void printJson(const Session &S, Selection &R, const Totals &Counts,
               llvm::raw_ostream &Out);
void printSarif(const Session &S, Selection &R, llvm::raw_ostream &Out);
void printAnnotations(const Selection &R, llvm::raw_ostream &Out);
void printHtml(const Session &S, Selection &R, llvm::raw_ostream &Out);

/// To standard error.
void printSummary(const Session &S, const Selection &R, const Totals &Counts);
llvm::json::Object summaryOf(const Session &S, const Selection &R,
                             const Totals &Counts);

/// A file that is built into the program, by its path in the source tree.
llvm::StringRef resource(llvm::StringRef Path);
/// A check's documentation.
llvm::StringRef pageOf(const Rule &Check);

} // namespace vtidy

#endif

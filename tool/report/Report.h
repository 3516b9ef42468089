// The forms that findings are printed in.

#ifndef VTIDY_REPORT_REPORT_H
#define VTIDY_REPORT_REPORT_H

#include "session/Review.h"
#include "llvm/Support/JSON.h"

namespace vtidy {

/// Counts for the closing lines, and for `summary` in JSON.
struct Tally {
  std::map<Severity, size_t> BySeverity;
  size_t SafeFixes = 0;
  /// These two by reason.
  std::map<std::string, size_t> UnsafeFixes, NoFix;
  /// How many more findings, and safe fixes, --closed-world would bring.
  size_t ClosedWorldFindings = 0, ClosedWorldFixes = 0;

  /// Only `vtidy fix` sets these.
  std::optional<size_t> Applied;
  size_t FilesChanged = 0;
  std::map<std::string, size_t> Dropped;
};

llvm::Expected<Tally> tally(Session &S, const Review &R, const Snapshot &State,
                            const Drafts &Edited);

/// In the format that the command line names.
void printFindings(Session &S, Review &R, const Tally &Counts,
                   llvm::raw_ostream &Out);
void printText(Review &R, llvm::raw_ostream &Out);
void printJson(const Session &S, Review &R, const Tally &Counts,
               llvm::raw_ostream &Out);
void printSarif(const Session &S, Review &R, llvm::raw_ostream &Out);
void printAnnotations(const Review &R, llvm::raw_ostream &Out);
void printHtml(const Session &S, Review &R, llvm::raw_ostream &Out);

/// To standard error.
void printSummary(const Session &S, const Review &R, const Tally &Counts);
llvm::json::Object summaryOf(const Session &S, const Review &R,
                             const Tally &Counts);

/// A file that is built into the program, by its path in the source tree.
llvm::StringRef resource(llvm::StringRef Path);
/// A check's documentation.
llvm::StringRef pageOf(const Rule &Check);

} // namespace vtidy

#endif

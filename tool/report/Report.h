// This folder prints findings, with one file for each format. A format is a
// function of the Selection and its Totals, and decides nothing. For example,
// the finding that Text.cpp prints as
//
//   shape.h:4:15: remark: 'Shape::id' is virtual, but nothing overrides it
//
// is an element of "findings" in Json.cpp, and of "results" in Sarif.cpp.

#ifndef VTIDY_REPORT_REPORT_H
#define VTIDY_REPORT_REPORT_H

#include "session/Coverage.h"
#include "session/Selection.h"
#include "llvm/Support/JSON.h"

namespace vtidy {

/// Counts for the closing lines, and for `summary` in JSON.
struct Totals {
  Coverage Covered;
  std::map<Severity, size_t> BySeverity;
  size_t SafeFixes = 0;
  /// These two by reason.
  std::map<std::string, size_t> UnsafeFixes, NoFix;
  /// How many more findings, and safe fixes, --closed-world would bring.
  size_t ClosedWorldFindings = 0, ClosedWorldFixes = 0;

  /// The unsafe fixes that link commands might show to be safe.
  size_t AwaitGraph = 0;

  /// The remarks that the text report leaves out, by check.
  std::map<std::string, size_t> Folded;

  /// Only `vtidy fix` sets these.
  std::optional<size_t> Applied;
  size_t FilesChanged = 0;
  size_t InInstalledHeaders = 0;
  std::map<std::string, size_t> Dropped;
};

/// `SelectClosed` gives the findings in a closed world. It is called only if
/// those could differ from `R`, and the difference would be told.
llvm::Expected<Totals>
totalsOf(const Options &Given, const Selection &R, const Coverage &Covered,
         llvm::function_ref<llvm::Expected<Selection>()> SelectClosed);

/// Writes to standard output, or to the file of `--output`. On a terminal, it
/// folds a flood of remarks into `Counts`.
llvm::Error printFindings(const Options &Given, Selection &R, Totals &Counts);

/// For each finding, a name that is unique and survives the moving of lines.
std::vector<std::string> fingerprintsOf(llvm::ArrayRef<Finding> Findings);
/// The message, and a line for each note. Paths start at the checkout's top.
std::string withNotes(const Sources &Texts, const Finding &F);

void printText(Selection &R, Severity Least, llvm::raw_ostream &Out);
void printJson(Selection &R, const Totals &Counts, llvm::raw_ostream &Out);
void printSarif(Selection &R, const Coverage &Covered, llvm::raw_ostream &Out);
void printAnnotations(const Selection &R, llvm::raw_ostream &Out);
void printCodeQuality(const Selection &R, llvm::raw_ostream &Out);
void printJUnit(const Selection &R, const Coverage &Covered,
                llvm::raw_ostream &Out);
void printStatistics(const Selection &R, llvm::raw_ostream &Out);
void printHtml(Selection &R, const Coverage &Covered, llvm::raw_ostream &Out);

/// To standard error.
void printSummary(const Options &Given, const Selection &R,
                  const Totals &Counts);
llvm::json::Object summaryOf(const Selection &R, const Totals &Counts);

/// A file that is built into the program, by its path in the source tree.
llvm::StringRef resource(llvm::StringRef Path);
/// A check's documentation.
llvm::StringRef pageOf(const Rule &Check);

} // namespace vtidy

#endif

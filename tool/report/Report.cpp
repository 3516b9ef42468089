#include "report/Report.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

/// Returns the least severity that is still to be printed.
static Severity foldRemarks(const Options &Given, const Selection &R,
                            Totals &Counts, llvm::raw_ostream &Out) {
  constexpr long MostRemarks = 30;
  auto IsRemark = [](const Finding &F) { return F.Level == Severity::Remark; };
  if (!Out.is_displayed() || Given.MinSeverityGiven ||
      !Given.Operands.empty() ||
      llvm::count_if(R.Findings, IsRemark) <= MostRemarks)
    return Severity::Remark;
  for (const Finding &F : llvm::make_filter_range(R.Findings, IsRemark))
    ++Counts.Folded[F.Check];
  return Severity::Warning;
}

void printFindings(const Options &Given, Selection &R, Totals &Counts,
                   llvm::raw_ostream &Out) {
  llvm::TimeTraceScope Span("reporting");
  switch (Given.Output) {
  case Format::Json:
    return printJson(R, Counts, Out);
  case Format::Sarif:
    return printSarif(R, Counts.Covered, Out);
  case Format::GitHub:
    return printAnnotations(R, Out);
  case Format::Html:
    return printHtml(R, Counts.Covered, Out);
  default:
    return printText(R, foldRemarks(Given, R, Counts, Out), Out);
  }
}

llvm::StringRef resource(llvm::StringRef Path) {
  static const llvm::StringMap<llvm::StringRef> Files = {
#include "Resources.inc"
  };
  return Files.lookup(Path);
}

llvm::StringRef pageOf(const Rule &Check) {
  return resource(
      ("docs/checks/" + Check.Name.split('-').second + ".md").str());
}

} // namespace vtidy

#include "report/Report.h"
#include "facts/Writer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

/// Returns the least severity that is still to be printed.
static Severity foldRemarks(const Options &Given, const Selection &R,
                            Totals &Counts, llvm::raw_ostream &Out) {
  constexpr long MostRemarks = 30;
  auto IsRemark = [](const Finding &F) { return F.Level == Severity::Remark; };
  if (!Out.is_displayed() || Given.Quiet ||
      Given.Overrides.contains(option::MinSeverity.Key.str()) ||
      !Given.Operands.empty() ||
      llvm::count_if(R.Findings, IsRemark) <= MostRemarks)
    return Severity::Remark;
  for (const Finding &F : llvm::make_filter_range(R.Findings, IsRemark))
    ++Counts.Folded[F.Check];
  return Severity::Warning;
}

static void printReport(const Options &Given, Selection &R, Totals &Counts,
                        llvm::raw_ostream &Out) {
  // In a format for programs, the table would spoil the report.
  if (Given.Statistics && Given.Output == Format::Text)
    return printStatistics(R, Out);
  if (Given.Statistics)
    printStatistics(R, llvm::errs());
  switch (Given.Output) {
  case Format::Json:
    return printJson(R, Counts, Out);
  case Format::Sarif:
    return printSarif(R, Counts.Covered, Out);
  case Format::GitHub:
    return printAnnotations(R, Out);
  case Format::GitLab:
    return printCodeQuality(R, Out);
  case Format::JUnit:
    return printJUnit(R, Counts.Covered, Out);
  case Format::Html:
    return printHtml(R, Counts.Covered, Out);
  default:
    return printText(R, foldRemarks(Given, R, Counts, Out), Out);
  }
}

llvm::Error printFindings(const Options &Given, Selection &R, Totals &Counts) {
  llvm::TimeTraceScope Span("reporting");
  if (Given.OutputFile.empty()) {
    printReport(Given, R, Counts, llvm::outs());
    return llvm::Error::success();
  }
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  printReport(Given, R, Counts, Out);
  return writeFile(Given.OutputFile, Text);
}

std::vector<std::string> fingerprintsOf(llvm::ArrayRef<Finding> Findings) {
  std::vector<std::string> Names;
  llvm::DenseMap<Id, size_t> Seen;
  for (const Finding &F : Findings) {
    Id Key = combine(combine(idOf(F.Check), idOf(stableName(F))), idOf(F.Path));
    Names.push_back(llvm::formatv("{0:x-16}:{1}", uint64_t(Key), ++Seen[Key]));
  }
  return Names;
}

std::string withNotes(const Sources &Texts, const Finding &F) {
  std::string Message = F.Message;
  for (const Note &Each : F.Notes)
    Message += llvm::formatv("\n{0}:{1}: {2}", Texts.inCheckout(Each.Path),
                             Each.Loc.Line, Each.Text);
  return Message;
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

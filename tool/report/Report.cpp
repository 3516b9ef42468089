#include "report/Report.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

void printFindings(Format Form, Selection &R, const Totals &Counts,
                   llvm::raw_ostream &Out) {
  llvm::TimeTraceScope Span("reporting");
  switch (Form) {
  case Format::Json:
    return printJson(R, Counts, Out);
  case Format::Sarif:
    return printSarif(R, Counts.Covered, Out);
  case Format::GitHub:
    return printAnnotations(R, Out);
  case Format::Html:
    return printHtml(R, Counts.Covered, Out);
  default:
    return printText(R, Out);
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

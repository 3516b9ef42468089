#include "report/Report.h"

namespace vtidy {

void printFindings(Session &S, Selection &R, const Totals &Counts,
                   llvm::raw_ostream &Out) {
  switch (S.Given.Output) {
  case Format::Json:
    return printJson(S, R, Counts, Out);
  case Format::Sarif:
    return printSarif(S, R, Out);
  case Format::GitHub:
    return printAnnotations(R, Out);
  case Format::Html:
    return printHtml(S, R, Out);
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

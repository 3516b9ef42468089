// --format=gitlab: a Code Quality report, which GitLab shows in merge requests.
#include "facts/Records.h"
#include "report/Report.h"

namespace vtidy {

static llvm::StringRef gitLabSeverity(Severity Level) {
  if (Level == Severity::Remark)
    return "info";
  return Level == Severity::Warning ? "major" : "critical";
}

void printCodeQuality(const Selection &R, llvm::raw_ostream &Out) {
  using llvm::json::Object;
  llvm::json::OStream Json(Out, /*IndentSize=*/2);
  Json.array([&] {
    for (auto [F, Fingerprint] :
         llvm::zip(R.Findings, fingerprintsOf(R.Findings)))
      Json.value(Object{
          {"description", asUnicode(F.Message)},
          {"check_name", F.Check},
          {"fingerprint", Fingerprint},
          {"severity", gitLabSeverity(F.Level)},
          {"location", Object{{"path", asUnicode(R.Texts->inCheckout(F.Path))},
                              {"lines", Object{{"begin", F.Loc.Line}}}}}});
  });
  Out << "\n";
}

} // namespace vtidy

// vtidy check

#include "report/Report.h"
#include "rules/Context.h"
#include "session/Session.h"

namespace vtidy {

llvm::Expected<Status> runCheck(const Options &Given) {
  // Before the slow part.
  if (!Given.Baseline.empty() && Given.WriteBaseline.empty())
    if (llvm::Error Fault = readBaseline(Given.Baseline).takeError())
      return Fault;
  auto W = openWorkspace(Given, Given.Operands,
                         Given.Output == Format::Html ? Detail::Linking
                                                      : Detail::Checks);
  auto Scanned = W ? scanProject(*W) : W.takeError();
  if (!Scanned)
    return Scanned.takeError();
  EditedTexts None;
  auto Select = [&](bool ClosedWorld) {
    auto P = mergeFacts(*W, *Scanned, Scanned->State, ClosedWorld);
    return P ? selectFindings(*W, Given, std::move(*P), None) : P.takeError();
  };
  llvm::Expected<Selection> R = Select(/*ClosedWorld=*/false);
  if (!R)
    return R.takeError();

  if (!Given.WriteBaseline.empty() && !Scanned->Covered.Failed) {
    if (llvm::Error Fault = writeBaseline(Given.WriteBaseline, R->Findings))
      return Fault;
    say() << "wrote " << count(R->Findings.size(), "finding") << " to "
          << Given.WriteBaseline << "\n";
    return Status::Clean;
  }
  llvm::Expected<Totals> Counts = totalsOf(
      *R, Scanned->Covered, [&] { return Select(/*ClosedWorld=*/true); });
  if (!Counts)
    return Counts.takeError();
  printFindings(Given, *R, *Counts, llvm::outs());
  printSummary(Given, *R, *Counts);
  return Scanned->Covered.conclude(R->Findings.empty() ? Status::Clean
                                                       : Status::Findings);
}

} // namespace vtidy

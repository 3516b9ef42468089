// vtidy check

#include "report/Report.h"
#include "rules/Context.h"

namespace vtidy {

llvm::Expected<Status> runCheck(const Options &Given) {
  // Before the slow part.
  if (!Given.Baseline.empty() && Given.WriteBaseline.empty())
    if (llvm::Error Fault = readBaseline(Given.Baseline).takeError())
      return Fault;
  auto Opened = Session::openAndScan(
      Given, Given.Operands,
      Given.Output == Format::Html ? Detail::Linking : Detail::Checks);
  if (!Opened)
    return Opened.takeError();
  Session &S = **Opened;
  EditedTexts None;
  llvm::Expected<Selection> R = selectFindings(S, S.State, None);
  if (!R)
    return R.takeError();

  if (!Given.WriteBaseline.empty() && !S.failed()) {
    if (llvm::Error Fault = writeBaseline(Given.WriteBaseline, R->Findings))
      return Fault;
    say() << "wrote " << count(R->Findings.size(), "finding") << " to "
          << Given.WriteBaseline << "\n";
    return Status::Clean;
  }
  llvm::Expected<Totals> Counts = totalsOf(S, *R, S.State, None);
  if (!Counts)
    return Counts.takeError();
  printFindings(S, *R, *Counts, llvm::outs());
  printSummary(S, *R, *Counts);
  return S.conclude(R->Findings.empty() ? Status::Clean : Status::Findings);
}

} // namespace vtidy

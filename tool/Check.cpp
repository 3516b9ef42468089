// vtidy check
#include "report/Report.h"
#include "rules/Context.h"
#include "session/Baselines.h"
#include "session/Results.h"
#include "session/Session.h"
#include "session/Since.h"

namespace vtidy {

/// The findings that the commit of `--since` has.
static llvm::Expected<Baseline> findEarlier(const Workspace &W,
                                            const ScannedProject &Now,
                                            Revision Old,
                                            llvm::StringRef Name) {
  if (std::vector<std::string> Unlisted = findUnlisted(Now, Old);
      !Unlisted.empty())
    warn() << "the compile database lacks "
           << count(Unlisted.size(), "new source") << ", such as "
           << Unlisted.front() << "; configure the build again to check it\n";
  dropNewIncludes(W, Now, Old);
  llvm::Expected<ScannedProject> Past = scanRevision(W, Now, Old);
  if (!Past)
    return Past.takeError();
  if (llvm::ArrayRef<UnparsedFile> Unparsed = Past->Covered.Unparsed;
      !Unparsed.empty())
    warn() << "old findings may be shown as new, as "
           << count(Unparsed.size(), "unit") << " of " << Name
           << " did not parse with today's commands, such as "
           << Unparsed.front().File << ": " << Unparsed.front().Failure << "\n";
  return findingsAt(W, *Past, Old);
}

static llvm::Expected<Status> report(const Workspace &W, const Options &Given,
                                     const ScannedProject &Scanned,
                                     const Baseline &Earlier) {
  // A baseline is compared with all findings, and a note can lie in any file.
  bool OnlyNamed = !W.Named.empty() && !Given.Related && Given.Since.empty() &&
                   W.baselinePath().empty();
  auto Select = [&](ResultsRequest Asked) -> llvm::Expected<Selection> {
    Asked.OnlyNamed = OnlyNamed;
    llvm::Expected<Selection> R = resultsOf(W, Scanned, std::move(Asked));
    if (llvm::Error Fault = R ? narrow(W, Given, Earlier, *R) : R.takeError())
      return Fault;
    return R;
  };
  llvm::Expected<Selection> R = Select(
      {.NeedsProgram = Given.Output == Format::Html, .SavesIndex = true});
  if (!R)
    return R.takeError();
  // Only the HTML report needs the program.
  std::unique_ptr<Program> Spent =
      Given.Output == Format::Html ? nullptr : std::move(R->Whole);
  llvm::Expected<Totals> Counts = totalsOf(Given, *R, Scanned.Covered, [&] {
    return Select({.ClosedWorld = true, .Spent = std::move(Spent)});
  });
  Spent.reset();
  if (!Counts)
    return Counts.takeError();
  if (llvm::Error Fault = printFindings(Given, *R, *Counts))
    return Fault;
  printSummary(Given, *R, *Counts);
  return Scanned.Covered.concludeReport(statusFor(W, R->Findings));
}

llvm::Expected<Status> runCheck(const Options &Given) {
  auto W = openWorkspace(Given, Given.Operands,
                         Given.Output == Format::Html ? Detail::Linking
                                                      : Detail::Checks);
  if (!W)
    return W.takeError();
  if (Given.PruneBaseline && W->baselinePath().empty())
    return llvm::createStringError(
        "--prune-baseline needs --baseline=FILE, or option vtidy.Baseline");
  // Before the slow part.
  if (!W->baselinePath().empty() && Given.WriteBaseline.empty())
    if (llvm::Error Fault = readBaseline(W->baselinePath()).takeError())
      return Fault;
  Revision Old;
  if (!Given.Since.empty())
    if (llvm::Error Fault =
            readRevision(W->Tree.Root, Given.Since).moveInto(Old))
      return Fault;

  using enum ScanRequest::Saving;
  llvm::Expected<ScannedProject> Scanned = scanProject(
      *W, {.Saves = Given.WriteBaseline.empty() ? ByCaller : IfStale});
  if (!Scanned)
    return Scanned.takeError();
  if (!Given.WriteBaseline.empty()) {
    if (llvm::Error Fault =
            recordBaseline(*W, Given, *Scanned, Given.WriteBaseline))
      return Fault;
    return Status::Clean;
  }
  if (Given.PruneBaseline)
    if (llvm::Error Fault = pruneBaseline(*W, *Scanned))
      return Fault;
  Baseline Earlier;
  if (!Given.Since.empty())
    if (llvm::Error Fault =
            findEarlier(*W, *Scanned, std::move(Old), Given.Since)
                .moveInto(Earlier))
      return Fault;
  return report(*W, Given, *Scanned, Earlier);
}

} // namespace vtidy

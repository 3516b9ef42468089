#include "session/Selection.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

llvm::Expected<Selection> runChecks(const Workspace &W,
                                    std::unique_ptr<Program> Whole,
                                    const EditedFiles &Edited) {
  llvm::TimeTraceScope Span("checking");
  Selection R{std::move(Whole), std::make_unique<Sources>(W.Tree.Root, Edited)};
  const Files &Known = R.Whole->files();
  std::vector<llvm::StringRef> Paths = Known.read();
  if (!Paths.empty() && llvm::all_of(Paths, [&](llvm::StringRef Path) {
        return W.settingsOf(Path).Checks.empty();
      }))
    return llvm::createStringError(
        "no check is enabled; `vtidy explain` lists them");
  llvm::Expected<RuleResults> Results = runRules(
      *R.Whole, [&](llvm::StringRef Path) { return &W.settingsOf(Path); });
  if (!Results)
    return Results.takeError();
  if (llvm::Error Fault = W.checkConfiguration())
    return Fault;
  R.Findings = std::move(Results->Findings);
  for (auto [Label, Number] : Results->LeftOut)
    R.LeftOut.emplace(Label, Number);
  R.UnmatchedGlob = Known.unmatchedPublicGlob();
  R.GraphIsInferred = R.Whole->scope().Layout.Graph.Inferred;
  R.GivenUpOn = std::move(Results->GivenUpOn);
  R.AssumesNoUsers = !R.Whole->scope().ClosedWorld &&
                     llvm::none_of(Paths, [&](llvm::StringRef Path) {
                       return Known.isPublic(idOf(Path));
                     });

  return R;
}

void removeSuppressed(Selection &R) {
  R.Suppressed = std::erase_if(
      R.Findings, [&](const Finding &F) { return R.Texts->isSuppressed(F); });
}

llvm::Expected<Selection> findAll(const Workspace &W,
                                  std::unique_ptr<Program> Whole,
                                  const EditedFiles &Edited) {
  llvm::Expected<Selection> R = runChecks(W, std::move(Whole), Edited);
  if (R)
    removeSuppressed(*R);
  return R;
}

bool isWanted(const Workspace &W, const Options &Given, const Finding &F) {
  if (F.Level < W.settingsOf("").severity(option::MinSeverity))
    return false;
  // With `--`, the paths are the program, headers and all.
  return W.Named.empty() || Given.Project.Flags || W.isNamed(F.Path) ||
         (Given.Related && llvm::any_of(F.Notes, [&](const Note &Each) {
            return W.isNamed(Each.Path);
          }));
}

/// Both lists are compared with all findings: what one of them hides must not
/// leave an entry of the other free to hide something else.
static llvm::Error removeKnown(const Workspace &W, const Baseline &Earlier,
                               Selection &R) {
  Baseline Listed;
  if (!W.baselinePath().empty())
    if (llvm::Error Fault = readBaseline(W.baselinePath()).moveInto(Listed))
      return Fault;
  if (Listed.empty() && Earlier.empty())
    return llvm::Error::success();
  Baseline Now = describe(R.Findings, R.Texts->lines());
  Partners InBaseline = pairUp(Listed, Now), InCommit = pairUp(Earlier, Now);
  std::vector<Finding> All = std::exchange(R.Findings, {});
  for (auto [Position, F] : llvm::enumerate(All))
    if (InBaseline[Position])
      ++R.Baselined;
    else if (InCommit[Position])
      ++R.Old;
    else
      R.Findings.push_back(std::move(F));
  // A check that is off says nothing about its entries.
  for (const KnownFinding &Entry : withoutPartner(Listed, InBaseline))
    if (W.settingsOf("").Checks.contains(Entry.Check))
      R.Stale.push_back(Entry);
  return llvm::Error::success();
}

llvm::Error narrow(const Workspace &W, const Options &Given,
                   const Baseline &Earlier, Selection &R) {
  if (llvm::Error Fault = removeKnown(W, Earlier, R))
    return Fault;
  llvm::erase_if(R.Findings,
                 [&](const Finding &F) { return !isWanted(W, Given, F); });
  return llvm::Error::success();
}

llvm::Expected<Selection> selectFindings(const Workspace &W,
                                         const Options &Given,
                                         std::unique_ptr<Program> Whole,
                                         const EditedFiles &Edited) {
  llvm::Expected<Selection> R = findAll(W, std::move(Whole), Edited);
  if (llvm::Error Fault = R ? narrow(W, Given, {}, *R) : R.takeError())
    return Fault;
  return R;
}

Status statusFor(const Workspace &W, llvm::ArrayRef<Finding> Findings) {
  Severity Least = W.settingsOf("").severity(option::FailOn);
  return llvm::any_of(Findings,
                      [&](const Finding &F) { return F.Level >= Least; })
             ? Status::Findings
             : Status::Clean;
}

} // namespace vtidy

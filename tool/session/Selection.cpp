#include "session/Selection.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

static llvm::Error applyBaseline(const Workspace &W, llvm::StringRef Path,
                                 Selection &R) {
  llvm::Expected<Baseline> Known = readBaseline(Path);
  if (!Known)
    return Known.takeError();
  size_t Before = R.Findings.size();
  R.Stale = subtract(std::move(*Known), R.Findings);
  R.Baselined = Before - R.Findings.size();
  // A check that is off says nothing about its entries.
  std::erase_if(R.Stale, [&](const auto &Check) {
    return Check.second.empty() ||
           !W.settingsOf("").Checks.contains(Check.first);
  });
  return llvm::Error::success();
}

static bool isWanted(const Workspace &W, const Options &Given,
                     const Finding &F) {
  if (F.Level < Given.MinSeverity)
    return false;
  // With `--`, the paths are the program, headers and all.
  return W.Named.empty() || Given.Project.Flags || W.isNamed(F.Path) ||
         (Given.Related && llvm::any_of(F.Notes, [&](const Note &Each) {
            return W.isNamed(Each.Path);
          }));
}

llvm::Expected<Selection> selectFindings(const Workspace &W,
                                         const Options &Given,
                                         std::unique_ptr<Program> Whole,
                                         const EditedTexts &Edited) {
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
  if (llvm::Error Fault = W.Configuration->check())
    return Fault;
  R.Findings = std::move(Results->Findings);
  R.LeftOut = std::move(Results->LeftOut);
  R.GivenUpOn = std::move(Results->GivenUpOn);
  R.AssumesNoUsers = !R.Whole->scope().ClosedWorld &&
                     llvm::none_of(Paths, [&](llvm::StringRef Path) {
                       return Known.isPublic(idOf(Path));
                     });

  R.Suppressed = std::erase_if(
      R.Findings, [&](const Finding &F) { return R.Texts->isSuppressed(F); });
  if (!Given.Baseline.empty() && Given.WriteBaseline.empty())
    if (llvm::Error Fault = applyBaseline(W, Given.Baseline, R))
      return Fault;
  llvm::erase_if(R.Findings,
                 [&](const Finding &F) { return !isWanted(W, Given, F); });
  return R;
}

} // namespace vtidy

#include "session/Selection.h"

namespace vtidy {

static llvm::Error applyBaseline(Session &S, Selection &R) {
  llvm::Expected<Baseline> Known = readBaseline(S.Given.Baseline);
  if (!Known)
    return Known.takeError();
  size_t Before = R.Findings.size();
  R.Stale = subtract(std::move(*Known), R.Findings);
  R.Baselined = Before - R.Findings.size();
  // A check that is off says nothing about its entries.
  std::erase_if(R.Stale, [&](const auto &Check) {
    return Check.second.empty() ||
           !S.settingsOf("").Checks.contains(Check.first);
  });
  return llvm::Error::success();
}

static bool isWanted(const Session &S, const Finding &F) {
  if (F.Level < S.Given.MinSeverity)
    return false;
  // With `--`, the paths are the program, headers and all.
  return S.Named.empty() || S.Given.Project.Flags || S.isNamed(F.Path) ||
         (S.Given.Related && llvm::any_of(F.Notes, [&](const Note &Each) {
            return S.isNamed(Each.Path);
          }));
}

llvm::Expected<Selection> selectFindings(Session &S, const Snapshot &State,
                                         const EditedTexts &Edited,
                                         bool ClosedWorld) {
  Selection R{.Texts = std::make_unique<Sources>(S.Tree.Root, Edited)};
  if (llvm::Error Fault = S.programOf(State, ClosedWorld).moveInto(R.Whole))
    return Fault;
  const Files &Known = R.Whole->files();
  std::vector<llvm::StringRef> Paths = Known.read();
  if (!Paths.empty() && llvm::all_of(Paths, [&](llvm::StringRef Path) {
        return S.settingsOf(Path).Checks.empty();
      }))
    return llvm::createStringError(
        "no check is enabled; `vtidy explain` lists them");
  llvm::Expected<RuleResults> Results = S.runRules(*R.Whole);
  if (!Results)
    return Results.takeError();
  R.Findings = std::move(Results->Findings);
  R.LeftOut = std::move(Results->LeftOut);
  R.AssumesNoUsers = !R.Whole->scope().ClosedWorld &&
                     llvm::none_of(Paths, [&](llvm::StringRef Path) {
                       return Known.isPublic(idOf(Path));
                     });

  R.Suppressed = std::erase_if(
      R.Findings, [&](const Finding &F) { return R.Texts->isSuppressed(F); });
  if (!S.Given.Baseline.empty() && S.Given.WriteBaseline.empty())
    if (llvm::Error Fault = applyBaseline(S, R))
      return Fault;
  llvm::erase_if(R.Findings, [&](const Finding &F) { return !isWanted(S, F); });
  return R;
}

} // namespace vtidy

#include "rules/Context.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

llvm::ArrayRef<Rule> rules() {
  static const Rule All[] = {
#define VTIDY_CHECK(Name) check::Name,
#include "rules/Checks.def"
  };
  return All;
}

llvm::SmallVector<llvm::StringRef> splitGlobs(llvm::StringRef Globs) {
  llvm::SmallVector<llvm::StringRef> Each;
  llvm::SplitString(Globs, Each, ", \t\r\n");
  return Each;
}

std::string withDefaultChecks(llvm::StringRef Globs) {
  std::string Result = Globs.str();
  llvm::SmallVector<llvm::StringRef> Given = splitGlobs(Globs);
  bool Chooses = llvm::any_of(
      Given, [](llvm::StringRef Glob) { return Glob.starts_with("vtidy-"); });
  std::string Defaults;
  for (const Rule &Each : rules())
    Defaults += (llvm::Twine(Each.OnByDefault ? "," : ",-") + Each.Name).str();
  if (Chooses)
    return Defaults + "," + Result;
  // A `-*` that was meant for other checks does not count, but exceptions do.
  Result += Defaults;
  for (llvm::StringRef Glob : Given)
    if (Glob.starts_with("-vtidy-"))
      Result += ("," + Glob).str();
  return Result;
}

Detail detailFor(const Settings &For) {
  Detail Level = Detail::Checks;
  for (const Rule &Each : rules())
    if (For.Checks.contains(Each.Name))
      Level = std::max(Level, Each.Needs);
  return Level;
}

/// Units and instantiations repeat a finding. The worst of them stands, with a
/// fix that suits all that are as bad.
static void mergeRepeats(std::vector<Finding> &Findings) {
  auto Place = [](const Finding &F) {
    return std::tie(F.Path, F.Loc, F.Check, F.Distinction);
  };
  llvm::sort(Findings, [&](const Finding &A, const Finding &B) {
    if (Place(A) != Place(B))
      return Place(A) < Place(B);
    return std::tie(B.Level, A.ChainLength, A.Message, A.Subject, A.Notes) <
           std::tie(A.Level, B.ChainLength, B.Message, B.Subject, B.Notes);
  });
  std::vector<Finding> Merged;
  for (Finding &F : Findings) {
    if (Merged.empty() || Place(Merged.back()) != Place(F)) {
      Merged.push_back(std::move(F));
      continue;
    }
    Fix &Kept = Merged.back().Repair;
    if (F.Level != Merged.back().Level)
      continue;
    if (Kept.Edits != F.Repair.Edits)
      Kept = {.Caveat = "no one edit suits every instantiation"};
    else if (Kept.Caveat < F.Repair.Caveat)
      Kept = std::move(F.Repair);
  }
  Findings = std::move(Merged);
}

/// What warnings and errors point at, in all project files and with all checks
/// on: a fix must not hide a bug that the user has yet to ask about.
static Safety::BugPlaces findBugs(Program &P) {
  Settings All;
  for (const Rule &Each : rules())
    All.Checks.insert(Each.Name);
  llvm::DenseMap<Id, const Settings *> Everywhere;
  for (llvm::StringRef Path : P.files().read())
    if (P.files().isProject(idOf(Path)))
      Everywhere[idOf(Path)] = &All;

  Safety::BugPlaces Places;
  for (const Rule &Each : rules()) {
    RuleResults Found;
    Context C(P, Each, Everywhere, /*Fixes=*/nullptr, Found);
    if (Each.Worst > Severity::Remark)
      Each.Run(C);
    for (const Finding &F : Found.Findings) {
      if (F.Level == Severity::Remark)
        continue;
      Places.try_emplace(F.Loc, Each.Name);
      for (const Note &Pointer : F.Notes)
        Places.try_emplace(Pointer.Loc, Each.Name);
    }
  }
  return Places;
}

Safety safetyFor(Program &P) {
  return {P, [&P] { return findBugs(P); }};
}

llvm::Expected<RuleResults> runRules(Program &P, SettingsFor Configure) {
  if (llvm::Error Fault = P.checkLimits())
    return Fault;
  llvm::DenseMap<Id, const Settings *> Wanted;
  for (llvm::StringRef Path : P.files().read())
    if (const Settings *Here =
            P.files().isProject(idOf(Path)) ? Configure(Path) : nullptr)
      Wanted[idOf(Path)] = Here;

  RuleResults Result;
  Safety Fixes = safetyFor(P);
  for (const Rule &Each : rules())
    if (llvm::any_of(Wanted, [&](const auto &File) {
          return File.second->Checks.contains(Each.Name);
        })) {
      Context C(P, Each, Wanted, &Fixes, Result);
      llvm::TimeTraceScope Span(Each.Name);
      Each.Run(C);
    }
  Result.GivenUpOn = P.givenUpOn();
  mergeRepeats(Result.Findings);
  return Result;
}

} // namespace vtidy

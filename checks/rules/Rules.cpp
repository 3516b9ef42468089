#include "rules/Context.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/TimeProfiler.h"
#include <set>

namespace vtidy {

llvm::ArrayRef<Rule> rules() {
  static const Rule All[] = {
#define VTIDY_CHECK(Name) check::Name,
#include "rules/Checks.def"
  };
  return All;
}

llvm::SmallVector<std::string> splitGlobs(llvm::StringRef Globs) {
  llvm::SmallVector<llvm::StringRef> Pieces;
  llvm::SplitString(Globs, Pieces, ",\n");
  llvm::SmallVector<std::string> Each;
  for (llvm::StringRef Glob : Pieces)
    if (Glob = Glob.trim(); Glob.consume_front("-"))
      Each.push_back(("-" + Glob.ltrim()).str());
    else if (!Glob.empty())
      Each.push_back(Glob.str());
  return Each;
}

std::string withDefaultChecks(llvm::StringRef Globs) {
  std::string Defaults;
  for (const Rule &Each : rules())
    Defaults += (llvm::Twine(Each.OnByDefault ? "," : ",-") + Each.Name).str();
  llvm::SmallVector<std::string> Given = splitGlobs(Globs);
  if (llvm::any_of(Given, [](llvm::StringRef Glob) {
        return Glob.starts_with("vtidy");
      }))
    return (Defaults + "," + Globs).str();
  // A `-*` that was meant for other checks does not count, but all after it do.
  auto Rest = std::find(Given.rbegin(), Given.rend(), "-*").base();
  return llvm::join(Given.begin(), Rest, ",") + Defaults + "," +
         llvm::join(Rest, Given.end(), ",");
}

uint64_t checkBitsOf(const Settings &For) {
  uint64_t Bits = 0;
  for (const Rule &Each : rules())
    Bits = Bits << 1 | uint64_t(For.Checks.contains(Each.Name));
  return Bits;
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
  size_t Merged = 0;
  for (Finding &F : Findings) {
    if (Merged == 0 || Place(Findings[Merged - 1]) != Place(F)) {
      if (Finding &Slot = Findings[Merged++]; &Slot != &F)
        Slot = std::move(F);
      continue;
    }
    Fix &Kept = Findings[Merged - 1].Repair;
    if (F.Level != Findings[Merged - 1].Level)
      continue;
    if (Kept.Edits != F.Repair.Edits)
      Kept = {.Caveat = "no one edit suits every instantiation"};
    else if (Kept.Caveat < F.Repair.Caveat)
      Kept = std::move(F.Repair);
  }
  Findings.resize(Merged);
}

static void addMacroPlaces(const Program &P, std::vector<Finding> &Findings) {
  std::map<Location, std::set<Location>> Written;
  for (const Facts *Set : P.factSets())
    for (const MacroToken &Each : Set->MacroTokens)
      Written[Each.Loc].insert(Each.Written);
  for (Finding &F : Findings)
    if (auto Found = Written.find(F.Loc); Found != Written.end())
      for (const Location &Loc : Found->second)
        F.InMacros.push_back({Loc, "", P.files().path(Loc.File).str()});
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
  addMacroPlaces(P, Result.Findings);
  return Result;
}

} // namespace vtidy

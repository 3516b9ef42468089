#include "rules/Context.h"
#include "llvm/ADT/StringExtras.h"

namespace vtidy {

llvm::ArrayRef<Rule> rules() {
  static constexpr Rule All[] = {
      {"vtidy-call-in-ctor",
       "a virtual call on an object under construction or destruction",
       checkCallInCtor},
      {"vtidy-could-be-final",
       "a class or override where 'final' would make calls direct",
       checkCouldBeFinal},
      {"vtidy-dead-virtual",
       "a virtual method that is linked in but never called", checkDeadVirtual,
       /*OnByDefault=*/false, Detail::Linking},
      {"vtidy-hidden-member",
       "a member that hides a base's, and does not override it",
       checkHiddenMember},
      {"vtidy-never-overridden", "a virtual method that nothing overrides",
       checkNeverOverridden},
      {"vtidy-qualified-call",
       "a qualified call that skips a subclass's override", checkQualifiedCall},
      {"vtidy-raw-memory", "bytewise access to an object with a vtable pointer",
       checkRawMemory},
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
    else
      Kept.Caveat = std::max(Kept.Caveat, F.Repair.Caveat);
  }
  Findings = std::move(Merged);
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
  for (const Rule &Each : rules())
    if (llvm::any_of(Wanted, [&](const auto &File) {
          return File.second->Checks.contains(Each.Name);
        })) {
      Context C(P, Each, Wanted, Result);
      Each.Run(C);
    }
  if (llvm::Error Fault = P.checkLimits())
    return Fault;
  mergeRepeats(Result.Findings);
  return Result;
}

} // namespace vtidy

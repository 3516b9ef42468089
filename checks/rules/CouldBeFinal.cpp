// vtidy-could-be-final; see docs/checks/could-be-final.md.

#include "rules/Context.h"
#include "rules/DirectCalls.h"

namespace vtidy {

using llvm::StringRef;

/// The calls that a finding counts: each place in project code once.
static std::vector<const Use *> countable(Program &P,
                                          std::vector<const Use *> Calls) {
  llvm::erase_if(Calls, [&](const Use *Call) {
    return !P.files().isProject(Call->Loc.File);
  });
  keepOnePerPlace(Calls);
  return Calls;
}

static Finding describe(Program &P, const Family &Home, const Location &Loc,
                        std::string Subject, StringRef Claim,
                        llvm::ArrayRef<const Use *> Calls) {
  Finding F{.Loc = Loc,
            .Subject = Subject,
            .Message = llvm::formatv("{0} '{1}', so it could be final", Claim,
                                     Subject),
            .RestsOnIndex = !P.openness().isConfined(Home)};
  if (!Calls.empty())
    F.Message +=
        "; that would make " + count(Calls.size(), "virtual call") + " direct";
  addExamples(Calls, "this call would become direct", F);
  return F;
}

/// Clang calls `virtual` unnecessary on a final class's method that overrides
/// nothing.
static std::vector<Declared> findUnnecessary(Program &P, const Family &Home) {
  std::vector<Declared> Found;
  for (const Class *Record : Home.Records)
    for (const Method &M : Record->Methods)
      if (Record->Self == Home.Self && M.SaysVirtual &&
          llvm::any_of(P.hierarchy().instancesOf(M.Pattern), [&](auto &Each) {
            return Each.Is->Overrides.empty() &&
                   !(Each.In->Dependent &&
                     P.hierarchy().mayOverrideSomething(Each));
          }))
        Found.push_back({Record, &M});
  return Found;
}

static StringRef caveatOfFinal(Program &P, const Family &Home,
                               llvm::ArrayRef<Declared> Dropped,
                               llvm::ArrayRef<const Use *> Calls) {
  for (const Class *Record : Home.Records) {
    if (Record->Polymorphic && !Record->InheritsVirtuals &&
        !(Record->Dependent && Record->HasDependentBase))
      return LastVirtual;
    if (P.usage().has(Record->Self, Use::Kind::AskedIsFinal))
      return "the project asks std::is_final of the class";
    bool KeepsKey = llvm::any_of(Record->Methods, [](const Method &M) {
      return M.Key && !M.Overrides.empty();
    });
    if (Record->HiddenVisibility && !KeepsKey &&
        P.usage().has(Record->Self, Use::Kind::DynamicCastTo))
      return "a dynamic_cast would compare vtables that differ between "
             "binaries";
  }
  for (const Declared &M : Dropped)
    if (StringRef Caveat = M.Is->Destructor
                               ? "the destructor would have to lose 'virtual'"
                               : caveatOfDropping(P, M);
        !Caveat.empty())
      return Caveat;

  std::map<Id, std::vector<const Use *>> ByMethod;
  for (const Use *Call : Calls) {
    Declared Runs = P.hierarchy().finalOverrider(Call->Other, Call->Target);
    ByMethod[Runs ? Runs.Is->Self : Call->Target].push_back(Call);
  }
  for (const auto &[Self, Group] : ByMethod)
    if (Declared M = P.hierarchy().findMethod(Self))
      if (StringRef Caveat = caveatOfCalling(P, M, Group); !Caveat.empty())
        return Caveat;
  if (P.openness().uncompiled().bodyMayHold(Home, "virtual"))
    return "an inactive branch in the class says 'virtual'";
  return "";
}

static Fix makeFinal(Program &P, const Family &Home,
                     llvm::ArrayRef<const Use *> Calls) {
  const std::optional<Edit> &AddFinal = Home.written().AddFinal;
  if (!AddFinal || Home.HasTwin ||
      llvm::any_of(Home.Records, [&](const Class *Record) {
        return Record->Self == Home.Self && Record->AddFinal != AddFinal;
      }))
    return {.Caveat = "'final' cannot be written here in every build"};

  Fix Result{.Edits = {*AddFinal}, .Settles = {Home.Self}};
  std::vector<Declared> Dropped = findUnnecessary(P, Home);
  for (const Declared &M : Dropped) {
    std::vector<Edit> Edits = agreedEdits(P, M, &Method::DropVirtual);
    if (Edits.empty())
      return {.Caveat = "a 'virtual' that would have to go comes from a macro"};
    llvm::append_range(Result.Edits, Edits);
  }
  llvm::sort(Result.Edits);
  Result.Edits.erase(llvm::unique(Result.Edits), Result.Edits.end());
  Result.Caveat = caveatOfFinal(P, Home, Dropped, Calls);
  return Result;
}

static void checkLeaf(Context &C, const Family &Home, bool EveryLeaf) {
  const Class &Written = Home.written();
  // Only an instantiation tells whether a dependent base leaves it abstract.
  if (Home.any(&Class::Final) || Home.any(&Class::Abstract) ||
      !Home.any(&Class::Polymorphic) || Written.HeadFromMacro ||
      Written.Identifier.empty() ||
      (Written.HasDependentBase && Home.Records.back()->Dependent))
    return;
  std::vector<const Use *> Calls;
  for (const Class *Record : Home.Records)
    llvm::append_range(Calls, C.P.usage().callsOn(Record->Self));
  std::vector<const Use *> Counted = countable(C.P, Calls);
  if ((Counted.empty() && !EveryLeaf) ||
      C.leaveOut(C.P.openness().aboutSubclasses(Home)))
    return;
  Finding F = describe(C.P, Home, Written.Loc, Written.Name,
                       "nothing derives from", Counted);
  F.Repair = makeFinal(C.P, Home, Calls);
  C.report(std::move(F));
}

static void checkOverride(Context &C, const Family &Home, const Declared &M,
                          bool EveryLeaf) {
  if (M.Is->Overrides.empty() || M.Is->Final || M.Is->Pure ||
      M.Is->Destructor || !C.P.hierarchy().overridersOf(M.Is->Pattern).empty())
    return;
  std::vector<const Use *> Calls = usesOf(C.P, *M.Is, Use::Kind::VirtualCall);
  std::vector<const Use *> Counted = countable(C.P, Calls);
  if ((Counted.empty() && !EveryLeaf) ||
      C.leaveOut(C.P.openness().aboutOverrides(M)))
    return;
  Finding F = describe(C.P, Home, M.Is->Loc, M.name(), "no subclass overrides",
                       Counted);
  F.Distinction = idOf(M.Is->Name);
  F.Repair = {.Edits = agreedEdits(C.P, M, &Method::AddFinal),
              .Settles = {M.Is->Pattern}};
  F.Repair.Caveat = F.Repair.exists()
                        ? caveatOfCalling(C.P, M, Calls)
                        : "'final' cannot be written here in every build";
  C.report(std::move(F));
}

void checkCouldBeFinal(Context &C) {
  for (const Family &Home : C.P.hierarchy().families()) {
    const Class &Written = Home.written();
    const Settings *Here = C.at(Written.Loc);
    if (!Here)
      continue;
    bool EveryLeaf = Here->flag(option::EveryLeaf);
    if (Home.Subclasses.empty())
      checkLeaf(C, Home, EveryLeaf);
    else if (!Written.HasDependentBase && !Written.HeadFromMacro)
      for (const Method &M : Written.Methods)
        checkOverride(C, Home, {&Written, &M}, EveryLeaf);
  }
}

} // namespace vtidy

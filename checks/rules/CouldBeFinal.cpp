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

static Finding describe(Program &P, const SourceClass &Owner,
                        const Location &Loc, std::string Subject,
                        StringRef Claim, llvm::ArrayRef<const Use *> Calls) {
  Finding F{.Loc = Loc,
            .Subject = Subject,
            .Message = llvm::formatv("{0} '{1}', so it could be final", Claim,
                                     Subject),
            .RestsOnIndex = !P.openness().isConfined(Owner)};
  if (!Calls.empty())
    F.Message +=
        "; that would make " + count(Calls.size(), "virtual call") + " direct";
  addExamples(Calls, "this call would become direct", F);
  return F;
}

/// Clang calls `virtual` unnecessary on a final class's method that overrides
/// nothing.
static std::vector<MethodRef> findUnnecessary(Program &P,
                                              const SourceClass &Owner) {
  std::vector<MethodRef> Found;
  for (const Class *Record : Owner.Records)
    for (const Method &M : Record->Methods)
      if (Record->Self == Owner.Self && M.SaysVirtual &&
          llvm::any_of(P.hierarchy().instancesOf(M.Pattern), [&](auto &Each) {
            return Each.Is->Overrides.empty() &&
                   !(Each.In->Dependent &&
                     P.hierarchy().mayOverrideSomething(Each));
          }))
        Found.push_back({Record, &M});
  return Found;
}

static StringRef caveatOfFinal(Program &P, const SourceClass &Owner,
                               llvm::ArrayRef<MethodRef> Dropped,
                               llvm::ArrayRef<const Use *> Calls) {
  for (const Class *Record : Owner.Records) {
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
  for (const MethodRef &M : Dropped)
    if (StringRef Caveat = M.Is->Destructor
                               ? "the destructor would have to lose 'virtual'"
                               : caveatOfDropping(P, M);
        !Caveat.empty())
      return Caveat;

  std::map<Id, std::vector<const Use *>> ByMethod;
  for (const Use *Call : Calls) {
    MethodRef Runs = P.hierarchy().finalOverrider(Call->Other, Call->Target);
    ByMethod[Runs ? Runs.Is->Self : Call->Target].push_back(Call);
  }
  for (const auto &[Self, Group] : ByMethod)
    if (MethodRef M = P.hierarchy().findMethod(Self))
      if (StringRef Caveat = caveatOfCalling(P, M, Group); !Caveat.empty())
        return Caveat;
  if (P.openness().uncompiled().bodyMayHold(Owner, "virtual"))
    return "an inactive branch in the class says 'virtual'";
  return "";
}

static Fix makeFinal(Program &P, const SourceClass &Owner,
                     llvm::ArrayRef<const Use *> Calls) {
  const std::optional<Edit> &AddFinal = Owner.written().AddFinal;
  if (!AddFinal || Owner.HasTwin ||
      llvm::any_of(Owner.Records, [&](const Class *Record) {
        return Record->Self == Owner.Self && Record->AddFinal != AddFinal;
      }))
    return {.Caveat = "'final' cannot be written here in every build"};

  Fix Result{.Edits = {*AddFinal}, .Settles = {Owner.Self}};
  std::vector<MethodRef> Dropped = findUnnecessary(P, Owner);
  for (const MethodRef &M : Dropped) {
    std::vector<Edit> Edits = agreedEdits(P, M, &Method::DropVirtual);
    if (Edits.empty())
      return {.Caveat = "a 'virtual' that would have to go comes from a macro"};
    llvm::append_range(Result.Edits, Edits);
  }
  llvm::sort(Result.Edits);
  Result.Edits.erase(llvm::unique(Result.Edits), Result.Edits.end());
  Result.Caveat = caveatOfFinal(P, Owner, Dropped, Calls);
  return Result;
}

static void checkLeaf(Context &C, const SourceClass &Owner, bool EveryLeaf) {
  const Class &Written = Owner.written();
  // Only an instantiation tells whether a dependent base leaves it abstract.
  if (Owner.any(&Class::Final) || Owner.any(&Class::Abstract) ||
      !Owner.any(&Class::Polymorphic) || Written.HeadFromMacro ||
      Written.Identifier.empty() ||
      (Written.HasDependentBase && Owner.Records.back()->Dependent))
    return;
  std::vector<const Use *> Calls;
  for (const Class *Record : Owner.Records)
    llvm::append_range(Calls, C.P.usage().callsOn(Record->Self));
  std::vector<const Use *> Counted = countable(C.P, Calls);
  if ((Counted.empty() && !EveryLeaf) ||
      C.leaveOut(C.P.openness().aboutSubclasses(Owner)))
    return;
  Finding F = describe(C.P, Owner, Written.Loc, Written.Name,
                       "nothing derives from", Counted);
  F.Repair = makeFinal(C.P, Owner, Calls);
  C.report(std::move(F));
}

static void checkOverride(Context &C, const SourceClass &Owner,
                          const MethodRef &M, bool EveryLeaf) {
  if (M.Is->Overrides.empty() || M.Is->Final || M.Is->Pure ||
      M.Is->Destructor || !C.P.hierarchy().overridersOf(M.Is->Pattern).empty())
    return;
  std::vector<const Use *> Calls = usesOf(C.P, *M.Is, Use::Kind::VirtualCall);
  std::vector<const Use *> Counted = countable(C.P, Calls);
  if ((Counted.empty() && !EveryLeaf) ||
      C.leaveOut(C.P.openness().aboutOverrides(M)))
    return;
  Finding F = describe(C.P, Owner, M.Is->Loc, M.name(), "no subclass overrides",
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
  for (const SourceClass &Owner : C.P.hierarchy().sourceClasses()) {
    const Class &Written = Owner.written();
    const Settings *Here = C.at(Written.Loc);
    if (!Here)
      continue;
    bool EveryLeaf = Here->flag(option::EveryLeaf);
    if (Owner.Subclasses.empty())
      checkLeaf(C, Owner, EveryLeaf);
    else if (!Written.HasDependentBase && !Written.HeadFromMacro)
      for (const Method &M : Written.Methods)
        checkOverride(C, Owner, {&Written, &M}, EveryLeaf);
  }
}

} // namespace vtidy

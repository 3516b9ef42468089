// vtidy-could-be-final; see docs/checks/could-be-final.md.

#include "rules/Context.h"

namespace vtidy {

using llvm::StringRef;

constexpr Option EveryLeaf{"vtidy-could-be-final.EveryLeaf", "false"};

/// The calls that a finding counts: each place in project code once.
static std::vector<const Use *> countable(Program &P,
                                          std::vector<const Use *> Calls) {
  llvm::erase_if(Calls, [&](const Use *Call) {
    return !P.files().isProject(Call->Loc.File);
  });
  keepOnePerPlace(Calls);
  return Calls;
}

static Finding describe(const Location &Loc, std::string Subject,
                        StringRef Claim, llvm::ArrayRef<const Use *> Calls) {
  Finding F{.Loc = Loc,
            .Subject = Subject,
            .Message = llvm::formatv("{0} '{1}', so it could be final", Claim,
                                     Subject)};
  if (!Calls.empty())
    F.Message +=
        "; that would make " + count(Calls.size(), "virtual call") + " direct";
  addExamples(Calls, "this call would become direct", F);
  return F;
}

static bool isNamedByMacro(const Class &Written) {
  return Written.Editable && Written.Editable->Spelling.NameFromMacro;
}

static void checkLeaf(Context &C, const SourceClass &Owner, bool EvenUncalled) {
  const Class &Written = Owner.written();
  // Only an instantiation tells whether a dependent base leaves it abstract.
  if (Owner.any(&Class::Final) || Owner.any(&Class::Abstract) ||
      !Owner.any(&Class::Polymorphic) || isNamedByMacro(Written) ||
      Written.Identifier.empty() ||
      (Written.hasDependentBase() && Owner.Records.back()->isDependent()))
    return;
  std::vector<const Use *> Calls;
  for (const Class *Record : Owner.Records)
    llvm::append_range(Calls, C.P.usage().callsOn(Record->Self));
  std::vector<const Use *> Counted = countable(C.P, Calls);
  if ((Counted.empty() && !EvenUncalled) ||
      C.leaveOut(C.P.openness().aboutSubclasses(Owner)))
    return;
  Finding F =
      describe(Written.Loc, Written.Name, "nothing derives from", Counted);
  F.Repair = C.propose(MakeClassFinal{&Owner});
  C.report(std::move(F));
}

static void checkOverride(Context &C, const MethodRef &M, bool EvenUncalled) {
  if (M.Is->Overrides.empty() || M.Is->Final || M.Is->Pure ||
      M.Is->Destructor || !C.P.hierarchy().overridersOf(M.Is->Pattern).empty())
    return;
  std::vector<const Use *> Calls =
      C.P.usage().of(C.P.hierarchy(), *M.Is, Use::Kind::VirtualCall);
  std::vector<const Use *> Counted = countable(C.P, Calls);
  if ((Counted.empty() && !EvenUncalled) ||
      C.leaveOut(C.P.openness().aboutOverrides(M)))
    return;
  Finding F = describe(M.Is->Loc, M.name(), "no subclass overrides", Counted);
  F.Distinction = idOf(M.Is->Name);
  F.Repair = C.propose(MakeMethodFinal{M});
  C.report(std::move(F));
}

static void runCouldBeFinal(Context &C) {
  for (const SourceClass &Owner : C.P.hierarchy().sourceClasses()) {
    const Class &Written = Owner.written();
    const Settings *Here = C.at(Written.Loc);
    if (!Here)
      continue;
    bool EvenUncalled = Here->flag(EveryLeaf);
    if (Owner.Subclasses.empty())
      checkLeaf(C, Owner, EvenUncalled);
    else if (!Written.hasDependentBase() && !isNamedByMacro(Written))
      for (const Method &M : Written.Methods)
        checkOverride(C, {&Written, &M}, EvenUncalled);
  }
}

const Rule check::CouldBeFinal{
    .Name = "vtidy-could-be-final",
    .Summary = "a class or override where 'final' would make calls direct",
    .Run = runCouldBeFinal,
    .Options = EveryLeaf};

} // namespace vtidy

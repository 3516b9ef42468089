// vtidy-partial-wrapper; see docs/checks/partial-wrapper.md.

#include "program/flow/Members.h"
#include "rules/Context.h"

namespace vtidy {

/// The static class of the member that the method passes its own call on to;
/// else None.
static Id findWrappedClass(Program &P, const MethodRef &M) {
  llvm::DenseSet<Id> Versions = P.hierarchy().overriddenBy(*M.Is);
  for (const Function *Body : P.bodies().of(M.Is->Self))
    for (auto [Index, Call] : ir::allOf<ir::Call>(Body->Body))
      if (Call->How == ir::CallKind::Virtual &&
          Versions.contains(Call->Callee) && !Call->Arguments.empty() &&
          !isThis(*Body, Call->Arguments[0]) &&
          comesFromArgument(*Body, Call->Arguments[0], 0) &&
          P.hierarchy().isOrDerivesFrom(M.In->Self, Call->Class))
        return Call->Class;
  return Id::None;
}

/// What each virtual call on an object of the class runs, pure methods too.
static std::vector<MethodRef> slotsOf(const Hierarchy &H, Id Self) {
  std::vector<MethodRef> Slots;
  for (Id Ancestor : H.lineageOf(Self))
    if (const Class *Record = H.findClass(Ancestor))
      for (const Method &M : Record->Methods)
        if (MethodRef Runs = H.finalOverrider(Self, M.Self);
            !M.Destructor && Runs && Runs.Is->Self == M.Self)
          Slots.push_back(Runs);
  return Slots;
}

/// Whether the default gives another result on the wrapper than the wrapped
/// object may.
static bool needsForwarding(Program &P, const MethodRef &Default, Id Wrapper,
                            Id Wrapped) {
  const Hierarchy &H = P.hierarchy();
  OwnEffects Does = findOwnEffects(P.objectFlow(), P.bodies(), P.types(),
                                   Default.Is->Self, Wrapped);
  if (Default.Is->Pure || Default.Is->Final ||
      llvm::any_of(Does.VirtualCalls, [&](Id Called) {
        MethodRef Runs = H.finalOverrider(Wrapper, Called);
        return Runs &&
               (Runs.Is->Pure || !H.isOrDerivesFrom(Wrapped, Runs.In->Self));
      }))
    return false;
  return !Does.Named.empty() ||
         llvm::any_of(P.usage().definitionsOf(Default.Is->Self),
                      std::mem_fn(&Definition::NamesField)) ||
         H.anyOtherOverrider(Wrapped, Default.Is->Self,
                             [&](Id Subclass, const MethodRef &) {
                               return !H.isOrDerivesFrom(Subclass, Wrapper);
                             });
}

/// The methods that the class leaves out, if it is a wrapper of its base
/// `Wrapped`.
static std::vector<MethodRef> findLeftOut(Program &P, Id Wrapper, Id Wrapped) {
  const Hierarchy &H = P.hierarchy();
  std::vector<MethodRef> Slots = slotsOf(H, Wrapped), Kept;
  size_t Forwarded = 0;
  for (const MethodRef &Each : Slots)
    if (MethodRef Runs = H.finalOverrider(Wrapper, Each.Is->Self);
        !Runs || Runs.Is->Self == Each.Is->Self)
      Kept.push_back(Each);
    else
      Forwarded += findWrappedClass(P, Runs) == Wrapped;
  if (Forwarded * 4 < (Slots.size() - Kept.size()) * 3 ||
      Forwarded * 3 < Slots.size())
    return {};
  llvm::erase_if(Kept, [&](const MethodRef &Each) {
    return !needsForwarding(P, Each, Wrapper, Wrapped);
  });
  return Kept;
}

static void checkWrapper(Context &C, const Class &Wrapper, Id Wrapped) {
  const Hierarchy &H = C.P.hierarchy();
  std::vector<MethodRef> LeftOut = findLeftOut(C.P, Wrapper.Self, Wrapped);
  // A base that is a wrapper itself answers for what it leaves out.
  if (LeftOut.empty() || llvm::any_of(Wrapper.Bases, [&](const Base &Parent) {
        return Parent.Class != Wrapped &&
               H.isOrDerivesFrom(Parent.Class, Wrapped) &&
               !findLeftOut(C.P, Parent.Class, Wrapped).empty();
      }))
    return;
  Finding F{.Level = Severity::Warning,
            .Loc = Wrapper.Loc,
            .Subject = Wrapper.Name,
            .Message = llvm::formatv(
                "'{0}' wraps a '{1}', but does not forward '{2}'{3}; override "
                "and forward {4}",
                Wrapper.Name, H.findClass(Wrapped)->Name,
                LeftOut.front().Is->Name,
                LeftOut.size() > 1
                    ? " and " + count(LeftOut.size() - 1, "other method")
                    : "",
                LeftOut.size() > 1 ? "them" : "it")};
  for (const MethodRef &Each : LeftOut)
    F.Notes.push_back(
        {Each.Is->Loc,
         "this default of '" + Each.Is->Name +
             "' runs, and the wrapped object's version does not"});
  C.report(std::move(F));
}

static void runPartialWrapper(Context &C) {
  for (const SourceClass &Owner : C.P.hierarchy().sourceClasses())
    for (const Class *Record : Owner.Records) {
      if (!C.at(Record->Loc))
        continue;
      llvm::SmallSetVector<Id, 2> Wrapped;
      for (const Method &M : Record->Methods)
        Wrapped.insert(findWrappedClass(C.P, {Record, &M}));
      for (Id Each : Wrapped)
        if (C.P.hierarchy().findClass(Each))
          checkWrapper(C, *Record, Each);
    }
}

const Rule check::PartialWrapper{
    .Name = "vtidy-partial-wrapper",
    .Summary = "a wrapper that does not forward one of the methods",
    .Run = runPartialWrapper,
    .Worst = Severity::Warning,
    .OnByDefault = false};

} // namespace vtidy

// vtidy-never-overridden; see docs/checks/never-overridden.md.

#include "rules/Context.h"

namespace vtidy {

/// `virtual void anchor();` pins the vtable to one unit. Neither that nor a
/// method that catches a typo is meant to be overridden.
static bool isDeliberate(Program &P, const Method &M) {
  bool CatchesTypo = M.mayCatchTypo();
  if ((!CatchesTypo && !M.Key) ||
      llvm::any_of(P.hierarchy().instancesOf(M.Pattern),
                   [&](const MethodRef &Each) {
                     return P.usage().isUsed(Each.Is->Self);
                   }))
    return false;
  return CatchesTypo || llvm::any_of(P.usage().definitionsOf(P.hierarchy(), M),
                                     std::mem_fn(&Definition::isEmpty));
}

static bool standsAlone(Program &P, const MethodRef &M) {
  const Hierarchy &H = P.hierarchy();
  return !M.Is->Pure && !M.Is->Destructor &&
         H.overridersOf(M.Is->Pattern).empty() && !H.mayOverrideSomething(M) &&
         !isDeliberate(P, *M.Is) && !P.missedOverrides().contains(M.Is->Loc);
}

/// A linker drops the virtual methods of a class that is never constructed,
/// but keeps a non-virtual one that kept code names.
static bool wouldPullCodeIn(Program &P, const Method &M) {
  return P.knowsLinking() &&
         llvm::any_of(P.hierarchy().instancesOf(M.Pattern), [&](auto &Each) {
           return P.liveness().isDispatched(Each.Is->Self) &&
                  !P.liveness().isKept(Each.Is->Self);
         });
}

static void checkClass(Context &C, const SourceClass &Owner) {
  Program &P = C.P;
  std::vector<MethodRef> Found;
  llvm::SmallDenseSet<Id> Seen;
  for (const Class *Record : Owner.Records)
    for (const Method &Each : Record->Methods) {
      MethodRef M{Record, &Each};
      if (Record->Self == Owner.Self && Seen.insert(Each.Self).second &&
          standsAlone(P, M) && !C.leaveOut(P.openness().aboutOverrides(M)))
        Found.push_back(M);
    }

  bool NeedsNoVtable =
      !Owner.written().inheritsVirtuals() &&
      Found.size() ==
          size_t(llvm::count_if(Owner.written().Methods,
                                [](const Method &M) { return !M.Destructor; }));
  for (const MethodRef &M : Found) {
    Finding F{.Loc = M.Is->Loc,
              .Subject = M.name(),
              .Message =
                  "'" + M.name() + "' is virtual, but nothing overrides it",
              .Repair = C.propose(DropVirtual{M, Found}),
              .Distinction = idOf(M.Is->Name)};
    if (wouldPullCodeIn(P, *M.Is))
      F.Message += "; as its class is never constructed, dropping 'virtual' "
                   "would make the linker keep it";
    if (NeedsNoVtable)
      F.Notes.push_back({Owner.written().Loc,
                         "nothing in '" + Owner.written().Name +
                             "' is overridden; `vtidy refactor drop-vtable` "
                             "removes its vtable where that is safe"});
    C.report(std::move(F));
  }
}

static void runNeverOverridden(Context &C) {
  for (const SourceClass &Owner : C.P.hierarchy().sourceClasses())
    if (C.at(Owner.written().Loc))
      checkClass(C, Owner);
}

const Rule check::NeverOverridden{.Name = "vtidy-never-overridden",
                                  .Summary =
                                      "a virtual method that nothing overrides",
                                  .Run = runNeverOverridden};

} // namespace vtidy

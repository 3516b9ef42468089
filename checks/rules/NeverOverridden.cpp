// vtidy-never-overridden; see docs/checks/never-overridden.md.

#include "rules/Context.h"
#include "rules/DirectCalls.h"

namespace vtidy {

/// `virtual void anchor();` pins the vtable to one unit, and a tripwire makes
/// a misspelt override an error. Neither is meant to be overridden.
static bool isDeliberate(Program &P, const Method &M) {
  if ((!M.Tripwire && !M.Key) || isUsed(P, M))
    return false;
  return M.Tripwire ||
         llvm::any_of(definitionsOf(P, M), std::mem_fn(&Definition::Empty));
}

static bool standsAlone(Program &P, const MethodRef &M) {
  const Hierarchy &H = P.hierarchy();
  return !M.Is->Pure && !M.Is->Destructor &&
         H.overridersOf(M.Is->Pattern).empty() && !H.mayOverrideSomething(M) &&
         !isDeliberate(P, *M.Is);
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
  llvm::SmallDenseSet<Id> Seen, Claimed;
  for (const Class *Record : Owner.Records)
    for (const Method &Each : Record->Methods) {
      MethodRef M{Record, &Each};
      if (Record->Self == Owner.Self && Seen.insert(Each.Self).second &&
          standsAlone(P, M) && !C.leaveOut(P.openness().aboutOverrides(M))) {
        Found.push_back(M);
        Claimed.insert(Each.Pattern);
      }
    }
  auto KeepsNone = [&](const Class *Record) {
    return !Record->InheritsVirtuals &&
           !(Record->HasDependentBase && Record->Dependent &&
             Owner.Records.size() > 1) &&
           llvm::all_of(Record->Methods, [&](const Method &M) {
             return Claimed.contains(M.Pattern);
           });
  };
  bool TakesLast = llvm::any_of(Owner.Records, KeepsNone);

  for (const MethodRef &M : Found) {
    Finding F{.Loc = M.Is->Loc,
              .Subject = M.name(),
              .Message =
                  "'" + M.name() + "' is virtual, but nothing overrides it",
              .Repair = {.Edits = agreedEdits(P, M, &Method::DropVirtual),
                         .Settles = {M.Is->Pattern}},
              .Distinction = idOf(M.Is->Name),
              .RestsOnIndex = !P.openness().isConfined(Owner)};
    if (!F.Repair.exists())
      F.Repair.Caveat =
          "'virtual' comes from a macro, or serves other code too";
    else
      F.Repair.Caveat = TakesLast ? LastVirtual : caveatOfDropping(P, M);
    if (wouldPullCodeIn(P, *M.Is))
      F.Message += "; as its class is never constructed, dropping 'virtual' "
                   "would make the linker keep it";
    C.report(std::move(F));
  }
}

void checkNeverOverridden(Context &C) {
  for (const SourceClass &Owner : C.P.hierarchy().sourceClasses())
    if (C.at(Owner.written().Loc))
      checkClass(C, Owner);
}

} // namespace vtidy

// vtidy-dead-virtual; see docs/checks/dead-virtual.md.

#include "rules/Context.h"

namespace vtidy {

static void runDeadVirtual(Context &C) {
  const Hierarchy &H = C.P.hierarchy();
  Liveness &Live = C.P.liveness();
  std::vector<KeptMethod> DeadVirtuals = Live.deadVirtuals();
  llvm::DenseSet<Id> Dead;
  for (const KeptMethod &Each : DeadVirtuals)
    Dead.insert(Each.Method->Self);

  for (const KeptMethod &Each : DeadVirtuals) {
    MethodRef M = H.findMethod(Each.Method->Self);
    if (!M || C.P.missedOverrides().contains(M.Is->Loc) ||
        !llvm::all_of(H.instancesOf(M.Is->Pattern), [&](auto &Instance) {
          return Dead.contains(Instance.Is->Self) ||
                 !Live.isKept(Instance.Is->Self);
        }))
      continue;
    Finding F{.Loc = M.Is->Loc,
              .Subject = M.name(),
              .Message = llvm::formatv(
                  "'{0}' is never called, but the vtable keeps it in the "
                  "program, with {1} that only it needs; `vtidy refactor "
                  "remove-dead` deletes it",
                  M.name(), count(Each.Dragged.size(), "other function")),
              .Distinction = idOf(M.Is->Name)};

    for (const Symbol *S :
         llvm::ArrayRef(Each.Dragged).take_front(MostExamples))
      F.Notes.push_back({S->Loc, "'" + S->Name + "' stays only for its sake"});
    C.report(std::move(F));
  }
}

const Rule check::DeadVirtual{
    .Name = "vtidy-dead-virtual",
    .Summary = "a virtual method that is linked in but never called",
    .Run = runDeadVirtual,
    .OnByDefault = false,
    .Needs = Detail::Linking};

} // namespace vtidy

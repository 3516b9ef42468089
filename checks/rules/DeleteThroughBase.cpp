// vtidy-delete-through-base; see docs/checks/delete-through-base.md.

#include "edit/TokenEdits.h"
#include "program/flow/Guards.h"
#include "rules/Context.h"

namespace vtidy {

/// Whether the function deals with the subclass apart, as in `if (N->Leaf)
/// delete (Leaf *)N; else delete N;`, or leaves that to a helper.
static bool castsBackTo(Program &P, const Function &In, Id Class) {
  auto Deletes = [](const Function &Body, Id Target) {
    return llvm::any_of(
        ir::allOf<ir::Destroy>(Body.Body),
        [&](const auto &End) { return End.second->Class == Target; });
  };
  return llvm::any_of(findDowncastTargets(In.Body), [&](Id Target) {
    bool Found = Deletes(In, Target);
    for (auto [Index, Call] : ir::allOf<ir::Call>(In.Body))
      for (const Function *Callee : P.bodies().of(Call->Callee))
        Found |= Deletes(*Callee, Target);
    return Found && P.types().isOrDerivesFrom(Class, Target);
  });
}

static void checkDelete(Context &C, const Function &In, const ir::Destroy &End,
                        const ObjectType &Base) {
  const ObjectTypes &Types = C.P.types();
  std::vector<FlowItem::Object> Wrong =
      C.P.classFlow().reaching(In, End.Object).Objects;
  llvm::erase_if(Wrong, [&](const FlowItem::Object &Each) {
    return !Each.OnHeap || Each.Class == Base.Self ||
           !Types.isOrDerivesFrom(Each.Class, Base.Self) ||
           castsBackTo(C.P, In, Each.Class);
  });
  if (Wrong.empty())
    return;
  sortByName(Types, Wrong);
  Finding F{.Level = Severity::Error,
            .Loc = End.Loc,
            .Subject = In.Name,
            .Message = llvm::formatv(
                "a '{0}' {1} as a '{2}', which has no virtual destructor; make "
                "the destructor virtual",
                Types.nameOf(Wrong.front().Class),
                End.How == ir::Destroy::Kind::Delete ? "is deleted"
                                                     : "will be deleted",
                Base.Name)};
  for (const FlowItem::Object &Each :
       llvm::ArrayRef(Wrong).take_front(MostExamples))
    addOrigin(C.P, In, End.Object, Each, F);
  F.Notes.push_back({Base.PlainDestructor.value_or(Base.Loc),
                     "only the destructor of '" + Base.Name +
                         "' runs, and the behaviour is undefined"});
  if (Base.PlainDestructor)
    F.Repair = {{addVirtual(*Base.PlainDestructor)},
                "it changes the layout of the class"};
  C.report(std::move(F));
}

static void runDeleteThroughBase(Context &C) {
  llvm::DenseSet<Id> Bases;
  for (const Facts *Set : C.P.factSets())
    for (const ObjectType &Type : Set->Types)
      for (const ObjectType::BaseClass &Parent : Type.Bases)
        Bases.insert(Parent.Class);
  for (const Function *In : C.P.bodies().all())
    if (C.reportsIn(*In))
      for (auto [Index, End] : ir::allOf<ir::Destroy>(In->Body))
        if (const ObjectType *Base = C.P.types().find(End->Class);
            Base && !Base->VirtualDestructor && Bases.contains(Base->Self) &&
            (End->How == ir::Destroy::Kind::Delete ||
             End->How == ir::Destroy::Kind::HandToOwner))
          checkDelete(C, *In, *End, *Base);
}

const Rule check::DeleteThroughBase{
    .Name = "vtidy-delete-through-base",
    .Summary = "an object deleted through a base with no virtual destructor",
    .Run = runDeleteThroughBase,
    .Worst = Severity::Error};

} // namespace vtidy

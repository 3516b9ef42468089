#include "program/flow/Threads.h"
#include "program/flow/Members.h"

namespace vtidy {

namespace {

struct Deletion {
  const Function *In;
  Location Loc;
};

} // namespace

/// The class, and those as which an object of it or of a subclass can end.
static llvm::SmallSetVector<Id, 8> relativesOf(Program &P, Id Class) {
  auto Found = P.types().lineageOf(Class);
  Found.set_union(P.hierarchy().withSubclasses(Class));
  return Found;
}

Joins::Joins(Program &P) {
  std::deque<std::pair<const Function *, FlowItem::Thread>> Waiting;
  auto Add = [&](const FlowItem::Thread &Thread, const Function &In,
                 const Location &Loc) {
    auto [Old, New] = ByFunction[In.Self].try_emplace(Thread, Loc);
    Old->second = std::min(Old->second, Loc);
    if (New)
      Waiting.emplace_back(&In, Thread);
  };
  ListById<Deletion> Deletions;
  for (const Function *In : P.bodies().all())
    for (auto [Index, I] : llvm::enumerate(In->Body))
      if (const auto *End = std::get_if<ir::Destroy>(&I);
          End && End->How == ir::Destroy::Kind::Delete &&
          comesFromArgument(*In, End->Object))
        Deletions[End->Class].push_back({In, End->Loc});
      else if (const auto *Join = std::get_if<ir::Join>(&I))
        for (const FlowItem::Thread &Each :
             P.classFlow().reaching(*In, Join->Thread).Threads)
          // A thread that its own function waits for outlives nothing.
          if (Each.In != In || Each.Index > Index)
            Add(Each, *In, Join->Loc);

  for (; !Waiting.empty(); Waiting.pop_front()) {
    auto [Callee, Thread] = Waiting.front();
    if (Callee->What == Function::Kind::Destructor)
      for (Id Class : relativesOf(P, Callee->Class)) {
        ByClass[Class].try_emplace(Thread, Callee->Loc);
        for (const Deletion &Each : lookUp(Deletions, Class))
          Add(Thread, *Each.In, Each.Loc);
      }
    llvm::SmallVector<Id> Names{Callee->Self};
    if (MethodRef M = P.hierarchy().findMethod(Callee->Self);
        M && !M.Is->Destructor)
      llvm::append_range(Names, P.hierarchy().overriddenBy(*M.Is));
    for (Id Name : Names)
      for (auto [In, Call] : P.bodies().callsOf(Name))
        if (Call &&
            (Name == Callee->Self ||
             (Call->How == ir::CallKind::Virtual && !Call->Arguments.empty() &&
              !isThis(*In, Call->Arguments[0]))) &&
            llvm::any_of(Call->Arguments, [&, &Caller = *In](ir::Value V) {
              return comesFromArgument(Caller, V);
            }))
          Add(Thread, *In, Call->Loc);
  }
}

const Joins::ByThread &Joins::of(Id Function) const {
  auto Known = ByFunction.find(Function);
  return Known == ByFunction.end() ? None : Known->second;
}

const Joins::ByThread &Joins::ofDestroying(Id Class) const {
  auto Known = ByClass.find(Class);
  return Known == ByClass.end() ? None : Known->second;
}

} // namespace vtidy

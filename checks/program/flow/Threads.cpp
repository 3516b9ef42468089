#include "program/flow/Threads.h"
#include "program/flow/Members.h"

namespace vtidy {

Joins::Joins(Program &P) {
  std::deque<std::pair<Id, FlowItem::Thread>> Waiting;
  auto Add = [&](const FlowItem::Thread &Thread, const Function &In,
                 const Location &Loc) {
    if (Found[In.Self].try_emplace(Thread, Loc).second)
      Waiting.emplace_back(In.Self, Thread);
  };
  for (const Function *In : P.bodies().all())
    for (auto [Index, Join] : ir::allOf<ir::Join>(In->Body))
      for (const FlowItem::Thread &Each :
           P.classFlow().reaching(*In, Join->Thread).Threads)
        // A thread that its own function waits for outlives nothing.
        if (Each.In != In || Each.Index > Index)
          Add(Each, *In, Join->Loc);
  for (; !Waiting.empty(); Waiting.pop_front()) {
    auto [Callee, Thread] = Waiting.front();
    for (auto [In, Call] : P.bodies().callsOf(Callee))
      if (Call &&
          llvm::any_of(Call->Arguments, [&, &Caller = *In](ir::Value V) {
            return comesFromArgument(Caller, V);
          }))
        Add(Thread, *In, Call->Loc);
  }
}

const Joins::ByThread &Joins::of(Id Function) const {
  auto Known = Found.find(Function);
  return Known == Found.end() ? None : Known->second;
}

} // namespace vtidy

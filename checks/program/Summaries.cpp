#include "program/Summaries.h"

namespace vtidy {

Summaries::Summaries(llvm::ArrayRef<const Facts *> FactSets,
                     const Hierarchy &Classes)
    : Classes(Classes) {
  size_t Count = 0;
  for (const Facts *Set : FactSets)
    Count += Set->Functions.size();
  Bodies.reserve(Count);
  for (const Facts *Set : FactSets)
    for (const Function &Each : Set->Functions)
      addVariant(Bodies[Each.Self], Each);
}

Id Summaries::targetOf(const Step &Call) const {
  MethodRef Named = Call.What == Step::Kind::Dispatch
                        ? Classes.findMethod(Call.Target)
                        : MethodRef();
  if (!Named || !Named.Is->Pure)
    return Call.Target;
  // An interface with one implementation leaves no doubt.
  auto Overriders = Classes.overridersOf(Named.Is->Pattern);
  bool Sole = !Overriders.empty() &&
              llvm::all_of(Overriders, [&](const MethodRef &Each) {
                return Each.Is->Self == Overriders.front().Is->Self;
              });
  return Sole ? Overriders.front().Is->Self : Call.Target;
}

/// Returns whether `To` grew.
static bool absorb(Summary &To, const Summary &From) {
  constexpr size_t MostStores = 64;
  auto Before = std::pair(To.Effects, To.Stores.size());
  To.Effects |= From.Effects;
  if (&To != &From && !From.Stores.empty()) {
    llvm::append_range(To.Stores, From.Stores);
    llvm::sort(To.Stores);
    To.Stores.erase(llvm::unique(To.Stores), To.Stores.end());
  }
  if (To.Stores.size() > MostStores || To.has(Effect::StoresMany))
    To = {To.Effects | Effect::StoresMany};
  return Before != std::pair(To.Effects, To.Stores.size());
}

Summaries::Node &Summaries::node(Id Function, uint32_t Slot) {
  Node *&Found = ByKey[{Function, Slot}];
  if (!Found)
    Found = &Nodes.emplace_back(Node{{}, Function, Slot});
  return *Found;
}

void Summaries::addCall(Node &N, const Step &Call, const Binding &Passed) {
  auto Enter = [&](Id Function, uint32_t Slot) {
    Node &Callee = node(Function, Slot);
    Callee.Callers.push_back(&N);
    absorb(N, Callee);
  };
  if (Passed.Bytes)
    N.Effects |= Effect::PassesBytes;
  if (Passed.To == ThisSlot) {
    N.Effects |=
        Call.What == Step::Kind::Invoke ? Effect::Invokes : Effect::CallsMember;
    if (Call.What == Step::Kind::Dispatch || Call.SelfQualified)
      N.Effects |= Effect::CallsVirtual;
  }
  Enter(targetOf(Call), Passed.To);
  for (const Closure &Wrapper : Passed.Wrappers) {
    Enter(Wrapper.Callee, Wrapper.Slot);
    if (Wrapper.DispatchesIn != Id::None)
      N.Effects |= Effect::CallsVirtual | Effect::CallsMember;
  }
}

void Summaries::expand(Node &N) {
  for (const Function *Body : bodiesOf(N.Function))
    for (const Step &S : Body->Steps) {
      if (S.What == Step::Kind::Store && S.Left.Slot == N.Slot)
        absorb(N, {.Stores = {S.Left.Field}});
      for (const Binding &Passed : S.Bindings)
        if (Passed.From == N.Slot)
          addCall(N, S, Passed);
    }
}

const Summary &Summaries::of(Id Function, uint32_t Slot) {
  size_t Solved = Nodes.size();
  Node &Wanted = node(Function, Slot);
  std::vector<Node *> Changed;
  for (size_t I = Solved; I < Nodes.size(); ++I) {
    expand(Nodes[I]);
    Changed.push_back(&Nodes[I]);
  }
  // A summary can grow only a bounded number of times.
  while (!Changed.empty()) {
    Node *Callee = Changed.back();
    Changed.pop_back();
    for (Node *Caller : Callee->Callers)
      if (absorb(*Caller, *Callee))
        Changed.push_back(Caller);
  }
  return Wanted;
}

} // namespace vtidy

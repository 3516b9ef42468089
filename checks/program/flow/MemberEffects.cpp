#include "program/flow/MemberEffects.h"

namespace vtidy {

using namespace ir;

MemberEffects::Summary &MemberEffects::summaryOf(Id Function) {
  Summary *&Found = ByFunction[Function];
  if (!Found)
    Found = &Summaries.emplace_back(Summary{Function});
  return *Found;
}

/// Returns whether the caller grew.
template <class Summary>
static bool absorb(Summary &Caller, const Summary &Callee, bool PassesOn) {
  auto Before = std::pair(Caller.Named, Caller.Written);
  Caller.Named |= Callee.Named;
  if (PassesOn)
    Caller.Written |= Callee.Written;
  return Before != std::pair(Caller.Named, Caller.Written);
}

void MemberEffects::expand(Summary &Caller) {
  auto Calls = [&](Id Function, bool PassesOn) {
    Summary &Callee = summaryOf(Function);
    Callee.Callers.emplace_back(&Caller, PassesOn);
    absorb(Caller, Callee, PassesOn);
  };
  if (MethodRef Virtual = Classes.findMethod(Caller.Function))
    for (const MethodRef &Each : Classes.overridersOf(Virtual.Is->Pattern))
      Calls(Each.Is->Self, false);

  for (const Function *F : Code.of(Caller.Function)) {
    auto IsGiven = [&](Value V) {
      return definitionOf<Parameter>(F->Body, stripCasts(F->Body, V)) !=
             nullptr;
    };
    auto Writes = [&](Value Cell) {
      if (const auto *Member = definitionOf<Field>(F->Body, Cell))
        Caller.Written.set(bitOf(Member->Member));
    };
    for (const Instruction &I : F->Body)
      std::visit(
          Overloaded{
              [&](const Field &Each) { Caller.Named.set(bitOf(Each.Member)); },
              [&](const Store &Each) { Writes(Each.Cell); },
              [&](const Modify &Each) { Writes(Each.Place); },
              [&](const Call &Each) {
                Calls(Each.Callee, llvm::any_of(Each.Arguments, IsGiven));
              },
              [&](const Closure &Each) { Calls(Each.Callee, true); },
              [&](const Invoke &) { Caller.Named.set(); }, [](const auto &) {}},
          I);
  }
}

const MemberEffects::Summary &MemberEffects::solve(Id Function) {
  size_t Solved = Summaries.size();
  const Summary &Wanted = summaryOf(Function);
  std::vector<Summary *> Changed;
  for (size_t I = Solved; I < Summaries.size(); ++I) {
    expand(Summaries[I]);
    Summaries[I].Waiting = true;
    Changed.push_back(&Summaries[I]);
  }
  while (!Changed.empty()) {
    Summary *Callee = Changed.back();
    Changed.pop_back();
    Callee->Waiting = false;
    for (auto [Caller, PassesOn] : Callee->Callers)
      if (absorb(*Caller, *Callee, PassesOn) &&
          !std::exchange(Caller->Waiting, true))
        Changed.push_back(Caller);
  }
  return Wanted;
}

} // namespace vtidy

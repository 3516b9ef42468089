#include "program/flow/Members.h"
#include "program/flow/Guards.h"

namespace vtidy {

using namespace ir;

bool isThis(const Function &In, Value V) {
  const auto *Given = definitionOf<Parameter>(In.Body, stripCasts(In.Body, V));
  return Given && Given->Position == 0 && In.Class != Id::None;
}

bool isOnThis(const Function &In, const Call &Call) {
  return Call.Class != Id::None && !Call.Arguments.empty() &&
         isThis(In, Call.Arguments[0]);
}

/// The place that a place lies in, and the member that it is there.
static std::pair<Value, Id> outerOf(const Instruction &I) {
  using Result = std::pair<Value, Id>;
  return std::visit(
      Overloaded{
          [](const Field &Each) { return Result(Each.Object, Each.Member); },
          [](const MemberObject &Each) {
            return Result(Each.Object, Each.Member);
          },
          [](const Element &Each) { return Result(Each.Array, Id::None); },
          [](const Offset &Each) { return Result(Each.Start, Id::None); },
          [](const Cast &Each) { return Result(Each.Operand, Id::None); },
          [](const auto &) { return Result(); }},
      I);
}

Id ownMemberAt(const Function &In, Value Place) {
  while (Place != Value::None) {
    auto [Outer, Member] = outerOf(In.Body[indexOf(Place)]);
    if (Member != Id::None && isThis(In, Outer))
      return Member;
    Place = Outer;
  }
  return Id::None;
}

bool comesFromArgument(const Function &In, Value V,
                       std::optional<uint32_t> Position) {
  while (V != Value::None) {
    const Instruction &I = In.Body[indexOf(V)];
    if (const auto *Given = std::get_if<Parameter>(&I))
      return Position.value_or(Given->Position) == Given->Position;
    if (const auto *Read = std::get_if<Load>(&I))
      V = Read->Cell;
    else if (const auto *Getter = std::get_if<Call>(&I))
      V = Getter->Class == Id::None || Getter->Arguments.empty()
              ? Value::None
              : Getter->Arguments[0];
    else
      V = outerOf(I).first;
  }
  return false;
}

static Value placeWrittenBy(const Instruction &I) {
  return std::visit(Overloaded{[](const Store &Each) { return Each.Cell; },
                               [](const Modify &Each) { return Each.Place; },
                               [](const Copy &Each) { return Each.To; },
                               [](const auto &) { return Value::None; }},
                    I);
}

/// `Tested` says that a caller has tested something on the way here.
static void addMembers(const Function &In, bool Tested, OwnEffects &Effects) {
  llvm::BitVector Guarded = findGuarded(In.Body);
  for (auto [Index, I] : llvm::enumerate(In.Body)) {
    if (Id Member = ownMemberAt(In, valueAt(Index));
        Member != Id::None && std::holds_alternative<Field>(I))
      Effects.Named.insert(Member);
    if (Id Member = ownMemberAt(In, placeWrittenBy(I)); Member != Id::None) {
      Effects.Written.insert(Member);
      Effects.AlwaysWrites |= !Tested && !Guarded[Index];
    }
  }
}

OwnEffects findOwnEffects(ObjectFlow &Flow, const Bodies &Code,
                          const ObjectTypes &Types, Id Method, Id Class) {
  OwnEffects Effects;
  llvm::SmallSetVector<const Activation *, 8> Reached;
  for (const Function *Body : Code.of(Method)) {
    Reached.insert(&Flow.followThis(*Body));
    addMembers(*Body, /*Tested=*/false, Effects);
  }
  for (size_t I = 0; I < Reached.size(); ++I)
    for (const ObjectCall &Call : Reached[I]->Calls) {
      if (Call.isOnObject())
        (Call.isVirtualOnObject() ? Effects.VirtualCalls : Effects.DirectCalls)
            .insert(Call.Callee);
      // What another object does with this one is its own affair. A lambda has
      // no ObjectType.
      else if (Types.find(Call.Class))
        continue;
      for (const Activation *Runs : Flow.enter(Call, Class))
        if (Reached.insert(Runs) && Call.isOnObject())
          addMembers(*Runs->Body, Call.Entry->Conditional, Effects);
    }
  return Effects;
}

} // namespace vtidy

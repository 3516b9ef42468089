#include "facts/IR.h"

namespace vtidy::ir {

/// Calls `Visit` on each member of the type `Value`, alone or in a list.
template <class AnyInstruction, class Visitor>
static void forEachValue(AnyInstruction &I, Visitor Visit) {
  auto VisitMember = [&]<class T>(T &Member) {
    if constexpr (std::is_same_v<const T, const Value>)
      Visit(Member);
    else if constexpr (std::is_same_v<const T, const std::vector<Value>>)
      for (auto &Each : Member)
        Visit(Each);
  };
  std::visit(
      [&](auto &Kind) {
        std::apply([&](auto &...Members) { (VisitMember(Members), ...); },
                   Kind.fields());
      },
      I);
}

void forEachOperand(const Instruction &I,
                    llvm::function_ref<void(Value)> Visit) {
  forEachValue(I, [&](Value Each) {
    if (Each != Value::None)
      Visit(Each);
  });
}

void replaceOperands(Instruction &I, llvm::function_ref<Value(Value)> Replace) {
  forEachValue(I, [&](Value &Each) {
    if (Each != Value::None)
      Each = Replace(Each);
  });
}

bool holds(Compare::Kind How, int64_t Left, int64_t Right) {
  if (How == Compare::Kind::Equal || How == Compare::Kind::Unequal)
    return (Left == Right) == (How == Compare::Kind::Equal);
  if (How == Compare::Kind::ShareBits)
    return (Left & Right) != 0;
  return How == Compare::Kind::Less ? Left < Right : Left <= Right;
}

std::optional<int64_t> constantOf(Code Body, Value V) {
  const auto *Literal = definitionOf<Constant>(Body, V);
  return Literal ? std::optional(Literal->Number) : std::nullopt;
}

Value stripCasts(Code Body, Value V) {
  while (const auto *Converted = definitionOf<Cast>(Body, V))
    V = Converted->Operand;
  return V;
}

void forEachSuccessor(Code Body, size_t Index,
                      llvm::function_ref<void(size_t)> Visit) {
  const Instruction &I = Body[Index];
  if (const auto *Fork = std::get_if<Branch>(&I)) {
    Visit(indexOf(Fork->Then));
    Visit(indexOf(Fork->Else));
  } else if (const auto *Goto = std::get_if<Jump>(&I)) {
    Visit(indexOf(Goto->To));
  } else if (std::holds_alternative<Return>(I)) {
    Visit(Body.size());
  } else if (!std::holds_alternative<Throw>(I) &&
             !std::holds_alternative<Stop>(I)) {
    Visit(Index + 1);
  }
}

const Location *locationOf(const Instruction &I) {
  return std::visit(
      [](const auto &Kind) -> const Location * {
        if constexpr (requires { Kind.Loc; })
          return &Kind.Loc;
        else
          return nullptr;
      },
      I);
}

bool isWellFormed(Code Body) {
  bool Good = true;
  for (size_t Index = 0; Index < Body.size(); ++Index) {
    forEachOperand(Body[Index], [&](Value V) { Good &= indexOf(V) < Index; });
    forEachSuccessor(Body, Index,
                     [&](size_t Next) { Good &= Next <= Body.size(); });
  }
  return Good;
}

} // namespace vtidy::ir

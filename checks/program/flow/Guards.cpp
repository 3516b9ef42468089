#include "program/flow/Guards.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace vtidy {

using namespace ir;

/// The pointer that a condition compares with null, or else the condition.
static Value testedBy(Code Body, Value Condition) {
  while (const auto *Test = definitionOf<Compare>(Body, Condition)) {
    if (constantOf(Body, Test->Right) != 0)
      break;
    Condition = Test->Left;
  }
  return Condition;
}

/// The IR has no types, so a pointer is a value that is also used as an object.
static llvm::BitVector findPointers(Code Body) {
  llvm::BitVector Pointers(Body.size());
  for (auto [Index, Conversion] : allOf<Cast>(Body))
    if (Conversion->Operand != Value::None &&
        Conversion->How != Cast::Kind::Dynamic &&
        !definitionOf<Cast>(Body, Conversion->Operand))
      Pointers.set(indexOf(Conversion->Operand));
  return Pointers;
}

llvm::BitVector findGuarded(Code Body) {
  // For each instruction, where the innermost loop around it jumps back.
  std::vector<size_t> LoopEnds(Body.size());
  llvm::SmallDenseSet<size_t> Heads;
  for (size_t Index = Body.size(); Index-- > 0;)
    forEachSuccessor(Body, Index, [&](size_t Next) {
      // A `continue` jumps to the head of a loop that is known already.
      if (Next <= Index && Heads.insert(Next).second)
        std::fill(&LoopEnds[Next], &LoopEnds[Index] + 1, Index);
    });

  llvm::BitVector Guarded(Body.size()), Pointers = findPointers(Body);
  llvm::BitVector HasCondition(Body.size());
  size_t Until = 0;
  for (auto [Index, I] : llvm::enumerate(Body)) {
    Guarded[Index] = Index < Until;
    const auto *Fork = std::get_if<Branch>(&I);
    if (Fork && !Guarded[Index]) {
      size_t End = LoopEnds[Index], Else = indexOf(Fork->Else);
      bool EndsLoop =
          End != 0 && !HasCondition[End] && (Else > End || End == Index);
      HasCondition[End] = End != 0;
      Value Tested = testedBy(Body, Fork->Condition);
      if (EndsLoop || (Tested != Value::None && Pointers[indexOf(Tested)]))
        continue;
    }
    if (!Fork && !Guarded[Index])
      continue;
    // What follows an early exit depends on the test too.
    bool GoesOn = false;
    forEachSuccessor(Body, Index, [&, At = Index](size_t Next) {
      GoesOn = true;
      Until = std::max(Until, Next > At ? Next : LoopEnds[At] + 1);
    });
    if (!GoesOn)
      Until = Body.size();
  }
  return Guarded;
}

std::vector<Id> findDowncastTargets(Code Body) {
  std::vector<Id> Targets;
  for (auto [Index, Each] : allOf<Cast>(Body))
    if (Each->How == Cast::Kind::Down || Each->How == Cast::Kind::Dynamic)
      Targets.push_back(Each->To);
  return Targets;
}

/// Whether two values are one, or are read from a variable that nothing else
/// touches in between.
static bool isSameObject(Code Body, Value First, Value Second) {
  if (First == Second)
    return First != Value::None;
  const auto *Before = definitionOf<Load>(Body, First);
  const auto *After = definitionOf<Load>(Body, Second);
  if (!Before || !After || Before->Cell != After->Cell || Second < First ||
      !definitionOf<Local>(Body, Before->Cell))
    return false;
  bool Touched = false;
  for (const Instruction &I :
       Body.take_front(indexOf(Second)).drop_front(indexOf(First)))
    if (!std::holds_alternative<Load>(I))
      forEachOperand(I, [&](Value V) { Touched |= V == Before->Cell; });
  return !Touched;
}

std::vector<MethodTest> findTestsOf(Code Body, size_t Index, Value V) {
  std::vector<MethodTest> Tests;
  for (auto [At, Fork] : allOf<Branch>(Body.take_front(Index)))
    if (const auto *Asks = definitionOf<Call>(Body, Fork->Condition);
        Asks && Asks->How == CallKind::Virtual && !Asks->Arguments.empty() &&
        isSameObject(Body, Asks->Arguments[0], V))
      Tests.push_back({Asks, At});
  return Tests;
}

bool needsAnswer(Code Body, size_t Index, const MethodTest &Test, bool Answer) {
  const auto &Fork = std::get<Branch>(Body[Test.Index]);
  llvm::SmallSetVector<size_t, 32> Reached;
  Reached.insert(0);
  for (size_t I = 0; I < Reached.size(); ++I)
    if (Reached[I] == Test.Index)
      Reached.insert(indexOf(Answer ? Fork.Else : Fork.Then));
    else if (Reached[I] < Body.size())
      forEachSuccessor(Body, Reached[I],
                       [&](size_t Next) { Reached.insert(Next); });
  return !Reached.contains(Index);
}

} // namespace vtidy

#include "program/flow/Guards.h"
#include "llvm/ADT/DenseSet.h"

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

} // namespace vtidy

// Which instructions run only after some test. In
//
//   for (Shape *S : All) { draw(S); if (S->isRound()) roll(S); }
//
// the call of `roll` is guarded, and that of `draw` is not: neither the end of
// a loop nor a test for null says anything about an object's class.

#ifndef VTIDY_PROGRAM_FLOW_GUARDS_H
#define VTIDY_PROGRAM_FLOW_GUARDS_H

#include "facts/IR.h"
#include "llvm/ADT/BitVector.h"

namespace vtidy {

/// One bit for each instruction. It errs towards "guarded".
llvm::BitVector findGuarded(ir::Code Body);

/// The classes to which a function casts something down, with or without a
/// test.
std::vector<Id> findDowncastTargets(ir::Code Body);

/// A branch on what a virtual method of some object returns.
struct MethodTest {
  const ir::Call *Call;
  /// The index of the ir::Branch.
  size_t Index;
};

/// The earlier tests of the object that the instruction at `Index` has in `V`.
std::vector<MethodTest> findTestsOf(ir::Code Body, size_t Index, ir::Value V);

/// Whether the only way to the instruction is for the test to give `Answer`.
bool needsAnswer(ir::Code Body, size_t Index, const MethodTest &Test,
                 bool Answer);

} // namespace vtidy

#endif

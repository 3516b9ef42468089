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

} // namespace vtidy

#endif

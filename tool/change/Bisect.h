// Finds the first of a list of fixes that makes a test fail.

#ifndef VTIDY_CHANGE_BISECT_H
#define VTIDY_CHANGE_BISECT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace vtidy {

/// The test passes with the first `Good` fixes, and fails with the first `Bad`.
/// Returns a count that passes while the next one fails, which is the position
/// of a fix at fault.
///
/// The counts in `Guesses` are tried first, in order. However wrong they are,
/// they cost at most one test more than plain halving.
llvm::Expected<size_t>
bisect(size_t Good, size_t Bad, llvm::ArrayRef<size_t> Guesses,
       llvm::function_ref<llvm::Expected<bool>(size_t Count)> Passes);

} // namespace vtidy

#endif

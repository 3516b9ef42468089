// Works out which dead methods can be deleted, and what must go with them.
//
// All that might go starts out as going: each dead method with its overriders,
// and the file-local functions and constants that those name, down the chain.
// Whatever the remaining code names then stays, until nothing changes. In
//
//   static int fold(int N);
//   int Store::checksum() const { return fold(size()); }
//
// `fold` goes with `checksum`, unless some other code calls it too.

#ifndef VTIDY_REFACTOR_DEADCODE_H
#define VTIDY_REFACTOR_DEADCODE_H

#include "refactor/Refactoring.h"

namespace vtidy {

/// Gives a step for each group of methods that can go only together, and a
/// declined one for each of `Dead` that must stay. A step has a note with the
/// name of each method that it deletes.
std::vector<Finding> planRemovals(const ProjectState &Now,
                                  llvm::ArrayRef<MethodRef> Dead);

} // namespace vtidy

#endif

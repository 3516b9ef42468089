// Collects what a method's definition means for its callers.

#ifndef VTIDY_COLLECT_DEFINITIONS_H
#define VTIDY_COLLECT_DEFINITIONS_H

#include "collect/UnitContext.h"

namespace vtidy {

class LinkageFinder;

/// Records the Definition of a virtual method, and whether a method forwards.
void recordDefinition(UnitContext &TU, LinkageFinder &Linkage,
                      const clang::CXXMethodDecl *Method);

} // namespace vtidy

#endif

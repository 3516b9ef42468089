// Whether a method can say `override`, in every build of the project.

#ifndef VTIDY_EDIT_ADDOVERRIDE_H
#define VTIDY_EDIT_ADDOVERRIDE_H

#include "edit/Conditions.h"

namespace vtidy {

/// Whether the method overrides another, in some instantiation at least. A
/// destructor does not count.
bool overrides(const Hierarchy &H, const MethodSignature &M);
/// Whether it says `override` or `final`.
bool isMarked(const Hierarchy &H, const MethodSignature &M);

/// Clang warns of each overrider without `override`, once another method of the
/// class has it. This finds one that would be left so, in any configuration, if
/// just these were marked.
MaybeGap findLeftUnmarked(Program &P, const SourceClass &Owner,
                          const llvm::SmallDenseSet<Id> &Marked);

} // namespace vtidy

#endif

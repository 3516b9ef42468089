// Whether a method can become virtual, with the methods that hide it as its
// overriders. Some of that shows only in the facts of the edited program.

#ifndef VTIDY_EDIT_MAKEVIRTUAL_H
#define VTIDY_EDIT_MAKEVIRTUAL_H

#include "edit/Conditions.h"

namespace vtidy {

/// `Class::method`
std::string fullName(const Program &P, const MethodSignature &M);

/// `Made` is the method in the edited program.
MaybeGap reviewMadeVirtual(Program &Before, Program &After,
                           const MethodSignature &Made);

} // namespace vtidy

#endif

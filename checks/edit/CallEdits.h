// Builds the edits to one call from the positions of its tokens (see
// facts/CallSpellings.h). None of them asks whether the edit is safe.

#ifndef VTIDY_EDIT_CALLEDITS_H
#define VTIDY_EDIT_CALLEDITS_H

#include "facts/CallSpellings.h"

namespace vtidy {

/// `f()` becomes `C::f()`.
Edit addQualifier(const UnqualifiedCall &Call);

/// `C::f()` becomes `f()`, or `this->f()` where a template needs that.
std::optional<Edit> dropQualifier(const QualifiedCall &Call);

/// `memcpy(&a, p, sizeof a)` becomes `a = *p`.
std::vector<Edit> rewriteAsAssignment(const WholeObjectCopy &Copy);

/// Turns `throw e;` into `throw;`.
Edit dropOperand(const NamedRethrow &Throw);

/// Turns `catch (Error e)` into `catch (Error &e)`.
Edit catchByReference(const HandlerByValue &Handler);

} // namespace vtidy

#endif

// Adds the white space to a plan that makes its result look as if the project's
// authors had written it.

#ifndef VTIDY_CHANGE_LAYOUT_H
#define VTIDY_CHANGE_LAYOUT_H

#include "change/Plan.h"

namespace vtidy {

/// Only the patches change; each finding keeps its own edits. No fix may be
/// added to the result.
Plan layOut(Plan P, llvm::StringRef Root);

} // namespace vtidy

#endif

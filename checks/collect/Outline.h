// Reads code that no unit compiled. It cannot be parsed, so it is lexed, and
// whatever could be a subclass or an override is taken for one.

#ifndef VTIDY_COLLECT_OUTLINE_H
#define VTIDY_COLLECT_OUTLINE_H

#include "facts/Facts.h"

namespace vtidy {

/// Outlines the `Uncompiled` parts of a file. `Text` must be followed by a null
/// byte, as a MemoryBuffer is.
Facts outline(llvm::StringRef Path, llvm::StringRef Text,
              llvm::ArrayRef<Range> Uncompiled);

} // namespace vtidy

#endif

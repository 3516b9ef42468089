#ifndef VTIDY_FACTS_VERSION_H
#define VTIDY_FACTS_VERSION_H

#include "llvm/ADT/StringRef.h"

namespace vtidy {

/// Such as "1.2.0".
llvm::StringRef release();

/// Such as "1.2.0 (LLVM 22.1.8)".
llvm::StringRef version();

/// A hash of the sources that decide the facts, so that no change to them can
/// meet an old index.
llvm::StringRef factsDigest();

/// The same for the sources that turn facts into findings. A change to those
/// outdates only the findings in an index.
llvm::StringRef rulesDigest();

} // namespace vtidy

#endif

#ifndef VTIDY_FACTS_VERSION_H
#define VTIDY_FACTS_VERSION_H

#include "llvm/ADT/StringRef.h"

namespace vtidy {

/// Such as "1.2.0".
llvm::StringRef release();

/// Such as "1.2.0 (LLVM 22.1.8)".
llvm::StringRef version();

/// A hash of the sources that decide what is in an index, so that no change to
/// them can meet an old one.
llvm::StringRef sourceDigest();

} // namespace vtidy

#endif

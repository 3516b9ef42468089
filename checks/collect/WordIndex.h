// Builds the word index of one file; see facts/Words.h.

#ifndef VTIDY_COLLECT_WORDINDEX_H
#define VTIDY_COLLECT_WORDINDEX_H

#include "facts/Facts.h"

namespace vtidy {

/// All of a file, as `Uncompiled`.
constexpr Range WholeFile{0, UINT32_MAX};

/// For C++. `Uncompiled` is sorted. `Text` must be followed by a null byte, as
/// a MemoryBuffer is.
Facts indexCode(llvm::StringRef Path, llvm::StringRef Text,
                llvm::ArrayRef<Range> Uncompiled);

/// For any other text, in which only the classes with a base clause count.
Facts indexProse(llvm::StringRef Path, llvm::StringRef Text);

} // namespace vtidy

#endif

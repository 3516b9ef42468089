// Keeps edited code as the project's .clang-format wants it.

#ifndef VTIDY_CHANGE_REFORMAT_H
#define VTIDY_CHANGE_REFORMAT_H

#include "change/Patch.h"

namespace vtidy {

/// Returns the patch with the white space that clang-format would change in its
/// result, but only in declarations that it would not have changed before. With
/// no usable .clang-format for `Path`, the patch stays as it is.
Patch keepFormat(llvm::StringRef Path, llvm::StringRef Original,
                 const Patch &Edits);

} // namespace vtidy

#endif

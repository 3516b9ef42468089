// While a header is unsaved, the editor has facts only of what its one unit
// instantiates. What other units instantiate is in the index, but at the places
// of the saved text. This carries those facts over to the buffer.
#ifndef VTIDY_TIDY_INSTANTIATIONS_H
#define VTIDY_TIDY_INSTANTIATIONS_H

#include "facts/Facts.h"

namespace vtidy {

struct ChangedFile {
  Id Self = Id::None;
  /// The text that the index has; empty if that is not known.
  llvm::StringRef Indexed;
  llvm::StringRef Now;
};

/// The instantiations in `Stored` that lie in a changed file, and that `Own`
/// lacks. What they say about an edited line is left out.
std::vector<Facts> carryOver(llvm::ArrayRef<Facts> Stored,
                             llvm::ArrayRef<Facts> Own,
                             llvm::ArrayRef<ChangedFile> Changed);

} // namespace vtidy

#endif

// Finds all the text of a declaration. Clang's range leaves out the `;`, the
// attributes in front, and macros that expand to nothing.

#ifndef VTIDY_REFACTOR_EXTENTS_H
#define VTIDY_REFACTOR_EXTENTS_H

#include "collect/Tokens.h"

namespace vtidy {

/// `Parsed` is a Declaration's range, and `Name` the offset of its name. Unset
/// if that text cannot be cut out whole, because it declares something else
/// too, holds a directive, or follows a macro that may belong to it.
std::optional<Range> findExtent(const LexedFile &File, Range Parsed,
                                uint32_t Name);

} // namespace vtidy

#endif

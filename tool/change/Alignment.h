// Keeps aligned text aligned when an edit makes a line shorter or longer.

#ifndef VTIDY_CHANGE_ALIGNMENT_H
#define VTIDY_CHANGE_ALIGNMENT_H

#include "facts/Basics.h"

namespace vtidy {

/// Returns more edits of `Text`, which change only blanks between tokens and do
/// not overlap `Edits`. Those must be sorted. With both applied:
///
/// - A continuation line still starts under the token that it started under.
/// - Trailing comments, backslashes and padded names that shared a column with
///   their neighbours still do. The column moves only if it has to.
///
/// The width of a tab is taken to be the one with which most of `Text` aligns.
std::vector<Edit> keepAlignment(llvm::StringRef Text,
                                llvm::ArrayRef<Edit> Edits);

} // namespace vtidy

#endif

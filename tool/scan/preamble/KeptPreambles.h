// Keeps shared preambles on disk, so that a unit which is edited later need not
// parse its headers again. They are a cache: one that cannot be written, or
// that is missing or damaged, costs only time.
#ifndef VTIDY_SCAN_PREAMBLE_KEPTPREAMBLES_H
#define VTIDY_SCAN_PREAMBLE_KEPTPREAMBLES_H

#include "scan/Parse.h"

namespace vtidy {

/// Returns its name, or None if it was not written.
Id keepPreamble(const Preamble &Built, llvm::StringRef Root);

/// The caller must confirm its inputs.
std::optional<Preamble> loadPreamble(Id Name, llvm::StringRef Root);

/// Removes those that were used least lately, until the rest fit the budget.
void prunePreambles(llvm::StringRef Root);

} // namespace vtidy

#endif

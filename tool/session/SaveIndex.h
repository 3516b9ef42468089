// Writes the result of a scan as the index, along with the findings in each
// file, which the clang-tidy module reuses.

#ifndef VTIDY_SESSION_SAVEINDEX_H
#define VTIDY_SESSION_SAVEINDEX_H

#include "session/Scan.h"

namespace vtidy {

/// The Index::UnitsKey that saveIndex() would write.
Id unitsKeyOf(const ScannedProject &Scanned);

llvm::Error saveIndex(const Workspace &W, const ScannedProject &Scanned);

} // namespace vtidy

#endif

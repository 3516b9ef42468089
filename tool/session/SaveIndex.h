// Writes the result of a scan as the index, along with the findings in each
// file, which the clang-tidy module reuses.
#ifndef VTIDY_SESSION_SAVEINDEX_H
#define VTIDY_SESSION_SAVEINDEX_H

#include "session/Scan.h"
#include "session/Selection.h"

namespace vtidy {

/// The Index::UnitsKey that saveIndex() would write.
Id unitsKeyOf(const Build &Layout, const Snapshot &State);

/// `State` is the scan's own, or one that fixes have led to. This runs every
/// rule, since the module may have other checks on than this run has.
llvm::Error saveIndex(const Workspace &W, const ScannedProject &Scanned,
                      const Snapshot &State);
/// The same, if the run uses the index. A failure is only a warning.
void tryToSaveIndex(const Workspace &W, const ScannedProject &Scanned,
                    const Snapshot &State);
/// The same, with what runChecks() has found in the scan's own state.
void tryToSaveIndex(const Workspace &W, const ScannedProject &Scanned,
                    const Selection &Found);

} // namespace vtidy

#endif

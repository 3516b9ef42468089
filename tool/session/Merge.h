// The third stage unites the facts of all units into one program.

#ifndef VTIDY_SESSION_MERGE_H
#define VTIDY_SESSION_MERGE_H

#include "program/Program.h"
#include "session/Scan.h"

namespace vtidy {

/// `State` is the scan's own, or one that fixes lead to. The program refers to
/// facts that `Scanned` owns. `ClosedWorld` overrides the project's setting.
llvm::Expected<std::unique_ptr<Program>>
mergeFacts(const Workspace &W, const ScannedProject &Scanned,
           const Snapshot &State, bool ClosedWorld = false);

} // namespace vtidy

#endif

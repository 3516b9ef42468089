// Writes and prunes the baseline, from the findings of a scan.
#ifndef VTIDY_SESSION_BASELINES_H
#define VTIDY_SESSION_BASELINES_H

#include "session/Scan.h"

namespace vtidy {

/// Lists today's findings in the file. With paths named, it adds theirs to what
/// the file has.
llvm::Error recordBaseline(const Workspace &W, const Options &Given,
                           const ScannedProject &Scanned, llvm::StringRef Path);

/// Drops the entries that match no finding. Those that stay get the severity
/// and the line that their finding has now.
llvm::Error pruneBaseline(const Workspace &W, const ScannedProject &Scanned);

} // namespace vtidy

#endif

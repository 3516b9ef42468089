// For `--since`: the project as an earlier commit had it, under today's compile
// commands and settings. Only the units that read a changed file are parsed.
#ifndef VTIDY_SESSION_SINCE_H
#define VTIDY_SESSION_SINCE_H

#include "build/Revision.h"
#include "session/Scan.h"
#include "session/Selection.h"

namespace vtidy {

/// A unity source or a precompiled header that today's build has generated may
/// include a new file. This gives `Old` a text without that line.
void dropNewIncludes(const Workspace &W, const ScannedProject &Now,
                     Revision &Old);

/// The new C++ sources that no compile command reads.
std::vector<std::string> findUnlisted(const ScannedProject &Now,
                                      const Revision &Old);

/// Adds to the facts that `Now` owns.
llvm::Expected<ScannedProject> scanRevision(const Workspace &W,
                                            const ScannedProject &Now,
                                            const Revision &Old);

/// The findings that the commit has, with today's paths.
llvm::Expected<Baseline>
findingsAt(const Workspace &W, const ScannedProject &Past, const Revision &Old);

} // namespace vtidy

#endif

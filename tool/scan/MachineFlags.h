// GCC knows values that Clang does not, as in `-mtune=intel`. No table of
// options shows that, so Clang is tried on an empty file.
#ifndef VTIDY_SCAN_MACHINEFLAGS_H
#define VTIDY_SCAN_MACHINEFLAGS_H

#include "build/Project.h"

namespace vtidy {

/// Drops each `-m` flag that stops a parse, and adds it to `DroppedFlags`.
void dropRejectedMachineFlags(Project &Tree);

} // namespace vtidy

#endif

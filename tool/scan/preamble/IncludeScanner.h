#ifndef VTIDY_SCAN_PREAMBLE_INCLUDESCANNER_H
#define VTIDY_SCAN_PREAMBLE_INCLUDESCANNER_H

#include "build/Command.h"
#include "scan/FileCache.h"
#include "scan/preamble/Order.h"

namespace vtidy {

/// Runs only the unit's directives. The result is empty after an error.
IncludeScan scanIncludes(const Command &C, FileCache &Files);

} // namespace vtidy

#endif

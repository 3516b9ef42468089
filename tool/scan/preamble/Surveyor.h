#ifndef VTIDY_SCAN_PREAMBLE_SURVEYOR_H
#define VTIDY_SCAN_PREAMBLE_SURVEYOR_H

#include "scan/Command.h"
#include "scan/Disk.h"
#include "scan/preamble/Order.h"

namespace vtidy {

/// Runs only the unit's directives. The result is empty after an error.
Survey survey(const Command &C, Disk &Files);

} // namespace vtidy

#endif

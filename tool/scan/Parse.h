// Parses one unit and collects its facts. This runs in a worker.

#ifndef VTIDY_SCAN_PARSE_H
#define VTIDY_SCAN_PARSE_H

#include "scan/Command.h"
#include "scan/Disk.h"
#include "scan/Outcome.h"

namespace vtidy {

struct ParseOptions {
  Detail Level = Detail::Checks;
  /// Also gathers the compiler's warnings.
  bool Warn = false;
  /// Allows what saves time and does not change the facts.
  bool Shortcuts = true;
};

Outcome parse(const Command &C, Disk &Files, const ParseOptions &How);

} // namespace vtidy

#endif

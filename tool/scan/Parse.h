// Parses one unit and collects its facts. All of this runs in a worker.

#ifndef VTIDY_SCAN_PARSE_H
#define VTIDY_SCAN_PARSE_H

#include "build/Command.h"
#include "scan/Modules.h"
#include "scan/UnitResult.h"
#include "scan/preamble/Order.h"

namespace vtidy {

struct ParseOptions {
  Detail Level = Detail::Checks;
  /// Also gathers the compiler's warnings.
  bool Warn = false;
  /// Allows what saves time and does not change the facts.
  bool Shortcuts = true;
  /// See CollectOptions.
  bool NamesAll = false;

  /// A linker sees, and a warning can come from, what the checks never need.
  bool prunes() const { return Shortcuts && !Warn && Level == Detail::Checks; }
};

UnitResult parse(const Command &C, FileCache &Files, ModuleBuilder &Modules,
                 const ParseOptions &How);

/// Headers that were parsed once for several units; see preamble/Order.h.
struct Preamble {
  /// The facts and inputs, which belong to each unit that uses it.
  UnitResult Shared;
  NameLog Log;
  /// Clang's precompiled header; empty if it could not be built.
  std::string Bytes;
  /// The file that it was made from, which Clang may read again.
  std::string Path, Text;

  VTIDY_FIELDS(Shared, Log, Bytes, Path, Text)
};

/// `Like` is one of the units. A header that does not parse without what
/// precedes it there is left out.
Preamble buildPreamble(const Command &Like, std::vector<std::string> Includes,
                       FileCache &Files);

/// The facts that the preamble lacks. Fails where they might differ from those
/// of a plain parse.
UnitResult parseAfter(const Preamble &Front, const IncludeScan &TrueOrder,
                      const Command &C, FileCache &Files);

} // namespace vtidy

#endif

// Decides which units share a preamble, and what goes into it.

#ifndef VTIDY_SCAN_PREAMBLE_GROUPING_H
#define VTIDY_SCAN_PREAMBLE_GROUPING_H

#include "scan/preamble/Order.h"

namespace vtidy {

/// Fewer units than this do not repay a preamble.
constexpr size_t SmallestGroup = 3;

struct Group {
  /// The position of one member among the units.
  size_t Model = 0;
  /// Headers that all members include, as that one spells and orders them.
  std::vector<std::string> Includes;
  /// What each member saves.
  double Bytes = 0;
};

/// The units must have the same flags. One may be in several groups, or none.
std::vector<Group> groupUnits(llvm::ArrayRef<IncludeScan> Units);

} // namespace vtidy

#endif

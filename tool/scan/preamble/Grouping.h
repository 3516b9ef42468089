// Decides which units share a preamble, and what goes into it.

#ifndef VTIDY_SCAN_PREAMBLE_GROUPING_H
#define VTIDY_SCAN_PREAMBLE_GROUPING_H

#include "scan/preamble/Order.h"

namespace vtidy {

/// Fewer units than this do not repay a preamble.
constexpr size_t SmallestGroup = 3;

struct Group {
  /// Positions in the surveys.
  std::vector<size_t> Units;
  /// Headers that all of them include, as one of them spells and orders them.
  std::vector<std::string> Includes;
};

/// The units must have the same flags. Some may end up in no group.
std::vector<Group> groupUnits(llvm::ArrayRef<Survey> Units);

} // namespace vtidy

#endif

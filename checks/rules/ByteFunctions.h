// The library functions that treat their arguments as plain bytes.

#ifndef VTIDY_RULES_BYTEFUNCTIONS_H
#define VTIDY_RULES_BYTEFUNCTIONS_H

#include "program/Flow.h"

namespace vtidy {

struct ByteAccess {
  enum class Kind : uint8_t { None, Reads, Moves, Writes };

  Kind What = Kind::None;
  /// How many bytes, where the arguments tell.
  std::optional<uint64_t> Size;
};

/// Without `std::`, `__builtin_` and the marks of a fortified function.
llvm::StringRef plainName(llvm::StringRef Function);

/// What the call does with the object; unset for a function that is not listed.
/// `Extra` functions write through their first argument.
std::optional<ByteAccess> accessOf(const Arrival &Call,
                                   llvm::ArrayRef<std::string> Extra);

} // namespace vtidy

#endif

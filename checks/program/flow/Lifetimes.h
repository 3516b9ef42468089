// Tells storage that holds an object from storage that does not, along the
// paths through one function. In
//
//   if (Last) { P->~Slot(); wipe(P); return; }
//   wipe(P);
//
// the first `wipe` gets empty storage, and the second a live object.

#ifndef VTIDY_PROGRAM_FLOW_LIFETIMES_H
#define VTIDY_PROGRAM_FLOW_LIFETIMES_H

#include "program/Bodies.h"

namespace vtidy {

/// A call that returns fresh storage.
struct Allocation {
  /// The result of that call.
  ir::Value Block;
  llvm::StringRef Function;
  Location Loc;
  /// It is `malloc` or `calloc`, or a function that only returns what they do.
  bool FromMalloc;
};

class Lifetimes {
public:
  Lifetimes(const Bodies &Code, const Function &F, unsigned Depth = 0)
      : Code(Code), F(F), Depth(Depth) {}

  /// Whether, at the instruction `At`, the storage that `V` points to may have
  /// lost its object already, or may get its first one later.
  bool mayBeEmpty(ir::Value V, size_t At) const;

  /// The allocation that `V` points into, if this function made it.
  std::optional<Allocation> allocationOf(ir::Value V) const;
  /// The value that `V` is made from by casts, offsets and copies.
  ir::Value sourceOf(ir::Value V) const { return identify(V).Source; }

private:
  struct Identity {
    ir::Value Source = ir::Value::None;
    /// Equal for two values that may be the same storage.
    Id Key = Id::None;
    /// Which element of an array it is, if that is known.
    std::optional<int64_t> Element = 0;

    bool mayBe(const Identity &Other) const {
      return Key == Other.Key &&
             (!Element || !Other.Element || Element == Other.Element);
    }
  };
  enum class Event : uint8_t { None, Begins, Ends };

  Identity identify(ir::Value V) const;
  Id keyOfCell(ir::Value Cell) const;
  Event eventAt(size_t Index, const Identity &Storage) const;
  Event lastEventOn(uint32_t Position) const;
  Event lastEventOn(const Identity &Storage) const;
  std::optional<Allocation> asAllocation(ir::Value V) const;
  bool returnsOnlyMalloc() const;

  const Bodies &Code;
  const Function &F;
  /// How many calls down from the function that was asked about it is.
  unsigned Depth;
};

} // namespace vtidy

#endif

// Translates what a caller knows into the callee's terms, and back. The callee
// gets only what it can reach and use, under names that do not depend on the
// caller, so that many calls lead to the same EntryState.

#ifndef VTIDY_PROGRAM_FLOW_HANDOVER_H
#define VTIDY_PROGRAM_FLOW_HANDOVER_H

#include "program/flow/Memory.h"
#include "llvm/ADT/DenseSet.h"

namespace vtidy {

/// What is known when a function is entered.
struct EntryState {
  std::vector<Known> Arguments;
  Memory Cells;
  /// What is followed is an object's bytes, and not the object.
  bool FollowsBytes = false;
  /// The function runs on a thread that a caller started.
  bool OnOtherThread = false;
  /// A caller other than a constructor or destructor has tested something.
  bool Conditional = false;

  /// The same, with nothing that could rule a branch out.
  EntryState withoutNumbers() const;
  auto operator<=>(const EntryState &) const = default;
};

/// What is known when a function returns.
struct ExitState {
  Known Result;
  Memory Cells;
};

class Handover {
public:
  /// `MayName` tells whether the callee can use a member.
  Handover(PathTable &Paths, llvm::ArrayRef<Known> Arguments,
           const Memory &Before, llvm::function_ref<bool(Id)> MayName);

  /// Whether the followed object can be reached from the arguments.
  bool reachesFollowed() const { return Reaches; }
  /// How far into the followed bytes the callee's pointer is.
  std::optional<int64_t> offset() const { return Offset.value_or(0); }

  /// Applies the callee's effects to the caller's memory, and returns its
  /// result. `Index` is that of the call.
  Known takeBack(const ExitState &Exit, size_t Index, Memory &Cells);

  EntryState Entry;

private:
  void findHolders(const Memory &Before);
  Known rename(Known Value, Path Suggested);
  Path renameBack(Path P, size_t Index, const Memory &Before);

  PathTable &Paths;
  /// The paths from which the followed object can be reached.
  llvm::SmallDenseSet<Path, 8> Holders;
  /// The callee's name for each object that it gets, in the order of finding.
  llvm::SmallVector<std::pair<Path, Path>, 4> Renamed;
  llvm::SmallVector<Path, 8> Passed;
  std::optional<std::optional<int64_t>> Offset;
  bool Reaches = false;
};

/// Drops what a function leaves in objects that its caller cannot reach.
void dropUnreachable(const PathTable &Paths, ExitState &Exit);

} // namespace vtidy

#endif

// What the object flow knows at one point of one function.
//
// Memory is named by paths. A path starts at a root, such as the followed
// object or an argument, and goes on through members and pointers. After
//
//   Impl = new Private; Impl->Owner = this; Ready = false;
//
// the memory has three entries:
//
//   followed.Impl  points to  fresh#1
//   fresh#1.Owner  points to  followed
//   followed.Ready is         0

#ifndef VTIDY_PROGRAM_FLOW_MEMORY_H
#define VTIDY_PROGRAM_FLOW_MEMORY_H

#include "facts/IR.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace vtidy {

enum class Path : uint32_t { None, Followed };

/// Gives each path a number. Any answer about `Path::None` is `Path::None`.
class PathTable {
public:
  PathTable() : Entries(2) {}

  /// What the argument at a position points to.
  Path argument(size_t Position) {
    return intern(Path::None, Id(Position * 2));
  }
  /// An object that the instruction at an index makes or gets. `Detail` tells
  /// apart several of them.
  Path fresh(size_t Index, Path Detail = Path::None) {
    return intern(Path::None, Id((uint64_t(Detail) << 32 | Index) * 2 + 1));
  }
  Path member(Path Of, Id Member) { return step(Of, Member); }
  /// What a cell pointed to before anything was stored in it.
  Path target(Path Cell) { return step(Cell, TargetStep); }
  /// The cell for an argument that a closure holds.
  Path bound(Path Closure, size_t Position) {
    return step(Closure, Id(uint64_t(TargetStep) + 1 + Position));
  }
  /// The same last step as `Like` has, from another parent.
  Path beside(Path Parent, Path Like) { return step(Parent, entry(Like).Step); }

  Path parentOf(Path P) const { return entry(P).Parent; }
  Path rootOf(Path P) const;
  bool isFresh(Path P) const;
  bool isTarget(Path P) const {
    return parentOf(P) != Path::None && entry(P).Step == TargetStep;
  }
  /// The member that the path ends in, if it does.
  Id memberOf(Path P) const;
  /// Whether `P` is `Outer`, or leads through it.
  bool isWithin(Path P, Path Outer) const;
  /// `P`, which lies within `From`, with that part replaced by `To`.
  Path rebase(Path P, Path From, Path To);

private:
  struct Entry {
    Path Parent = Path::None;
    Id Step = Id::None;
    unsigned Length = 0;
  };
  static constexpr Id TargetStep = Id(1);

  const Entry &entry(Path P) const { return Entries[size_t(P)]; }
  Path step(Path From, Id Step);
  Path intern(Path Parent, Id Step);

  std::vector<Entry> Entries;
  llvm::DenseMap<std::pair<Path, Id>, Path> Numbers;
};

/// What is known of a value. With nothing set, that is nothing.
struct Known {
  std::optional<int64_t> Number;
  /// What it points to. For a closure, where its arguments are.
  Path To = Path::None;
  const ir::Closure *Callable = nullptr;
  bool NonNull = false;
  /// On another path through the function it points elsewhere.
  bool Ambiguous = false;
  /// It was cast to a class that the object need not have.
  bool Downcast = false;
  /// How far into the followed bytes it points.
  std::optional<int64_t> Offset = 0;

  /// Whether it can decide a branch, or a call's target.
  bool isDecisive() const { return Number || NonNull || Callable; }
  bool isNothing() const { return !isDecisive() && To == Path::None; }
  auto operator<=>(const Known &) const = default;
};

inline Known pointerTo(Path To, bool NonNull = false) {
  return {.To = To, .NonNull = NonNull};
}

/// What holds where two paths through a function meet. A number must be the
/// same on both, but a pointer is followed if it is there on either.
Known join(const Known &A, const Known &B);

/// The cells whose content is known.
using Memory = std::map<Path, Known>;

/// Returns whether `Into` changed.
bool joinInto(std::optional<Memory> &Into, const Memory &Other);

} // namespace vtidy

#endif

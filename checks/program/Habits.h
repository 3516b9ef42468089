// A mistake is seldom made twice in the same way. So what a project does again
// and again with one base, method or field is taken as meant, and gets remarks
// in place of warnings.

#ifndef VTIDY_PROGRAM_HABITS_H
#define VTIDY_PROGRAM_HABITS_H

#include "facts/Basics.h"
#include "llvm/ADT/DenseSet.h"

namespace vtidy {

constexpr bool isHabit(size_t Times) { return Times > 4; }

/// Of a map from ids to sets, the ids whose sets show a habit.
template <class Map> llvm::DenseSet<Id> findHabits(const Map &Repeats) {
  llvm::DenseSet<Id> Found;
  for (const auto &[Key, Times] : Repeats)
    if (isHabit(Times.size()))
      Found.insert(Key);
  return Found;
}

} // namespace vtidy

#endif

// Brings a unit up to date without a parse, if all that changed in its files is
// comments and blank lines. See collect/CodeLines.h.
#ifndef VTIDY_SCAN_MOVEDFACTS_H
#define VTIDY_SCAN_MOVEDFACTS_H

#include "facts/Moves.h"
#include "scan/FactStore.h"

namespace vtidy {

class MovedFacts {
public:
  /// `View` has the texts as they are now.
  MovedFacts(FactStore &Known, FileCache &View) : Known(Known), View(View) {}

  /// The unit as a parse would give it now; unset where that is not certain.
  std::optional<Unit> update(const Unit &Old);

private:
  /// The input that takes the place of one that no longer holds.
  std::optional<uint32_t> follow(uint32_t Position);
  /// `Changed` are the files that have moved since the set was collected.
  std::optional<uint32_t> moveSet(uint32_t Position, const MovesByFile &Changed,
                                  const llvm::DenseMap<Id, Id> &Contents);

  FactStore &Known;
  FileCache &View;
  /// These two by the position of an input.
  llvm::DenseMap<uint32_t, std::optional<uint32_t>> Successors;
  llvm::DenseMap<uint32_t, std::vector<Move>> Moves;
  /// By a hash of the inputs that changed, and the position of the set.
  llvm::DenseMap<std::pair<Id, uint32_t>, std::optional<uint32_t>> Sets;
};

} // namespace vtidy

#endif

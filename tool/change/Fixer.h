// Chooses fixes in rounds, until judging the fixed text brings no more. One fix
// can enable or forbid another, so each round starts from fresh facts.

#ifndef VTIDY_CHANGE_FIXER_H
#define VTIDY_CHANGE_FIXER_H

#include "change/Verifier.h"
#include "session/Selection.h"

namespace vtidy {

class Fixer {
public:
  explicit Fixer(Session &S)
      : State(S.State), S(S), Originals(S.Tree.Root, NoEdits), Check(S) {}

  /// Writes nothing. Returns the findings that are left. A further call starts
  /// again from the old text, without the fixes that have been dropped.
  llvm::Expected<Selection> run();

  /// Gives up a fix for good, and says so.
  void drop(const Finding &F, llvm::StringRef Reason, llvm::StringRef Detail);

  /// Fails if anything that was analysed has changed on disk.
  llvm::Error checkInputs();

  /// The round that chose the fix at a position in `Chosen.Fixed`.
  unsigned roundOf(size_t Position) const {
    return llvm::upper_bound(RoundEnds, Position) - RoundEnds.begin();
  }

  /// Names a fix, whichever run chose it: by its check and its first edit.
  using Key = std::pair<std::string, Edit>;
  static Key keyOf(const Finding &F) {
    return {F.Check, F.Repair.Edits.front()};
  }

  Plan Chosen;
  /// The project as it would be with `Chosen` applied.
  Snapshot State;
  EditedTexts Edited;
  /// How many fixes were given up, by reason.
  std::map<std::string, size_t> Dropped;

private:
  llvm::Expected<std::vector<Finding>> choose(Selection &R);
  llvm::Error settle(std::vector<Finding> Fixes);
  Plan with(llvm::ArrayRef<Finding> Fixes);
  llvm::Expected<Selection> finish(Selection Left);

  Session &S;
  const EditedTexts NoEdits;
  Sources Originals;
  Verifier Check;
  /// The fixes that must not be tried again.
  std::set<Key> Refused;
  /// How many fixes had been chosen after each round.
  std::vector<size_t> RoundEnds;
};

} // namespace vtidy

#endif

// Chooses fixes in rounds, until judging the fixed text brings no more. One fix
// can enable or forbid another, so each round starts from fresh facts.

#ifndef VTIDY_CHANGE_FIXER_H
#define VTIDY_CHANGE_FIXER_H

#include "change/Verifier.h"
#include "session/Selection.h"

namespace vtidy {

llvm::Error changedMeanwhile(llvm::StringRef Path);

class Fixer {
public:
  explicit Fixer(Session &S)
      : State(S.State), S(S), Originals(S.Tree.Root, NoEdits), Check(S) {}

  /// Writes nothing. Returns the findings that are left.
  llvm::Expected<Selection> run();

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
  void drop(const Finding &F, llvm::StringRef Reason, llvm::StringRef Detail);

  Session &S;
  const EditedTexts NoEdits;
  Sources Originals;
  Verifier Check;
  /// The first edit of each fix that must not be tried again.
  std::set<std::pair<std::string, Edit>> Refused;
};

} // namespace vtidy

#endif

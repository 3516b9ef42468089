// This folder takes fixes from findings to files. The Fixer chooses them in
// rounds, because one fix can enable or forbid another. Each round adds fixes
// to a Plan, has the Verifier parse the edited text in memory, and runs the
// rules on the new facts. When a round brings no more, the plan is laid out as
// the project formats its code, and a Journal writes it.
//
// For example, if making one class final breaks a static_assert in another
// file, the Verifier finds that fix by bisection. It is dropped, and the next
// round goes on with the others.

#ifndef VTIDY_CHANGE_FIXER_H
#define VTIDY_CHANGE_FIXER_H

#include "change/Verifier.h"
#include "session/Selection.h"

namespace vtidy {

class Fixer {
public:
  /// Gives the findings, with their fixes, in one state of the project.
  using Proposer = std::function<llvm::Expected<Selection>(
      std::unique_ptr<Program>, const EditedFiles &)>;

  Fixer(const Workspace &W, const Options &Given,
        const ScannedProject &Original, Proposer Propose)
      : State(Original.State), W(W), Given(Given), Original(Original),
        Propose(std::move(Propose)), Scan(scannerFor(W, *Original.Known)),
        Originals(W.Tree.Root), Check(Scan, Original) {}

  /// Writes nothing. Returns the findings that are left. A further call starts
  /// again from the old text, without the fixes that have been dropped.
  llvm::Expected<Selection> run();

  /// The findings in the project as it would be with `Chosen` applied.
  llvm::Expected<Selection> select(bool ClosedWorld = false) const;

  /// Gives up a fix for good, and says so.
  void drop(const Finding &F, llvm::StringRef Reason, llvm::StringRef Detail);

  /// Fails if anything that was analysed has changed on disk.
  llvm::Error checkInputs();

  /// Once the plan is written, saves the facts that verification has left, so
  /// that the next run need not parse those units again.
  void updateIndex() const;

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
  EditedFiles Edited;
  /// If set, it is told of each fix that is given up, in place of the user.
  std::function<void(const Finding &, const std::string &Why)> OnDrop;
  /// How many fixes were given up, by reason.
  std::map<std::string, size_t> Dropped;

private:
  llvm::Expected<std::vector<Finding>> choose(Selection &R);
  llvm::Error settle(std::vector<Finding> Fixes);
  Plan with(llvm::ArrayRef<Finding> Fixes);
  llvm::Expected<Selection> finish(Selection Left);

  const Workspace &W;
  const Options &Given;
  const ScannedProject &Original;
  Proposer Propose;
  Scanner Scan;
  Sources Originals;
  Verifier Check;
  /// The fixes that must not be tried again.
  std::set<Key> Refused;
  /// How many fixes had been chosen after each round.
  std::vector<size_t> RoundEnds;
};

} // namespace vtidy

#endif

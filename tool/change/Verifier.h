// Parses the affected units with edits in memory, and finds the fixes that
// bring a new error or warning, or that change what a method overrides.

#ifndef VTIDY_CHANGE_VERIFIER_H
#define VTIDY_CHANGE_VERIFIER_H

#include "change/Plan.h"
#include "session/Scan.h"
#include "session/Sources.h"

namespace vtidy {

llvm::DenseSet<Id> filesEditedBy(llvm::ArrayRef<Finding> Fixes);

class Verifier {
public:
  Verifier(Scanner &Scan, const ScannedProject &Original)
      : Scan(Scan), Original(Original) {}

  /// From a position in the scan's units to a new diagnostic there.
  using Reasons = std::map<size_t, std::string>;
  /// Parses the units that read a file in `Changed`, and puts their facts into
  /// `State`.
  llvm::Expected<Reasons>
  verify(const Plan &P, const llvm::DenseSet<Id> &Changed, Snapshot &State);

  /// From a position in the fixes to the diagnostic that it causes.
  using Blame = std::map<size_t, std::string>;
  /// Bisects `Fixes`, which `Unit` objects to when they are added to `Sound`.
  llvm::Expected<Blame> blame(size_t Unit, const Plan &Sound,
                              llvm::ArrayRef<Finding> Fixes,
                              Sources &Originals);

private:
  llvm::Expected<Reasons> parse(const Plan &P, llvm::ArrayRef<size_t> Units,
                                Snapshot *State);
  /// `Why` is for --verbose.
  std::vector<Command> commandsOf(llvm::ArrayRef<size_t> Units,
                                  llvm::StringRef Why) const;
  llvm::Error compareOverrides(const Plan &P,
                               const std::map<size_t, Unit> &Parsed,
                               Reasons &Found);
  llvm::Error learnOldWarnings(llvm::ArrayRef<size_t> Units);

  Scanner &Scan;
  const ScannedProject &Original;
  /// Sorted; only for the units that have warnings after an edit.
  std::map<size_t, std::vector<std::string>> OldWarnings;
};

} // namespace vtidy

#endif

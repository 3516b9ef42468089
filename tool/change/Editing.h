// What the commands that edit sources have in common: the checks before the
// scan, `--verify-with`, and the write.

#ifndef VTIDY_CHANGE_EDITING_H
#define VTIDY_CHANGE_EDITING_H

#include "change/CommandVerifier.h"

namespace vtidy {

class Editing {
public:
  /// From here on, an interrupt says that no file was written.
  Editing(const Workspace &W, const Options &Given);

  bool isDryRun() const { return Given.Diff || !Given.ExportFixes.empty(); }

  /// Fails unless the project may be edited, builds, and parses.
  llvm::Expected<ScannedProject> scan();

  /// What a file that cannot be written does.
  enum class Unwritable : uint8_t { SkipsItsFixes, StopsAll };
  /// `Choose` runs the Fixer, and gives what is left. It is called again
  /// whenever the user's command has made a fix drop out. Returns whether every
  /// file was written; those that were not leave the plan.
  llvm::Expected<bool> chooseAndWrite(
      Fixer &Rounds, Unwritable Policy,
      llvm::function_ref<llvm::Expected<const Selection *>()> Choose);

private:
  const Workspace &W;
  const Options &Given;
  CommandVerifier Build;
};

} // namespace vtidy

#endif

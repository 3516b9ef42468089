// `--verify-with`: writes fixes, runs the user's own build and tests on them,
// and finds a fix at fault when those fail.

#ifndef VTIDY_CHANGE_COMMANDVERIFIER_H
#define VTIDY_CHANGE_COMMANDVERIFIER_H

#include "build/Subprocess.h"
#include "change/FailureLog.h"
#include "change/Fixer.h"
#include "change/Interrupts.h"
#include "change/Journal.h"
#include "llvm/Support/Chrono.h"

namespace vtidy {

class CommandVerifier {
public:
  CommandVerifier(std::string Script, std::string Root)
      : Script(std::move(Script)), Root(std::move(Root)) {}

  /// Fails unless the command passes on the sources as they are. This comes
  /// before the scan, which then sees whatever the build generates.
  llvm::Error checkOriginal();

  /// Returns true if the chosen fixes pass, and are now written for good.
  /// Otherwise the files are the old ones, and a fix has been dropped. The
  /// caller then chooses afresh, since later fixes may rest on that one.
  llvm::Expected<bool> tryToKeep(Fixer &Rounds, const Files &Known);

  /// Whether fixes were dropped because their file could not be written.
  bool metUnwritableFile() const { return Unwritable; }

private:
  /// While it exists, the files may hold fixes that have not passed.
  struct Trial {
    explicit Trial(llvm::StringRef Root) : Changes(Root) {}

    /// This comes first, so that the files are restored before a signal acts.
    HeldInterrupts Interrupts;
    Journal Changes;
    /// The other files of the project, with the hashes of what was analysed.
    std::map<std::string, Id> Watched;
  };

  llvm::Expected<ProcessResult> run(const llvm::Twine &With,
                                    const HeldInterrupts &Interrupts);
  void noteProducts(const Files &Known);
  void watch(Trial &T, const Plan &Chosen, const Files &Known) const;
  llvm::Error checkUnedited(const Trial &T) const;
  llvm::Expected<bool> passes(Trial &T, const Plan &Written, size_t OutOf);
  llvm::Error dropCulprit(Trial &T, Fixer &Rounds);

  /// The user's command, which a shell runs.
  std::string Script;
  std::string Root;
  unsigned Runs = 0;
  size_t Culprits = 0;
  bool HasWritten = false;
  bool Unwritable = false;
  llvm::sys::TimePoint<> Started;
  /// The files that the command itself writes.
  llvm::DenseSet<Id> Products;
  std::string OriginalOutput;
  ProcessResult LastFailure{};
  /// The hashes of the states that passed, none of which is tested twice.
  std::set<Id> Passed;
  /// The fixes in the last of those.
  std::set<Fixer::Key> Cleared;
};

} // namespace vtidy

#endif

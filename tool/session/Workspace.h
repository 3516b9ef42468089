// The first stage reads the compile databases and the settings. It parses no
// source.

#ifndef VTIDY_SESSION_WORKSPACE_H
#define VTIDY_SESSION_WORKSPACE_H

#include "config/Config.h"
#include "scan/Parse.h"
#include "scan/Workers.h"
#include <set>

namespace vtidy {

/// What a run is about, and how its units are to be parsed.
struct Workspace {
  Project Tree;
  /// It reads the settings of a folder when they are first asked for.
  std::unique_ptr<Config> Configuration;
  /// The project's commands that bear on this run.
  std::vector<Command> Commands;
  /// The stored paths of the files and folders that the user named.
  std::set<std::string, std::less<>> Named;
  WorkerPool Pool;
  ParseOptions How;
  bool UsesIndex = false;
  /// Any unit that does not parse makes the run fail.
  bool Strict = false;
  /// The reason for each parse goes to standard error.
  bool Verbose = false;

  /// The empty path gives the project-wide settings.
  const Settings &settingsOf(llvm::StringRef StoredPath) const;
  /// Whether a file is one of the named paths, or lies in one.
  bool isNamed(llvm::StringRef StoredPath) const;
  /// The absolute path of the baseline, or "".
  std::string baselinePath() const;
  /// The first fault in the `.clang-tidy` files that have been read so far.
  llvm::Error checkConfiguration() const;
};

/// `Paths` are the files and folders that the user named. `Level` is raised to
/// what the enabled checks need. `Given` must outlive the result.
llvm::Expected<Workspace> openWorkspace(const Options &Given,
                                        llvm::ArrayRef<std::string> Paths,
                                        Detail Level = Detail::Checks);

} // namespace vtidy

#endif

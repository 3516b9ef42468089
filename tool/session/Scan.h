// The second stage gets the facts of every unit: from the index where that
// still holds, and else by parsing. It leaves the index up to date.

#ifndef VTIDY_SESSION_SCAN_H
#define VTIDY_SESSION_SCAN_H

#include "scan/Scanner.h"
#include "session/Coverage.h"
#include "session/Workspace.h"

namespace vtidy {

struct ScannedProject {
  /// It owns the facts of `State`, and of any other state of the project.
  std::shared_ptr<FactStore> Known;
  /// The command of each of `State.Units`. A named file that no database lists
  /// has a borrowed one.
  std::vector<Command> Commands;
  Snapshot State;
  /// The project's layout, completed with the build graph and the checkout.
  Build Layout;
  Checkout Around;
  Coverage Covered;
  /// The head of the index that was loaded; empty if there was no usable one.
  Index Loaded;

  /// Whether the index lacks some of this.
  bool hasNews() const;
};

struct ScanRequest {
  /// Results to use besides the index's, such as those of shards.
  std::unique_ptr<FactStore> Known;
  enum class Saving : uint8_t {
    IfStale,
    /// Even if nothing changed, and the scan fails if it cannot be.
    Always,
    /// The caller runs the rules anyway, and saves the index with their result.
    ByCaller,
  };
  Saving Saves = Saving::IfStale;
};

llvm::Expected<ScannedProject> scanProject(const Workspace &W,
                                           ScanRequest Request = {});

/// A scanner that parses as the workspace says, and adds to `Known`.
Scanner scannerFor(const Workspace &W, FactStore &Known);

} // namespace vtidy

#endif

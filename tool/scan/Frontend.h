// Runs Clang's front end on a command.

#ifndef VTIDY_SCAN_FRONTEND_H
#define VTIDY_SCAN_FRONTEND_H

#include "build/Command.h"
#include "scan/FileCache.h"
#include "clang/Frontend/FrontendAction.h"

namespace vtidy {

struct ParseDiagnostics {
  /// The first error, with its place; empty for none.
  std::string Error;
  /// The line of the main file whose `#include` leads to that error.
  unsigned MainLine = 0;
  /// Each as `path: text [-Wflag]`: without a line, which an edit may move.
  std::vector<std::string> Warnings;
};

struct FrontendRun {
  std::unique_ptr<clang::FrontendAction> Action;
  /// Turns on -Wall, -Wextra and the command's own warnings.
  bool Warn = false;
  std::function<void(clang::CompilerInvocation &)> Adjust;
};

/// `Files` are the real file system, or something laid over it.
ParseDiagnostics runFrontend(const Command &C, llvm::StringRef Root,
                             llvm::vfs::FileSystem &Files, FrontendRun Run);

/// Runs an action that writes one file, such as a precompiled header, and gives
/// that file's bytes; none if it fails. `Run` is given the file's path.
std::string captureOutput(llvm::function_ref<bool(llvm::StringRef Path)> Run);

} // namespace vtidy

#endif

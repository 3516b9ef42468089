// Runs other programs. Their output comes through a pipe, so a full disk does
// not get in the way.

#ifndef VTIDY_BUILD_SUBPROCESS_H
#define VTIDY_BUILD_SUBPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace vtidy {

struct ProcessResult {
  /// As a shell gives it: the exit status, or 128 plus the fatal signal.
  int Status;
  std::string Output;
};

/// Runs a program that is looked up in PATH, and returns its standard output.
/// Its standard error is discarded. It is an error only if it cannot start.
llvm::Expected<ProcessResult>
capture(llvm::ArrayRef<llvm::StringRef> Arguments);

/// What a git command prints in the folder. It is an error if it fails.
llvm::Expected<std::string> askGit(llvm::StringRef Folder,
                                   llvm::ArrayRef<llvm::StringRef> Question);

/// Runs a shell command, and returns the last megabytes of both of
/// its outputs. `ShouldStop` is asked several times a second. The command and
/// its children are ended when that returns true, or when vtidy is killed.
llvm::Expected<ProcessResult> runShell(llvm::StringRef Command,
                                       llvm::function_ref<bool()> ShouldStop);

} // namespace vtidy

#endif

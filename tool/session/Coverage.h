// How much of the project a scan could read. Reports print it, and it can turn
// the exit status into 2.

#ifndef VTIDY_SESSION_COVERAGE_H
#define VTIDY_SESSION_COVERAGE_H

#include "Options.h"

namespace vtidy {

struct Snapshot;

/// A unit, or an uncompiled file, that gave no facts.
struct UnparsedFile {
  std::string File;
  std::string Failure;
};

struct Coverage {
  size_t Units = 0;
  /// How many of the units were parsed, and not taken from the index.
  size_t Parsed = 0;
  /// How many of those used a shared preamble.
  size_t Shared = 0;
  std::vector<UnparsedFile> Unparsed;
  /// So much is missing that vtidy could not do its job.
  bool Failed = false;

  Status conclude(Status Result) const {
    return Failed ? Status::Failed : Result;
  }
};

/// Lists each file once, however many commands it has.
std::vector<UnparsedFile> findUnparsed(const Snapshot &State);
void warnOfUnparsed(llvm::ArrayRef<UnparsedFile> Unparsed);

} // namespace vtidy

#endif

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
  /// So much is missing that to find nothing says little.
  bool Sparse = false;

  Status conclude(Status Result) const {
    return Failed ? Status::Failed : Result;
  }
  /// The same for a report of findings, which must not look clean by default.
  Status concludeReport(Status Result) const {
    return Sparse && Result == Status::Clean ? Status::Failed
                                             : conclude(Result);
  }
};

/// Lists each file once, however many commands it has.
std::vector<UnparsedFile> findUnparsed(const Snapshot &State);
/// Groups them by cause, with the cure for each. It names only the first few of
/// a group, unless `All`.
void warnOfUnparsed(llvm::ArrayRef<UnparsedFile> Unparsed, bool All);

} // namespace vtidy

#endif

// Asks git how an earlier commit differs from the working tree. Nothing is
// checked out, and git's index stays as it is.
#ifndef VTIDY_BUILD_REVISION_H
#define VTIDY_BUILD_REVISION_H

#include "scan/FileCache.h"

namespace vtidy {

/// Paths are stored ones.
struct Revision {
  /// The old texts. A renamed file answers to both of its names, since today's
  /// flags may lead only to the new one.
  EditedFiles Files;
  /// The files that git does not track. The build may have generated them, so
  /// they can still be included, but they are no part of the commit.
  std::set<std::string> Untracked;
};

llvm::Expected<Revision> readRevision(llvm::StringRef Root,
                                      llvm::StringRef Name);

} // namespace vtidy

#endif

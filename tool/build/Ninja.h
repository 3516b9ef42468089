// Reads a `build.ninja` for the commands that link. It does not run Ninja,
// which may regenerate the build.

#ifndef VTIDY_BUILD_NINJA_H
#define VTIDY_BUILD_NINJA_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace vtidy {

struct NinjaBuild {
  /// The shell command of each step that takes objects or libraries.
  std::vector<std::string> LinkCommands;
  /// The C++ files that the build writes.
  std::vector<std::string> Generated;
};

/// `Read` gives the text of `build.ninja`, and of the files that it includes.
/// `Others` are the top files of a build's other configurations.
NinjaBuild readNinja(llvm::function_ref<std::string(llvm::StringRef)> Read,
                     llvm::ArrayRef<std::string> Others = {});

} // namespace vtidy

#endif

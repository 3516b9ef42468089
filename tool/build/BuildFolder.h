// What a build folder says about the project.

#ifndef VTIDY_BUILD_BUILDFOLDER_H
#define VTIDY_BUILD_BUILDFOLDER_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace vtidy {

/// Whether CMake or Meson made the folder, for a source tree elsewhere.
bool isBuildFolder(llvm::StringRef Folder);

/// The real path of that source tree; "" for any other folder.
std::string sourceTreeOf(llvm::StringRef Folder);

struct InstallScript {
  /// The files and folders that it installs.
  std::vector<std::string> Installed;
  /// The scripts that it includes.
  std::vector<std::string> Scripts;
};

/// Reads a `cmake_install.cmake`.
InstallScript parseInstallScript(llvm::StringRef Text);

/// The real paths of the headers and folders that the build installs.
std::vector<std::string> findInstalled(llvm::StringRef Folder);

} // namespace vtidy

#endif

// What a build folder says about the project.

#ifndef VTIDY_BUILD_BUILDFOLDER_H
#define VTIDY_BUILD_BUILDFOLDER_H

#include "build/LinkCommand.h"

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

struct BuildSteps {
  std::vector<LinkCommand> Links;
  /// The real paths of the C++ files that it generates.
  std::vector<std::string> Generated;
};

/// From `build.ninja`, or from the `link.txt` files of CMake's Makefiles.
BuildSteps readSteps(llvm::StringRef Folder);

} // namespace vtidy

#endif

// This folder finds out what is to be analysed, and parses no C++. It reads the
// compile databases for the commands, the build folders for what is linked and
// installed, and git for the files that no command names. For example, the
// entry
//
//   ccache g++ -Iinclude -O2 -o a.o -c src/a.cpp
//
// becomes a Command for src/a.cpp that has lost its launcher and its output.
// The commands of all databases, with the root that they share, are a Project.

#ifndef VTIDY_BUILD_PROJECT_H
#define VTIDY_BUILD_PROJECT_H

#include "build/Checkout.h"
#include "build/Command.h"
#include "build/LinkCommand.h"
#include "facts/Facts.h"
#include "llvm/Support/Error.h"

namespace vtidy {

struct ProjectRequest {
  /// Build folders or databases; none to look for one.
  std::vector<std::string> Builds;
  /// If set, there is no database: `Files` are compiled with these flags.
  std::optional<std::vector<std::string>> Flags;
  std::vector<std::string> Files;
  std::string Root;
  std::vector<std::string> QueryDrivers;
  /// Changes a command as written, before it is reduced.
  std::function<void(Command &)> Adjust;
};

struct Project {
  std::string Root;
  /// In stored form.
  std::vector<std::string> Databases;
  /// What the build folders say. A scan completes its own copy.
  Build Layout;
  /// C and C++; sorted, and each distinct command once.
  std::vector<Command> Commands;
  /// The commands whose file is gone or not yet generated.
  std::vector<Command> Missing;
  std::set<std::string> DroppedFlags;
  std::vector<LinkCommand> Links;
  /// If vtidy runs in another checkout than the project's, the top of that one.
  std::string OtherCheckout;
};

llvm::Expected<Project> openProject(const ProjectRequest &Request);

} // namespace vtidy

#endif

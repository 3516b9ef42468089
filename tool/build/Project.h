// What is to be analysed: the commands, and the tree that they belong to.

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
  Build Layout;
  /// C and C++; sorted, and each distinct command once.
  std::vector<Command> Commands;
  /// The files that have a command, but are gone or not yet generated.
  std::vector<std::string> Missing;
  std::set<std::string> DroppedFlags;
  std::vector<LinkCommand> Links;
  /// Set by a scan, along with the rest of `Layout`.
  Checkout Around;
  /// If vtidy runs in another checkout than the project's, the top of that one.
  std::string OtherCheckout;
};

llvm::Expected<Project> openProject(const ProjectRequest &Request);

} // namespace vtidy

#endif

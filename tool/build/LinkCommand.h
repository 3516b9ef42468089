// What a command of `ar`, or of a linker with Unix options, puts together.

#ifndef VTIDY_BUILD_LINKCOMMAND_H
#define VTIDY_BUILD_LINKCOMMAND_H

#include "facts/Build.h"

namespace vtidy {

/// Paths are absolute, with links resolved.
struct LinkCommand {
  struct Library {
    /// The places that the linker tries, in order.
    std::vector<std::string> Paths;
    /// See Target::Link.
    uint32_t Order = 0;
    /// All members are linked, as under `--whole-archive`.
    bool Whole = false;
  };

  std::string Output;
  Target::Kind What = Target::Kind::Executable;
  std::vector<std::string> Objects;
  std::vector<Library> Libraries;
  bool HasExportList = false;
};

/// `Script` is shell text that runs in `Folder`. Other commands are passed
/// over.
std::vector<LinkCommand> parseLinkCommands(llvm::StringRef Script,
                                           std::string Folder);

} // namespace vtidy

#endif

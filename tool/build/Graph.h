// Makes the build graph from the compile and link commands.

#ifndef VTIDY_BUILD_GRAPH_H
#define VTIDY_BUILD_GRAPH_H

#include "build/Command.h"
#include "build/LinkCommand.h"

namespace vtidy {

/// A unit that no link command takes gets the target that its object's folder
/// names. With no such folder, units with the same flags may be one program.
BuildGraph makeGraph(llvm::ArrayRef<Command> Units,
                     llvm::ArrayRef<LinkCommand> Links, llvm::StringRef Root);

} // namespace vtidy

#endif

// Reads compile databases.

#ifndef VTIDY_BUILD_DATABASE_H
#define VTIDY_BUILD_DATABASE_H

#include "build/Command.h"
#include "build/FindDatabase.h"

namespace vtidy {

/// The commands of a `compile_commands.json`, or those that a
/// `compile_flags.txt` gives to the sources around it. Launchers are dropped,
/// response files expanded, and the commands of nvcc translated.
llvm::Expected<std::vector<Command>> readDatabase(llvm::StringRef Path);

/// The command of the file that is most like `File`, made to fit it.
Command borrowCommand(llvm::StringRef File, llvm::ArrayRef<Command> Others);

} // namespace vtidy

#endif

// Finds and reads compile databases.

#ifndef VTIDY_BUILD_DATABASE_H
#define VTIDY_BUILD_DATABASE_H

#include "build/Command.h"
#include "llvm/Support/Error.h"

namespace vtidy {

/// An error that goes on to say how to make or name a database.
llvm::Error withAdvice(const llvm::Twine &Problem);

/// The real path of the database that `Given`, a file or folder, stands for.
/// With "" it looks in `.`, `build*/`, `out/` and their parents.
llvm::Expected<std::string> findDatabase(llvm::StringRef Given);

/// The commands as written, with response files expanded.
llvm::Expected<std::vector<Command>> readDatabase(llvm::StringRef Path);

/// The command of the file that is most like `File`, made to fit it.
Command borrowCommand(llvm::StringRef File, llvm::ArrayRef<Command> Others);

} // namespace vtidy

#endif

// Finds the target and the include folders of a compiler that Clang's driver
// does not know its way around.
#ifndef VTIDY_BUILD_TOOLCHAIN_H
#define VTIDY_BUILD_TOOLCHAIN_H

#include "build/Command.h"
#include "llvm/Support/Error.h"

namespace vtidy {

/// Asks each compiler that matches one of `Allowed`. No other program is run: a
/// compile database may come from anyone. Of a GCC for bare metal, the folders
/// around it tell enough.
llvm::Error addToolchainFlags(llvm::MutableArrayRef<Command> Commands,
                              llvm::ArrayRef<std::string> Allowed);

/// Whether a folder has a compiler's own headers, and not a C library's. They
/// are written for that compiler, so Clang takes only those that it lacks.
bool holdsCompilerHeaders(llvm::StringRef Folder);

} // namespace vtidy

#endif

// Asks a cross-compiler for its target and its own include folders.

#ifndef VTIDY_BUILD_QUERYDRIVER_H
#define VTIDY_BUILD_QUERYDRIVER_H

#include "build/Command.h"
#include "llvm/Support/Error.h"

namespace vtidy {

/// Adds the answers to the commands whose compiler matches one of `Allowed`.
/// No other program is run: a compile database may come from anyone.
llvm::Error queryDrivers(llvm::MutableArrayRef<Command> Commands,
                         llvm::ArrayRef<std::string> Allowed);

} // namespace vtidy

#endif

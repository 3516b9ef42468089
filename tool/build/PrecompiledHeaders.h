// A precompiled header suits only the compiler that made it, and may not be
// built yet. So a unit is given the source that it is made from.
#ifndef VTIDY_BUILD_PRECOMPILEDHEADERS_H
#define VTIDY_BUILD_PRECOMPILEDHEADERS_H

#include "build/Command.h"

namespace vtidy {

/// The commands must be reduced. The source is that of the command which writes
/// the precompiled header.
void usePrecompiledSources(llvm::MutableArrayRef<Command> Commands);

} // namespace vtidy

#endif

// Finds the compile database that clangd uses for a file.
#ifndef VTIDY_CLANGD_CLANGDSETTINGS_H
#define VTIDY_CLANGD_CLANGDSETTINGS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace vtidy {

/// The folder that the `.clangd` files around it, or the user's own
/// configuration, give as `CompilationDatabase`; "" if none does.
std::string findClangdDatabase(llvm::StringRef File);

} // namespace vtidy

#endif

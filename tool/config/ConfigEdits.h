// Adds vtidy to a project's configuration files. They are edited as text, so
// that comments, order and line endings stay.

#ifndef VTIDY_CONFIG_CONFIGEDITS_H
#define VTIDY_CONFIG_CONFIGEDITS_H

#include "llvm/Support/Error.h"

namespace vtidy {

/// Both return the text as it is if nothing is lacking.
llvm::Expected<std::string> addToClangTidy(llvm::StringRef Text);
/// `Database` is the folder of the compile database, or "" where clangd finds
/// it unaided.
std::string addToClangd(llvm::StringRef Text, llvm::StringRef Database);

} // namespace vtidy

#endif

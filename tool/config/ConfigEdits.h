// Adds vtidy to a project's configuration files. They are edited as text, so
// that comments, order and line endings stay.

#ifndef VTIDY_CONFIG_CONFIGEDITS_H
#define VTIDY_CONFIG_CONFIGEDITS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace vtidy {

// Each returns the text as it is if nothing is lacking.

/// Enables the default checks unless some are chosen, and appends `More`.
llvm::Expected<std::string> addChecks(llvm::StringRef Text,
                                      llvm::StringRef More = "");
/// Sets one of the `CheckOptions`.
llvm::Expected<std::string> setOption(llvm::StringRef Text, llvm::StringRef Key,
                                      llvm::StringRef Value);
/// Appends to `ExtraArgs`, unless it has these flags in a row.
llvm::Expected<std::string> addExtraArgs(llvm::StringRef Text,
                                         llvm::ArrayRef<std::string> Flags);

/// `Database` is the folder of the compile database, or "" where clangd finds
/// it unaided. `ClangTidy` is the text of `.clang-tidy`.
llvm::Expected<std::string> addToClangd(llvm::StringRef Text,
                                        llvm::StringRef Database,
                                        llvm::StringRef ClangTidy);

} // namespace vtidy

#endif

// The Language Server Protocol sends each JSON text behind a Content-Length.
#ifndef VTIDY_CLANGD_FRAMING_H
#define VTIDY_CLANGD_FRAMING_H

#include "llvm/ADT/StringRef.h"
#include <cstdio>
#include <optional>
#include <string>

namespace vtidy {

/// Unset at the end of the stream, or if that holds no further message.
std::optional<std::string> readMessage(std::FILE *From);
void writeMessage(llvm::StringRef Body, std::FILE *To);

} // namespace vtidy

#endif

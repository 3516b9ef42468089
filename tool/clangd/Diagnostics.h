// Adds to clangd's diagnostics what it cannot know of a finding: its severity,
// its page, and how to suppress it.
#ifndef VTIDY_CLANGD_DIAGNOSTICS_H
#define VTIDY_CLANGD_DIAGNOSTICS_H

#include "tidy/Overlay.h"
#include "llvm/Support/JSON.h"

namespace vtidy {

bool isOurs(const llvm::json::Value &Diagnostic);

/// `Pages` is the folder of the checks' pages.
void decorate(llvm::json::Object &Diagnostic, const CheckedFile &File,
              llvm::StringRef Pages);

/// The code action that adds a NOLINT comment. Unset if the finding lies in
/// another file, and is shown here only for its note.
std::optional<llvm::json::Object>
suppressHere(const llvm::json::Object &Diagnostic, const CheckedFile &File,
             llvm::StringRef Uri);

/// Whether a new check of the file may show something else, now that the index
/// has been replaced.
bool isOutdated(const CheckedFile &File);

} // namespace vtidy

#endif

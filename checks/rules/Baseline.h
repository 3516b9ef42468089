// The file of the findings that a project has decided to live with;
// docs/hooks-and-ci.md shows its format.
#ifndef VTIDY_RULES_BASELINE_H
#define VTIDY_RULES_BASELINE_H

#include "rules/KnownFindings.h"
#include "llvm/Support/Error.h"

namespace vtidy {

/// Entries of format version 1 have neither severity nor code.
using Baseline = std::vector<KnownFinding>;

llvm::Expected<Baseline> readBaseline(llvm::StringRef Path);
llvm::Error writeBaseline(llvm::StringRef Path, Baseline Entries);

} // namespace vtidy

#endif

// The findings that a project has decided to live with. They are counted by
// check and qualified name, so that moving code does not disturb them.

#ifndef VTIDY_CONFIG_BASELINE_H
#define VTIDY_CONFIG_BASELINE_H

#include "rules/Finding.h"
#include "llvm/Support/Error.h"
#include <map>

namespace vtidy {

/// From a check to a name to how many findings.
using Baseline = std::map<std::string, std::map<std::string, uint64_t>>;

/// The subject without template arguments, which vary with a template's users.
std::string stableName(const Finding &F);

llvm::Expected<Baseline> readBaseline(llvm::StringRef Path);
llvm::Error writeBaseline(llvm::StringRef Path,
                          llvm::ArrayRef<Finding> Findings);

/// Removes the findings that are listed, and returns the entries left over.
Baseline subtract(Baseline Known, std::vector<Finding> &Findings);

} // namespace vtidy

#endif

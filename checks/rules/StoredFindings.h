// The findings in an index, which are stored file by file.
#ifndef VTIDY_RULES_STOREDFINDINGS_H
#define VTIDY_RULES_STOREDFINDINGS_H

#include "facts/Index.h"
#include "rules/Finding.h"

namespace vtidy {

/// Appends to `Into`, which is to become Index::Findings.
void storeFindings(llvm::ArrayRef<Finding> Findings, FileFindings &Entry,
                   std::string &Into);

/// Unset if they are damaged.
std::optional<std::vector<Finding>> loadFindings(const Index &From,
                                                 const FileFindings &Entry);

} // namespace vtidy

#endif

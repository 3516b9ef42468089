// Checks the unit in hand, laid over the project's index where there is one.

#ifndef VTIDY_TIDY_OVERLAY_H
#define VTIDY_TIDY_OVERLAY_H

#include "collect/Collect.h"
#include "rules/Rules.h"
#include "tidy/ProjectIndex.h"

namespace vtidy {

struct UnitFindings {
  /// What stored paths are relative to.
  std::string Root;
  /// Only those in files that the unit read.
  std::vector<Finding> Findings;
  /// Null if the findings rest on this unit alone.
  std::shared_ptr<ProjectIndex> Basis;
};

llvm::Expected<UnitFindings> checkUnit(clang::ASTContext &AST,
                                       const SkippedRanges &Skipped,
                                       Settings Wanted);

/// An editor sets this once, to hear of each main file that is checked.
extern void (*OnMainFile)(llvm::StringRef RealPath);

} // namespace vtidy

#endif

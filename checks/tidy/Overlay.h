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
  /// The real path of the main file.
  std::string Main;
};

llvm::Expected<UnitFindings> checkUnit(clang::ASTContext &AST,
                                       const SkippedRanges &Skipped,
                                       Settings Wanted);

/// What a check of one main file came to.
struct CheckedFile {
  UnitFindings Found;
  Settings Wanted;
  std::string Text;
  /// A fix was not offered, since the index was stale.
  bool AwaitsIndex = false;
};

/// An editor sets this once. It is called before the findings are reported.
extern void (*OnChecked)(CheckedFile);

} // namespace vtidy

#endif

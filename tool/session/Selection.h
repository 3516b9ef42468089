// The findings that the user asked to see, in one state of the project.

#ifndef VTIDY_SESSION_SELECTION_H
#define VTIDY_SESSION_SELECTION_H

#include "config/Baseline.h"
#include "session/Session.h"
#include "session/Sources.h"

namespace vtidy {

struct Selection {
  std::unique_ptr<Program> Whole;
  std::unique_ptr<Sources> Texts;
  /// After NOLINT, the baseline, --min-severity and the named paths.
  std::vector<Finding> Findings;
  std::map<llvm::StringRef, unsigned> LeftOut;
  size_t Suppressed = 0;
  size_t Baselined = 0;
  Baseline Stale;
  /// The world is not closed, yet no header counts as public.
  bool AssumesNoUsers = false;
};

/// `Edited` must outlive the result.
llvm::Expected<Selection> selectFindings(Session &S, const Snapshot &State,
                                         const EditedTexts &Edited,
                                         bool ClosedWorld = false);

} // namespace vtidy

#endif

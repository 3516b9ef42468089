// The last stage runs the rules on a program, and keeps the findings that the
// user asked to see.

#ifndef VTIDY_SESSION_SELECTION_H
#define VTIDY_SESSION_SELECTION_H

#include "config/Baseline.h"
#include "rules/Rules.h"
#include "session/Sources.h"
#include "session/Workspace.h"

namespace vtidy {

struct Selection {
  std::unique_ptr<Program> Whole;
  std::unique_ptr<Sources> Texts;
  /// After NOLINT, the baseline, --min-severity and the named paths.
  std::vector<Finding> Findings;
  std::map<llvm::StringRef, unsigned> LeftOut;
  /// See Program::givenUpOn().
  std::vector<std::string> GivenUpOn;
  size_t Suppressed = 0;
  size_t Baselined = 0;
  Baseline Stale;
  /// The world is not closed, yet no header counts as public.
  bool AssumesNoUsers = false;
};

/// `Edited` holds the texts that the program's facts come from, where those
/// differ from the files. It must outlive the result.
llvm::Expected<Selection> selectFindings(const Workspace &W,
                                         const Options &Given,
                                         std::unique_ptr<Program> Whole,
                                         const EditedTexts &Edited);

} // namespace vtidy

#endif

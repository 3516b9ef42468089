// The last stage runs the rules on a program, and keeps the findings that the
// user asked to see.

#ifndef VTIDY_SESSION_SELECTION_H
#define VTIDY_SESSION_SELECTION_H

#include "rules/Baseline.h"
#include "rules/Rules.h"
#include "session/Sources.h"
#include "session/Workspace.h"

namespace vtidy {

struct Selection {
  /// Null if the findings are those of an earlier run.
  std::unique_ptr<Program> Whole;
  std::unique_ptr<Sources> Texts;
  /// What is left after each of the functions below.
  std::vector<Finding> Findings;
  std::map<std::string, unsigned, std::less<>> LeftOut;
  /// See Program::givenUpOn().
  std::vector<std::string> GivenUpOn;
  size_t Suppressed = 0;
  size_t Baselined = 0;
  Baseline Stale;
  /// How many findings the commit of `--since` has too.
  size_t Old = 0;
  /// The world is not closed, yet no header counts as public.
  bool AssumesNoUsers = false;
  /// See Files::unmatchedPublicGlob() and BuildGraph::Inferred.
  std::string UnmatchedGlob;
  bool GraphIsInferred = false;
};

/// All that the enabled checks find. `Edited` holds the texts that the
/// program's facts come from, where those differ from the files. It must
/// outlive the result.
llvm::Expected<Selection> runChecks(const Workspace &W,
                                    std::unique_ptr<Program> Whole,
                                    const EditedFiles &Edited);

/// Takes out those under NOLINT.
void removeSuppressed(Selection &R);

/// runChecks(), and then removeSuppressed().
llvm::Expected<Selection> findAll(const Workspace &W,
                                  std::unique_ptr<Program> Whole,
                                  const EditedFiles &Edited);

/// Whether a finding is severe enough, and lies in the named paths.
bool isWanted(const Workspace &W, const Options &Given, const Finding &F);

/// Keeps the wanted findings that are not in the baseline, or in `Earlier`.
llvm::Error narrow(const Workspace &W, const Options &Given,
                   const Baseline &Earlier, Selection &R);

/// findAll(), and then narrow().
llvm::Expected<Selection> selectFindings(const Workspace &W,
                                         const Options &Given,
                                         std::unique_ptr<Program> Whole,
                                         const EditedFiles &Edited);

/// Findings or Clean, as option FailOn says.
Status statusFor(const Workspace &W, llvm::ArrayRef<Finding> Findings);

} // namespace vtidy

#endif

// The findings of the last check are kept beside the index, with a hash of all
// that they rest on. While that holds, a check decodes no facts, runs no rule,
// and reads the findings of only the files that it is asked about.
#ifndef VTIDY_SESSION_RESULTS_H
#define VTIDY_SESSION_RESULTS_H

#include "session/Scan.h"
#include "session/Selection.h"

namespace vtidy {

struct ResultsRequest {
  bool ClosedWorld = false;
  /// The findings outside the named paths may be left out.
  bool OnlyNamed = false;
  /// Selection::Whole must be set.
  bool NeedsProgram = false;
  /// If the scan has news, it saves the index too.
  bool SavesIndex = false;
  /// With `ClosedWorld`: the scan's program, if the caller is done with it.
  std::unique_ptr<Program> Spent;
};

/// What findAll() gives for the scan's own state.
llvm::Expected<Selection> resultsOf(const Workspace &W,
                                    const ScannedProject &Scanned,
                                    ResultsRequest Asked = {});

} // namespace vtidy

#endif

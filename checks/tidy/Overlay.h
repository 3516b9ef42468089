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
  /// Set if the findings only stand in for those of the Buffer with this key.
  Id Awaits = Id::None;
};

/// All that the rules need of a unit, so that they can run without its AST.
struct Buffer {
  UnitFindings Result;
  Settings Wanted;
  std::vector<File> Seen;
  /// The text of each of those that the index does not have as it is.
  std::map<Id, std::string> Changed;
  std::string MainText;
  std::vector<Facts> Own;

  /// Equal for buffers over one index that have the same findings.
  Id key() const;
};

llvm::Expected<UnitFindings> checkBuffer(Buffer Given);

/// An editor sets this once, to run the rules on another thread. It may take
/// the buffer, and then returns the findings to show.
extern std::optional<UnitFindings> (*CheckLater)(Buffer &);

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

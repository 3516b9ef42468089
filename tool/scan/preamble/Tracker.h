// Follows a preprocessor from file to file. Include scans and name logs build
// on it.

#ifndef VTIDY_SCAN_PREAMBLE_TRACKER_H
#define VTIDY_SCAN_PREAMBLE_TRACKER_H

#include "scan/preamble/Order.h"
#include "clang/Lex/Preprocessor.h"

namespace vtidy {

Id identityOf(clang::OptionalFileEntryRef File);

class Tracker : public clang::PPCallbacks {
public:
  Tracker(clang::Preprocessor &PP, llvm::StringRef Root)
      : PP(PP), SM(PP.getSourceManager()), Root(Root) {}

  void LexedFileChanged(clang::FileID FID, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID,
                        clang::SourceLocation Loc) override;

protected:
  struct Reading {
    Id File = Id::None;
    bool Library = false;
    /// The file was read before, or is the compiler's own.
    bool Again = false;
    /// Where the outermost file that is read again was included.
    Position Origin;
  };

  const Reading &current() const { return Stack.back(); }
  /// A place in the current file. One that is read again has no places of its
  /// own, and counts as part of its `#include`.
  Position positionOf(clang::SourceLocation Loc) const;
  Time now(clang::SourceLocation Loc) const;
  Id textOf(const clang::MacroInfo *Macro);
  Timeline takeTimeline();
  const Header *findHeader(Id File) const;

  clang::Preprocessor &PP;
  const clang::SourceManager &SM;

private:
  llvm::StringRef Root;
  std::vector<Reading> Stack;
  std::map<Id, Header> Headers;
  std::vector<Position> Stretches;
  llvm::DenseMap<const clang::MacroInfo *, Id> Texts;
};

} // namespace vtidy

#endif

// Turns Clang's locations into ones that mean the same in every unit.

#ifndef VTIDY_COLLECT_SOURCEFILES_H
#define VTIDY_COLLECT_SOURCEFILES_H

#include "collect/Collect.h"
#include "clang/AST/DeclBase.h"
#include "clang/Basic/SourceManager.h"
#include <map>
#include <set>

namespace vtidy {

class SourceFiles {
public:
  SourceFiles(const clang::SourceManager &SM, llvm::StringRef Root)
      : SM(SM), Root(Root) {}

  /// Where the token is written: in a macro's argument, or else at its use.
  Location locate(clang::SourceLocation Loc);
  /// A number for a place in a file, which an edit to comments leaves alone.
  Id placeInCode(clang::SourceLocation InFile);
  Id fileOf(clang::SourceLocation Loc) { return fileInfo(Loc).Self; }

  /// A system header outside the project is foreign. Only the parts of it that
  /// other code leads to are collected.
  bool isForeign(clang::SourceLocation Loc) { return fileInfo(Loc).Foreign; }
  bool isForeign(const clang::Decl *D) { return isForeign(D->getLocation()); }

  /// A record for each file that was read or located, with what was skipped.
  std::map<Id, File> describe(const SkippedRanges &Skipped);

  /// Those among the tokens that have been located.
  const std::set<MacroToken> &macroTokens() const { return InMacros; }

private:
  struct FileInfo {
    Id Self = Id::None;
    std::string Path;
    bool System = false;
    bool Foreign = true;
    bool Located = false;
    std::optional<bool> HoldsNoLint;
    /// Where each of its CodeLines::Runs starts.
    std::optional<std::vector<uint32_t>> Runs;
  };

  void addMacroTokens(clang::SourceLocation Loc, const Location &Used);
  FileInfo &fileInfo(clang::FileID FID);
  FileInfo &fileInfo(clang::SourceLocation Loc);

  const clang::SourceManager &SM;
  std::string Root;
  std::map<clang::FileID, FileInfo> Files;
  std::set<MacroToken> InMacros;
};

} // namespace vtidy

#endif

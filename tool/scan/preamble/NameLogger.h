// Keeps the NameLog of a parse.

#ifndef VTIDY_SCAN_PREAMBLE_NAMELOGGER_H
#define VTIDY_SCAN_PREAMBLE_NAMELOGGER_H

#include "scan/preamble/Tracker.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace vtidy {

class NameLogger final : public Tracker {
public:
  /// Call before parsing. The preprocessor owns the result.
  static NameLogger &attach(clang::Preprocessor &PP, llvm::StringRef Root);
  NameLog finish(clang::ASTContext &AST);

  using Tracker::Tracker;
  void LexedFileChanged(clang::FileID FID, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind,
                        clang::FileID Previous,
                        clang::SourceLocation Loc) override;
  void InclusionDirective(clang::SourceLocation, const clang::Token &,
                          llvm::StringRef, bool, clang::CharSourceRange,
                          clang::OptionalFileEntryRef File, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;
  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &,
                    clang::SourceRange, const clang::MacroArgs *) override {
    seeWord(Name, /*InCode=*/false);
  }

private:
  void see(const clang::Token &Next);
  void seeWord(const clang::Token &Name, bool InCode);
  void mention(Word Name, clang::SourceLocation Loc, Id Macro, bool InCode);
  void endPassage();

  NameLog Result;
  NameLog::Passage Open;
  llvm::DenseSet<std::pair<uint64_t, Id>> Mentioned;
  unsigned CodeTokens = 0;
  bool InDefinition = false;
  /// Braces, and pragmas that apply to what follows.
  int Depth = 0;
  clang::Token Last = {}, BeforeLast = {};
};

/// Adds the declarations at namespace scope that were parsed.
void addDeclarations(clang::ASTContext &AST,
                     llvm::function_ref<bool(Id File)> IsLibrary, NameLog &To);

} // namespace vtidy

#endif

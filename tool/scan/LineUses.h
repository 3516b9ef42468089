// Watches for `__LINE__`, through which moving a line can change what code
// means.
#ifndef VTIDY_SCAN_LINEUSES_H
#define VTIDY_SCAN_LINEUSES_H

#include "facts/Facts.h"
#include "clang/Lex/Preprocessor.h"

namespace vtidy {

class LineUses final : public clang::PPCallbacks {
public:
  static LineUses &attach(clang::Preprocessor &PP);
  explicit LineUses(clang::Preprocessor &PP) : PP(PP) {}

  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &,
                    clang::SourceRange, const clang::MacroArgs *) override;
  /// Sets each File::LastLineUse.
  void addTo(llvm::MutableArrayRef<Facts> FactSets, llvm::StringRef Root) const;

private:
  clang::Preprocessor &PP;
  const clang::IdentifierInfo *Line = PP.getIdentifierInfo("__LINE__");
  std::map<clang::FileID, clang::SourceLocation> Last;
};

} // namespace vtidy

#endif

#include "scan/LineUses.h"
#include "collect/SourceFiles.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace vtidy {

LineUses &LineUses::attach(Preprocessor &PP) {
  auto Owned = std::make_unique<LineUses>(PP);
  LineUses &Watcher = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  return Watcher;
}

void LineUses::MacroExpands(const Token &Name, const MacroDefinition &,
                            SourceRange, const MacroArgs *) {
  if (Name.getIdentifierInfo() != Line)
    return;
  const SourceManager &SM = PP.getSourceManager();
  SourceLocation Loc = Name.getLocation();
  // That one only prints the number, as the program ends.
  if (Loc.isMacroID() && SM.isInSystemHeader(SM.getSpellingLoc(Loc)) &&
      Lexer::getImmediateMacroName(Loc, SM, PP.getLangOpts()) == "assert")
    return;
  SourceLocation Used = SM.getExpansionRange(Loc).getEnd();
  SourceLocation &Known = Last[SM.getFileID(Used)];
  Known = std::max(Known, Used);
}

void LineUses::addTo(llvm::MutableArrayRef<Facts> FactSets,
                     StringRef Root) const {
  SourceFiles Files(PP.getSourceManager(), Root);
  llvm::DenseMap<Id, Location> ByFile;
  for (SourceLocation Each : llvm::make_second_range(Last)) {
    Location Used = Files.locate(Each);
    ByFile[Used.File] = std::max(ByFile[Used.File], Used);
  }
  for (Facts &Set : FactSets)
    for (File &Each : Set.Files)
      if (Each.Entered && ByFile.contains(Set.InFile))
        Each.LastLineUse = ByFile[Set.InFile];
}

} // namespace vtidy

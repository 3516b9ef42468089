// Watches the preprocessor for the text that never reaches the parser.

#include "collect/Collect.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace vtidy {
namespace {

class SkipWatcher final : public PPCallbacks {
public:
  SkipWatcher(const SourceManager &SM, std::shared_ptr<SkippedRanges> Skipped)
      : SM(SM), Skipped(std::move(Skipped)) {}

  void SourceRangeSkipped(SourceRange Branch, SourceLocation) override {
    Skipped->push_back(Branch);
  }

  /// Under NDEBUG, `assert(valid())` drops its argument.
  void MacroExpands(const Token &, const MacroDefinition &Definition,
                    SourceRange, const MacroArgs *Arguments) override {
    const MacroInfo *Macro = Definition.getMacroInfo();
    if (!Arguments || !Macro)
      return;
    auto [Dropped, New] = DroppedBy.try_emplace(Macro);
    if (New)
      for (auto [Position, Parameter] : llvm::enumerate(Macro->params()))
        if (llvm::none_of(Macro->tokens(),
                          [Name = Parameter](const Token &Each) {
                            return Each.getIdentifierInfo() == Name;
                          }))
          Dropped->second.push_back(Position);
    for (unsigned Position : Dropped->second)
      if (Position < Arguments->getNumMacroArguments())
        addArgument(Arguments->getUnexpArgument(Position));
  }

private:
  /// Where a token was written, if an outer macro only passed it on.
  SourceLocation writtenAt(const Token &Given) const {
    SourceLocation Loc = Given.getLocation();
    while (Loc.isMacroID() && SM.isMacroArgExpansion(Loc))
      Loc = SM.getImmediateSpellingLoc(Loc);
    return Loc.isFileID() ? Loc : SourceLocation();
  }

  void addArgument(const Token *First) {
    SourceRange Text;
    for (const Token *Each = First; Each->isNot(tok::eof); ++Each) {
      SourceLocation Loc = writtenAt(*Each);
      if (Loc.isInvalid())
        continue;
      if (Text.isInvalid())
        Text = Loc;
      if (Text.getEnd() <= Loc && SM.isWrittenInSameFile(Text.getEnd(), Loc))
        Text.setEnd(Loc.getLocWithOffset(int(Each->getLength())));
    }
    if (Text.isValid())
      Skipped->push_back(Text);
  }

  const SourceManager &SM;
  std::shared_ptr<SkippedRanges> Skipped;
  llvm::DenseMap<const MacroInfo *, SmallVector<unsigned, 2>> DroppedBy;
};

} // namespace

std::shared_ptr<SkippedRanges> watchSkippedRanges(Preprocessor &PP) {
  auto Skipped = std::make_shared<SkippedRanges>();
  PP.addPPCallbacks(
      std::make_unique<SkipWatcher>(PP.getSourceManager(), Skipped));
  return Skipped;
}

} // namespace vtidy

#include "scan/preamble/NameLogger.h"

using namespace clang;

namespace vtidy {

NameLogger &NameLogger::attach(Preprocessor &PP, StringRef Root) {
  auto Owned = std::make_unique<NameLogger>(PP, Root);
  NameLogger &Logger = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  // Directives too: `#if FOO` tells no callback that FOO is undefined.
  PP.setPreprocessToken(true);
  PP.setTokenWatcher([&Logger](const Token &Next) { Logger.see(Next); });
  return Logger;
}

void NameLogger::endPassage() {
  llvm::sort(Open.Mentions, [](auto &A, auto &B) { return A.Name < B.Name; });
  if (Open.File != Id::None)
    Result.Passages.push_back(std::move(Open));
  Open = {};
  Mentioned.clear();
}

void NameLogger::LexedFileChanged(FileID FID, LexedFileChangeReason Reason,
                                  SrcMgr::CharacteristicKind Kind,
                                  FileID Previous, SourceLocation Loc) {
  endPassage();
  Tracker::LexedFileChanged(FID, Reason, Kind, Previous, Loc);
}

void NameLogger::InclusionDirective(SourceLocation, const Token &, StringRef,
                                    bool, CharSourceRange,
                                    OptionalFileEntryRef File, StringRef,
                                    StringRef, const Module *, bool,
                                    SrcMgr::CharacteristicKind) {
  endPassage();
  if (Depth > 0 && !current().Library)
    Result.Enclosed.push_back(identityOf(File));
}

void NameLogger::mention(Word Name, SourceLocation Loc, Id Macro, bool InCode) {
  if (!Mentioned.insert({uint64_t(Name) << 1 | uint64_t(InCode), Macro}).second)
    return;
  Position At = positionOf(Loc);
  Open.File = At.File;
  Open.Library = current().Library;
  Open.Mentions.push_back({Name, At.Offset, Macro, InCode});
}

void NameLogger::seeWord(const Token &Name, bool InCode) {
  const IdentifierInfo *Identifier = Name.getIdentifierInfo();
  mention(wordOf(Identifier->getName()), Name.getLocation(),
          textOf(PP.getMacroInfo(Identifier)), InCode);
}

void NameLogger::see(const Token &Next) {
  // The preprocessor counts only the tokens that reach the parser.
  bool IsCode =
      std::exchange(CodeTokens, PP.getTokenCount()) != PP.getTokenCount();
  bool Ours = IsCode && !current().Library;
  if (Next.isAnnotation()) {
    if (Ours && Next.is(tok::annot_pragma_vis))
      Depth += Next.getAnnotationValue() ? 1 : -1;
    // These are not worth following to their end.
    Depth += int(Ours && Next.isOneOf(tok::annot_pragma_pack,
                                      tok::annot_pragma_attribute));
    return;
  }
  // A definition means nothing until it is expanded.
  InDefinition &= !IsCode && Next.isNot(tok::eod);
  InDefinition |=
      !IsCode && Next.is(tok::identifier) &&
      llvm::is_contained({tok::pp_define, tok::pp_undef},
                         Next.getIdentifierInfo()->getPPKeywordID());
  if (!InDefinition && Next.isNot(tok::raw_identifier) &&
      Next.isNot(tok::eof) && Next.getIdentifierInfo())
    seeWord(Next, Ours && Next.is(tok::identifier) &&
                      !Last.isOneOf(tok::period, tok::arrow));
  if (!Ours)
    return;

  Depth += int(Next.is(tok::l_brace)) - int(Next.is(tok::r_brace));
  if (Next.is(tok::semi))
    mention(anyOperator(), Next.getLocation(), Id::None, /*InCode=*/true);
  if (Last.is(tok::identifier) &&
      (Next.isOneOf(tok::greater, tok::greatergreater) ||
       (Next.is(tok::comma) && BeforeLast.isOneOf(tok::less, tok::coloncolon))))
    mention(asArgument(wordOf(Last.getIdentifierInfo()->getName())),
            Next.getLocation(), Id::None, /*InCode=*/true);
  BeforeLast = std::exchange(Last, Next);
}

NameLog NameLogger::finish(ASTContext &AST) {
  endPassage();
  addDeclarations(
      AST,
      [&](Id File) {
        const Header *Known = findHeader(File);
        return Known && Known->Library;
      },
      Result);
  Result.Order = takeTimeline();
  return std::move(Result);
}

} // namespace vtidy

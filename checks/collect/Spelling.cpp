#include "collect/Spelling.h"
#include "clang/AST/Attr.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace vtidy {
namespace {

/// Steps through the tokens of a file as written, without comments.
class Cursor {
public:
  Cursor(const Recorder &R, SourceLocation Start)
      : FID(R.SM.getFileID(Start)), Text(R.SM.getBufferData(FID)),
        Lex(R.SM.getLocForStartOfFile(FID), R.AST.getLangOpts(), Text.begin(),
            Text.begin() + R.SM.getFileOffset(Start), Text.end()) {
    Lex.LexFromRawLexer(Current);
  }

  const Token *operator->() const { return &Current; }
  SourceLocation location() const { return Current.getLocation(); }
  SourceLocation previousEnd() const { return PreviousEnd; }
  bool before(SourceLocation End) const {
    return Current.isNot(tok::eof) && location() < End;
  }
  StringRef word() const {
    return Current.is(tok::raw_identifier) ? Current.getRawIdentifier() : "";
  }

  void advance() {
    PreviousEnd = Current.getEndLoc();
    Lex.LexFromRawLexer(Current);
  }

  /// Advances over a token, or over a whole group in round or square brackets.
  void skip() {
    int Depth = 0;
    do {
      Depth += Current.isOneOf(tok::l_paren, tok::l_square);
      Depth -= Current.isOneOf(tok::r_paren, tok::r_square);
      advance();
    } while (Depth > 0 && Current.isNot(tok::eof));
  }

private:
  FileID FID;
  StringRef Text;
  Lexer Lex;
  Token Current;
  SourceLocation PreviousEnd;
};

} // namespace

/// Whether the macro at `Loc` expands to an attribute of `D`.
static bool spellsAttribute(const Recorder &R, const Decl *D,
                            SourceLocation Loc) {
  return llvm::any_of(D->attrs(), [&](const Attr *A) {
    return R.SM.getExpansionLoc(A->getLocation()) == Loc;
  });
}

static bool startsAttribute(StringRef Word) {
  return llvm::is_contained(
      {"__attribute__", "__attribute", "__declspec", "alignas"}, Word);
}

bool hasExportMacro(Recorder &R, const CXXRecordDecl *Record) {
  SourceLocation Keyword = Record->getInnerLocStart();
  SourceLocation Name = Record->getQualifierLoc()
                            ? Record->getQualifierLoc().getBeginLoc()
                            : Record->getLocation();
  if (!Record->getIdentifier() || Keyword.isInvalid())
    return false;

  if (Keyword.isMacroID() &&
      R.SM.getExpansionLoc(Keyword) == R.SM.getExpansionLoc(Name)) {
    // One macro writes the whole head. There, one word is the name.
    Cursor Token(R, R.SM.getSpellingLoc(Keyword));
    int Words = 0;
    for (Token.advance(); !Token->isAtStartOfLine() &&
                          !Token->isOneOf(tok::colon, tok::l_brace, tok::less,
                                          tok::r_paren, tok::eof);
         Token.skip()) {
      Words += !Token.word().empty() && Token.word() != "final" &&
               !startsAttribute(Token.word());
      Words -= Token->isOneOf(tok::hashhash, tok::coloncolon);
    }
    return Words > 1;
  }

  Cursor Token(R, R.SM.getExpansionRange(Keyword).getEnd());
  Name = R.SM.getExpansionLoc(Name);
  for (Token.advance(); Token.before(Name); Token.skip())
    if (!Token.word().empty() && !startsAttribute(Token.word()) &&
        !spellsAttribute(R, Record, Token.location()))
      return true;
  return false;
}

std::string macroOf(Recorder &R, const Attr *Keyword) {
  if (!Keyword || !Keyword->getLocation().isMacroID())
    return "";
  CharSourceRange Use = R.SM.getExpansionRange(Keyword->getLocation());
  return Use.getBegin() == Use.getEnd() &&
                 Lexer::isAtStartOfMacroExpansion(Keyword->getLocation(), R.SM,
                                                  R.AST.getLangOpts()) &&
                 Lexer::isAtEndOfMacroExpansion(Keyword->getLocation(), R.SM,
                                                R.AST.getLangOpts())
             ? Cursor(R, Use.getBegin()).word().str()
             : "";
}

Id hashWrittenTypes(Recorder &R, const CXXMethodDecl *Method) {
  Id Sum = Id::None;
  for (const ParmVarDecl *Parameter : Method->parameters()) {
    QualType Type = Parameter->getType();
    const clang::Type *Named = Type.getNonReferenceType().getTypePtr();
    while (!Named->getAs<TypedefType>() && Named->isPointerType())
      Named = Named->getPointeeType().getTypePtr();
    SourceLocation Start = Parameter->getTypeSpecStartLoc();
    if (const auto *Alias = Named->getAs<TypedefType>())
      Sum = combine(Sum, idOf(Alias->getDecl()->getName()));
    if (Start.isMacroID() && !Method->getLocation().isMacroID())
      Sum = combine(Sum, idOf(Cursor(R, R.SM.getExpansionLoc(Start)).word()));
    Sum = combine(Sum, Id::None);
  }
  return Sum;
}

/// Removes a word with the blanks after it, or before it if no word follows.
static Edit removeWord(Recorder &R, SourceLocation Loc, size_t Length) {
  auto [FID, Offset] = R.SM.getDecomposedLoc(Loc);
  StringRef Text = R.SM.getBufferData(FID);
  StringRef Before = Text.take_front(Offset);
  StringRef After = Text.drop_front(Offset + Length);
  StringRef Rest = After.ltrim(" \t");
  if (Rest.empty() || StringRef("\r\n;").contains(Rest.front()))
    return R.edit(
        Loc.getLocWithOffset(-int(Before.size() - Before.rtrim(" \t").size())),
        Loc.getLocWithOffset(int(Length)), "");
  return R.edit(
      Loc, Loc.getLocWithOffset(int(Length + After.size() - Rest.size())), "");
}

/// A member from an included fragment may serve other classes too.
static bool isInFileOfClass(const Recorder &R, const Decl *Member) {
  const auto *Parent = cast<Decl>(Member->getDeclContext());
  return R.SM.getFileID(R.SM.getExpansionLoc(Member->getLocation())) ==
         R.SM.getFileID(R.SM.getExpansionLoc(Parent->getLocation()));
}

/// `virtual void a(), b();`
static bool sharesSpecifiers(const CXXMethodDecl *Method) {
  return llvm::any_of(Method->getParent()->methods(), [&](const Decl *Other) {
    return Other != Method && !Other->isImplicit() &&
           Other->getBeginLoc() == Method->getBeginLoc();
  });
}

std::vector<Edit> dropVirtual(Recorder &R, const CXXMethodDecl *Method) {
  if (!Method->isVirtualAsWritten() || !isInFileOfClass(R, Method) ||
      sharesSpecifiers(Method))
    return {};
  std::vector<Edit> Edits;
  SourceLocation Name = R.SM.getExpansionLoc(Method->getLocation());
  for (Cursor Token(R, R.SM.getExpansionLoc(Method->getBeginLoc()));
       Token.before(Name); Token.skip()) {
    if (Token->is(tok::hash))
      return {};
    if (Token.word() == "virtual")
      Edits.push_back(removeWord(R, Token.location(), Token->getLength()));
  }
  if (Edits.size() != 1)
    return {};

  if (const auto *Final = Method->getAttr<FinalAttr>()) {
    if (Final->getLocation().isMacroID())
      return {};
    Edits.push_back(removeWord(R, Final->getLocation(),
                               Cursor(R, Final->getLocation())->getLength()));
  }
  return Edits;
}

std::optional<Edit> addFinal(Recorder &R, const CXXMethodDecl *Method) {
  if (!R.AST.getLangOpts().CPlusPlus11 || !isInFileOfClass(R, Method) ||
      Method->getLocation().isMacroID() || !Method->getTypeSourceInfo())
    return std::nullopt;
  if (const auto *Override = Method->getAttr<OverrideAttr>()) {
    if (Override->getLocation().isMacroID() && macroOf(R, Override).empty())
      return std::nullopt;
    SourceLocation Loc = R.SM.getExpansionLoc(Override->getLocation());
    return R.edit(Loc, Cursor(R, Loc)->getEndLoc(), "final");
  }

  // The type ends where the declarator does, also for `int (*f())(char)`,
  // unless the method is declared through a typedef.
  SourceLocation End =
      R.SM.getExpansionRange(
              Method->getTypeSourceInfo()->getTypeLoc().getEndLoc())
          .getEnd();
  Cursor Token(R, std::max(End, Method->getLocation()));
  // GCC takes no `final` after `int (&f())[3]`.
  if (Token->is(tok::r_square))
    return std::nullopt;
  Token.advance();
  // A trailing return type's own qualifiers are not part of its range.
  while (Token->is(tok::l_square) || Token.word() == "const" ||
         Token.word() == "volatile")
    Token.skip();
  // Any other word is a macro, which may be `noexcept` in another build.
  if (!Token->isOneOf(tok::l_brace, tok::semi, tok::equal, tok::comma) &&
      Token.word() != "try" && !startsAttribute(Token.word()) &&
      !spellsAttribute(R, Method, Token.location()))
    return std::nullopt;
  return R.edit(Token.previousEnd(), Token.previousEnd(), " final");
}

std::optional<Edit> addFinal(Recorder &R, const CXXRecordDecl *Record) {
  if (!R.AST.getLangOpts().CPlusPlus11 || !Record->getIdentifier())
    return std::nullopt;
  SourceLocation Last = Record->getLocation();
  if (const auto *Special = dyn_cast<ClassTemplateSpecializationDecl>(Record))
    if (const auto *Arguments = Special->getTemplateArgsAsWritten())
      Last = Arguments->getRAngleLoc();
  // The second half of a `>>` has a location of its own making.
  if (Last.isMacroID() && Record->getLocation().isMacroID())
    return std::nullopt;
  Cursor Token(R, R.SM.getExpansionLoc(Last));
  Token.advance();
  // Anything else is a macro or directive, which may say `final` already.
  if (!Token->isOneOf(tok::colon, tok::l_brace))
    return std::nullopt;
  return R.edit(Token.previousEnd(), Token.previousEnd(), " final");
}

std::optional<Edit> addMember(Recorder &R, const NamedDecl *Before,
                              StringRef Declaration) {
  if (!isInFileOfClass(R, Before))
    return std::nullopt;
  // Attributes and empty macros lie outside a declaration's range, so go by
  // the end of what precedes it.
  const auto *Parent = cast<CXXRecordDecl>(Before->getDeclContext());
  SourceLocation Brace = Parent->getBraceRange().getBegin();
  if (Brace.isMacroID())
    return std::nullopt;
  SourceLocation Begin = R.SM.getExpansionLoc(Before->getBeginLoc());
  SourceLocation Start = Begin;
  for (Cursor Token(R, Brace); Token.before(Begin);) {
    bool Ends =
        Token->isOneOf(tok::l_brace, tok::r_brace, tok::semi, tok::colon);
    bool Directive = Token->is(tok::hash);
    Token.skip();
    while (Directive && !Token->isAtStartOfLine() && Token.before(Begin))
      Token.advance();
    if (Ends || Directive)
      Start = Token.location();
  }

  auto [FID, Offset] = R.SM.getDecomposedLoc(Start);
  StringRef Head = R.SM.getBufferData(FID).take_front(Offset);
  StringRef Code = Head.rtrim(" \t");
  if (!Code.ends_with("\n"))
    return R.edit(Start, Start, (Declaration + " ").str());
  return R.edit(Start, Start,
                (Declaration + (Code.ends_with("\r\n") ? "\r\n" : "\n") +
                 Head.drop_front(Code.size()))
                    .str());
}

} // namespace vtidy

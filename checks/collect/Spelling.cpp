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
  Cursor(const UnitContext &TU, SourceLocation Start)
      : FID(TU.SM.getFileID(Start)), Text(TU.SM.getBufferData(FID)),
        Lex(TU.SM.getLocForStartOfFile(FID), TU.AST.getLangOpts(), Text.begin(),
            Text.begin() + TU.SM.getFileOffset(Start), Text.end()) {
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
static bool spellsAttribute(const UnitContext &TU, const Decl *D,
                            SourceLocation Loc) {
  return llvm::any_of(D->attrs(), [&](const Attr *A) {
    return TU.SM.getExpansionLoc(A->getLocation()) == Loc;
  });
}

static bool startsAttribute(StringRef Word) {
  return llvm::is_contained(
      {"__attribute__", "__attribute", "__declspec", "alignas"}, Word);
}

bool hasExportMacro(UnitContext &TU, const CXXRecordDecl *Record) {
  SourceLocation Keyword = Record->getInnerLocStart();
  SourceLocation Name = Record->getQualifierLoc()
                            ? Record->getQualifierLoc().getBeginLoc()
                            : Record->getLocation();
  if (!Record->getIdentifier() || Keyword.isInvalid())
    return false;

  if (Keyword.isMacroID() &&
      TU.SM.getExpansionLoc(Keyword) == TU.SM.getExpansionLoc(Name)) {
    // One macro writes the whole head. There, one word is the name.
    Cursor Token(TU, TU.SM.getSpellingLoc(Keyword));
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

  Cursor Token(TU, TU.SM.getExpansionRange(Keyword).getEnd());
  Name = TU.SM.getExpansionLoc(Name);
  for (Token.advance(); Token.before(Name); Token.skip())
    if (!Token.word().empty() && !startsAttribute(Token.word()) &&
        !spellsAttribute(TU, Record, Token.location()))
      return true;
  return false;
}

/// The name of the macro that spells a keyword such as `final`. It is "" for
/// the keyword itself, for a macro with arguments, and for null.
static std::string macroOf(UnitContext &TU, const Attr *Keyword) {
  if (!Keyword || !Keyword->getLocation().isMacroID())
    return "";
  CharSourceRange Use = TU.SM.getExpansionRange(Keyword->getLocation());
  return Use.getBegin() == Use.getEnd() &&
                 Lexer::isAtStartOfMacroExpansion(Keyword->getLocation(), TU.SM,
                                                  TU.AST.getLangOpts()) &&
                 Lexer::isAtEndOfMacroExpansion(Keyword->getLocation(), TU.SM,
                                                TU.AST.getLangOpts())
             ? Cursor(TU, Use.getBegin()).word().str()
             : "";
}

Id hashWrittenTypes(UnitContext &TU, const CXXMethodDecl *Method) {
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
      Sum = combine(Sum, idOf(Cursor(TU, TU.SM.getExpansionLoc(Start)).word()));
    Sum = combine(Sum, Id::None);
  }
  if (FunctionTypeLoc Written = Method->getFunctionTypeLoc();
      Written && Method->isConst() && Written.getRParenLoc().isFileID() &&
      Written.getRParenLoc().isValid()) {
    Cursor Token(TU, Written.getRParenLoc());
    Token.advance();
    if (Token.word() != "const" && Token.word() != "volatile")
      Sum = combine(Sum, idOf(Token.word()));
  }
  return Sum;
}

/// The offset of `Loc`, unless it lies in another file than the name of `D`.
static std::optional<uint32_t> offsetIn(const UnitContext &TU, const Decl *D,
                                        SourceLocation Loc) {
  auto [FID, Offset] = TU.SM.getDecomposedLoc(Loc);
  if (FID != TU.SM.getFileID(TU.SM.getFileLoc(D->getLocation())))
    return std::nullopt;
  return Offset;
}

static std::optional<WrittenKeyword>
keywordAt(const UnitContext &TU, const Decl *D, SourceLocation Loc) {
  std::optional<uint32_t> Begin = offsetIn(TU, D, Loc);
  if (!Begin)
    return std::nullopt;
  uint32_t End = *Begin + Cursor(TU, Loc)->getLength();
  StringRef Text = TU.SM.getBufferData(TU.SM.getFileID(Loc));
  StringRef Before = Text.take_front(*Begin), After = Text.drop_front(End);
  StringRef Rest = After.ltrim(" \t");
  return WrittenKeyword{
      .Bytes = {*Begin, End},
      .BlanksBefore = uint32_t(Before.size() - Before.rtrim(" \t").size()),
      .BlanksAfter = uint32_t(After.size() - Rest.size()),
      .Trailing = Rest.empty() || StringRef("\r\n;").contains(Rest.front())};
}

/// A member from an included fragment may serve other classes too.
static bool isInFileOfClass(const UnitContext &TU, const Decl *Member) {
  const auto *Parent = cast<Decl>(Member->getDeclContext());
  return TU.SM.getFileID(TU.SM.getExpansionLoc(Member->getLocation())) ==
         TU.SM.getFileID(TU.SM.getExpansionLoc(Parent->getLocation()));
}

/// `virtual void a(), b();`
static bool sharesSpecifiers(const CXXMethodDecl *Method) {
  return llvm::any_of(Method->getParent()->methods(), [&](const Decl *Other) {
    return Other != Method && !Other->isImplicit() &&
           Other->getBeginLoc() == Method->getBeginLoc();
  });
}

static std::optional<WrittenKeyword> findVirtual(const UnitContext &TU,
                                                 const CXXMethodDecl *Method) {
  if (!Method->isVirtualAsWritten() || sharesSpecifiers(Method))
    return std::nullopt;
  SmallVector<SourceLocation, 1> Found;
  SourceLocation Name = TU.SM.getExpansionLoc(Method->getLocation());
  for (Cursor Token(TU, TU.SM.getExpansionLoc(Method->getBeginLoc()));
       Token.before(Name); Token.skip()) {
    if (Token->is(tok::hash))
      return std::nullopt;
    if (Token.word() == "virtual")
      Found.push_back(Token.location());
  }
  return Found.size() == 1 ? keywordAt(TU, Method, Found.front())
                           : std::nullopt;
}

/// Finds `override` or `final`, or the macro that stands for it.
static std::optional<WrittenKeyword> findSpecifier(UnitContext &TU,
                                                   const CXXMethodDecl *Method,
                                                   const Attr *Keyword) {
  if (!Keyword ||
      (Keyword->getLocation().isMacroID() && macroOf(TU, Keyword).empty()))
    return std::nullopt;
  return keywordAt(TU, Method, TU.SM.getExpansionLoc(Keyword->getLocation()));
}

static std::optional<uint32_t> findDeclaratorEnd(const UnitContext &TU,
                                                 const CXXMethodDecl *Method) {
  // GCC takes neither keyword on a method that is declared through a typedef.
  if (Method->getLocation().isMacroID() || !Method->getFunctionTypeLoc())
    return std::nullopt;
  // The type ends where the declarator does, also for `int (*f())(char)`.
  SourceLocation End =
      TU.SM
          .getExpansionRange(
              Method->getTypeSourceInfo()->getTypeLoc().getEndLoc())
          .getEnd();
  Cursor Token(TU, std::max(End, Method->getLocation()));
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
      !spellsAttribute(TU, Method, Token.location()))
    return std::nullopt;
  return offsetIn(TU, Method, Token.previousEnd());
}

MethodSpelling spellingOf(UnitContext &TU, const CXXMethodDecl *Method) {
  const auto *Override = Method->getAttr<OverrideAttr>();
  const auto *Final = Method->getAttr<FinalAttr>();
  MethodSpelling Result{.OverrideMacro = macroOf(TU, Override),
                        .FinalMacro = macroOf(TU, Final),
                        .NameFromMacro = Method->getLocation().isMacroID()};
  if (!isInFileOfClass(TU, Method))
    return Result;
  Result.Virtual = findVirtual(TU, Method);
  Result.Override = findSpecifier(TU, Method, Override);
  Result.Final = findSpecifier(TU, Method, Final);
  Result.DeclaratorEnd = findDeclaratorEnd(TU, Method);
  return Result;
}

std::optional<uint32_t> findSpecifiersStart(const UnitContext &TU,
                                            const CXXMethodDecl *Method) {
  if (Method->getLocation().isMacroID() || !isInFileOfClass(TU, Method) ||
      sharesSpecifiers(Method))
    return std::nullopt;
  Cursor Token(TU, TU.SM.getExpansionLoc(Method->getInnerLocStart()));
  while (Token->is(tok::l_square) ||
         spellsAttribute(TU, Method, Token.location())) {
    bool IsWord = !Token.word().empty();
    Token.skip();
    if (IsWord && Token->is(tok::l_paren))
      Token.skip();
  }
  return offsetIn(TU, Method, Token.location());
}

static std::optional<uint32_t> findNameEnd(const UnitContext &TU,
                                           const CXXRecordDecl *Record) {
  if (!Record->getIdentifier())
    return std::nullopt;
  SourceLocation Last = Record->getLocation();
  if (const auto *Special = dyn_cast<ClassTemplateSpecializationDecl>(Record))
    if (const auto *Arguments = Special->getTemplateArgsAsWritten())
      Last = Arguments->getRAngleLoc();
  // The second half of a `>>` has a location of its own making.
  if (Last.isMacroID() && Record->getLocation().isMacroID())
    return std::nullopt;
  Cursor Token(TU, TU.SM.getExpansionLoc(Last));
  Token.advance();
  // Anything else is a macro or directive, which may say `final` already.
  if (!Token->isOneOf(tok::colon, tok::l_brace))
    return std::nullopt;
  return offsetIn(TU, Record, Token.previousEnd());
}

ClassSpelling spellingOf(UnitContext &TU, const CXXRecordDecl *Record) {
  return {.NameEnd = findNameEnd(TU, Record),
          .FinalMacro = macroOf(TU, Record->getAttr<FinalAttr>()),
          .NameFromMacro = Record->getLocation().isMacroID(),
          .BeforeCxx11 = !TU.AST.getLangOpts().CPlusPlus11};
}

std::optional<MemberStart> startOf(UnitContext &TU, const NamedDecl *Member) {
  if (!isInFileOfClass(TU, Member))
    return std::nullopt;
  // Attributes and empty macros lie outside a declaration's range, so go by
  // the end of what precedes it.
  const auto *Parent = cast<CXXRecordDecl>(Member->getDeclContext());
  SourceLocation Brace = Parent->getBraceRange().getBegin();
  if (Brace.isMacroID())
    return std::nullopt;
  SourceLocation Begin = TU.SM.getExpansionLoc(Member->getBeginLoc());
  SourceLocation Start = Begin;
  for (Cursor Token(TU, Brace); Token.before(Begin);) {
    bool Ends =
        Token->isOneOf(tok::l_brace, tok::r_brace, tok::semi, tok::colon);
    bool Directive = Token->is(tok::hash);
    Token.skip();
    while (Directive && !Token->isAtStartOfLine() && Token.before(Begin))
      Token.advance();
    if (Ends || Directive)
      Start = Token.location();
  }

  std::optional<uint32_t> Offset = offsetIn(TU, Member, Start);
  if (!Offset)
    return std::nullopt;
  StringRef Head =
      TU.SM.getBufferData(TU.SM.getFileID(Start)).take_front(*Offset);
  StringRef Code = Head.rtrim(" \t");
  if (!Code.ends_with("\n"))
    return MemberStart{*Offset};
  return MemberStart{*Offset,
                     Code.ends_with("\r\n") ? MemberStart::LineBreak::CrLf
                                            : MemberStart::LineBreak::Lf,
                     Head.drop_front(Code.size()).str()};
}

} // namespace vtidy

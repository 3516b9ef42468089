#include "collect/Outline.h"
#include "facts/Paths.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace vtidy {
namespace {

struct Lexeme {
  tok::TokenKind Kind = tok::eof;
  StringRef Text;
  uint32_t Offset = 0;

  bool isWord() const { return Kind == tok::raw_identifier; }
  template <class... Kinds> bool is(Kinds... Any) const {
    return ((Kind == Any) || ...);
  }
  bool isAnyOf(ArrayRef<StringRef> Words) const {
    return isWord() && llvm::is_contained(Words, Text);
  }
};

/// A name that may become a base class.
struct Derivation {
  const Lexeme *Base;
  /// The class or alias that then stands for it, if any.
  StringRef Synonym;
  /// The class's closing brace; null for an alias or an argument.
  const Lexeme *End = nullptr;
  /// Only an alias: `using A = B` derives nothing by itself.
  bool Alias = false;
};

/// Finds derivations in a run of tokens, which need not be well formed: it may
/// hold both arms of an `#if`.
class Scanner {
public:
  explicit Scanner(ArrayRef<Lexeme> Tokens) : Tokens(Tokens) {}
  std::vector<Derivation> scan();

private:
  struct Bracket {
    tok::TokenKind Kind;
    /// What is inside is given to a macro, or to a template outside `std`.
    bool MayDerive;
  };

  const Lexeme &at(size_t I) const {
    static const Lexeme End;
    return I < Tokens.size() ? Tokens[I] : End;
  }
  size_t startOfName(size_t Last) const;
  size_t closerOf(size_t Open) const;
  void scanBrackets(size_t I);
  void scanClassHead(size_t I);
  void scanAlias(size_t I);

  ArrayRef<Lexeme> Tokens;
  std::vector<Bracket> Open;
  std::vector<Derivation> Found;
};

/// No class head or alias is this long; the bound keeps scanning linear.
constexpr size_t LongestHead = 1024;

} // namespace

/// The first token of the qualified name that ends at `Last`.
size_t Scanner::startOfName(size_t Last) const {
  size_t First = Last;
  while (Last - First < LongestHead && at(First - 1).is(tok::coloncolon))
    First -= at(First - 2).isWord() ? 2 : 1;
  return First;
}

size_t Scanner::closerOf(size_t Opener) const {
  int Depth = 0;
  for (size_t I = Opener; I < Tokens.size(); ++I) {
    Depth += int(at(I).is(tok::l_brace)) - int(at(I).is(tok::r_brace));
    if (Depth == 0)
      return I;
  }
  return Tokens.size() - 1;
}

void Scanner::scanBrackets(size_t I) {
  const Lexeme &Token = at(I), &Before = at(I - 1);
  auto CloseAngles = [&](size_t Count) {
    for (; Count > 0 && !Open.empty() && Open.back().Kind == tok::less; --Count)
      Open.pop_back();
  };
  if (Token.is(tok::l_paren)) {
    bool Macro = Before.isWord() && Before.Text.size() > 1 &&
                 llvm::none_of(Before.Text, llvm::isLower);
    Open.push_back({Token.Kind, Macro || Before.Text == "throw_with_nested"});
  } else if (Token.is(tok::less) && Before.isWord()) {
    size_t Start = startOfName(I - 1);
    bool Standard = at(Start + at(Start).is(tok::coloncolon)).Text == "std";
    // The answer of is_final depends on `final` as much as a subclass does.
    Open.push_back({Token.Kind, Before.Text.starts_with("is_final") ||
                                    (!Standard && Before.Text != "template" &&
                                     !Before.Text.ends_with("_cast"))});
  } else if (Token.is(tok::greater, tok::greatergreater)) {
    CloseAngles(Token.Text.size());
  } else if (Token.is(tok::r_paren, tok::semi, tok::l_brace, tok::r_brace)) {
    CloseAngles(Open.size());
    if (Token.is(tok::r_paren) && !Open.empty())
      Open.pop_back();
  } else if (Token.isWord() && !Open.empty() && Open.back().MayDerive) {
    const Lexeme &Lead = at(startOfName(I) - 1), &Next = at(I + 1);
    if ((Lead.is(tok::less, tok::comma, tok::l_paren) ||
         Lead.isAnyOf({"const", "class", "struct", "typename", "public"})) &&
        (Next.is(tok::comma, tok::greater, tok::greatergreater, tok::less,
                 tok::r_paren) ||
         (Next.is(tok::l_paren, tok::l_brace) && Lead.is(tok::l_paren) &&
          at(startOfName(I) - 2).Text == "throw_with_nested")))
      Found.push_back({&Token});
  }
}

/// `I` is at `class` or `struct`.
void Scanner::scanClassHead(size_t I) {
  if (at(I - 1).Text == "enum" || at(I - 1).is(tok::less, tok::comma))
    return;
  StringRef Name;
  std::vector<const Lexeme *> Bases;
  bool InClause = false;
  int Angles = 0, Parens = 0;
  size_t Stop = std::min(Tokens.size(), I + LongestHead);
  for (++I; I < Stop && !at(I).is(tok::l_brace, tok::semi); ++I) {
    const Lexeme &Token = at(I);
    // A macro may wrap the keyword, as in `ALIGNED(class) Foo`.
    Parens =
        std::max(0, Parens + Token.is(tok::l_paren) - Token.is(tok::r_paren));
    if (Parens == 0 && Token.is(tok::less))
      ++Angles;
    else if (Parens == 0 && Token.is(tok::greater, tok::greatergreater))
      Angles = std::max(0, Angles - int(Token.Text.size()));
    else if (Token.is(tok::colon))
      InClause = true;
    else if (!Token.isWord() || Angles > 0 || at(I + 1).is(tok::coloncolon) ||
             Token.isAnyOf(
                 {"public", "protected", "private", "virtual", "final"}))
      continue;
    else if (InClause)
      Bases.push_back(&Token);
    else if (Parens == 0)
      Name = Token.Text;
  }
  if (at(I).is(tok::semi) || Bases.empty())
    return;
  const Lexeme *End = &at(closerOf(std::min(I, Tokens.size() - 1)));
  for (const Lexeme *Base : Bases)
    Found.push_back({Base, Name, End});
}

/// `I` is at `using` or `typedef`.
void Scanner::scanAlias(size_t I) {
  bool Typedef = at(I).Text == "typedef";
  if (!Typedef && !at(I + 2).is(tok::equal))
    return;
  size_t End = I;
  while (End < I + LongestHead &&
         !at(End).is(tok::semi, tok::l_brace, tok::eof))
    ++End;
  if (!at(End).is(tok::semi) || at(End - 1 - Typedef).is(tok::star, tok::amp))
    return;
  // Whatever it names may be what it resolves to, as with std::conditional.
  StringRef Name = at(Typedef ? End - 1 : I + 1).Text;
  for (size_t J = I + 1; J < End; ++J)
    if (at(J).isWord() && at(J).Text != Name &&
        !at(J + 1).is(tok::coloncolon, tok::star, tok::amp))
      Found.push_back({&at(J), Name, nullptr, /*Alias=*/true});
}

std::vector<Derivation> Scanner::scan() {
  for (size_t I = 0; I < Tokens.size(); ++I) {
    scanBrackets(I);
    if (at(I).isAnyOf({"class", "struct"}))
      scanClassHead(I);
    else if (at(I).isAnyOf({"using", "typedef"}))
      scanAlias(I);
  }
  return std::move(Found);
}

static void addNames(ArrayRef<Lexeme> Tokens, Snippet &To) {
  for (const Lexeme &Token : Tokens)
    if (Token.isWord())
      To.Names.push_back(wordOf(Token.Text));
}

static void tidy(Snippet &S) {
  for (std::vector<Word> *List : {&S.Derives, &S.Names}) {
    llvm::sort(*List);
    List->erase(llvm::unique(*List), List->end());
  }
}

/// `Line` follows `#define`.
static void addMacro(ArrayRef<Lexeme> Line, Outline &Result) {
  Snippet Macro{.Defines = wordOf(Line.front().Text)};
  ArrayRef<Lexeme> Body = Line.drop_front(), Parameters;
  bool FunctionLike = !Body.empty() && Body[0].is(tok::l_paren) &&
                      Body[0].Offset == Line[0].Offset + Line[0].Text.size();
  if (FunctionLike) {
    Parameters = Body.take_until([](auto &T) { return T.is(tok::r_paren); });
    Body = Body.drop_front(std::min(Body.size(), Parameters.size() + 1));
  }
  for (const Derivation &Each : Scanner(Body).scan()) {
    if (Each.Base->Text == "__VA_ARGS__" ||
        llvm::any_of(Parameters,
                     [&](auto &T) { return T.Text == Each.Base->Text; }))
      // The arguments of an upper-case macro count anyway.
      Macro.DerivesFromParameter |=
          Each.End && llvm::any_of(Line.front().Text, llvm::isLower);
    else
      Macro.Derives.push_back(wordOf(Each.Base->Text));
  }
  addNames(Body, Macro);
  if (Macro.Names.empty())
    return;
  // `#define BASE ns::Widget`
  if (!FunctionLike && Body.back().isWord() && llvm::all_of(Body, [](auto &T) {
        return T.is(tok::raw_identifier, tok::coloncolon);
      }))
    Result.Synonyms.push_back(
        {.Defines = Macro.Defines, .Derives = {wordOf(Body.back().Text)}});
  tidy(Macro);
  Result.Macros.push_back(std::move(Macro));
}

/// `Line` follows `#`.
static void addDirective(ArrayRef<Lexeme> Line, Outline &Result) {
  if (Line.size() < 2)
    return;
  if (Line[0].Text == "define")
    return addMacro(Line.drop_front(), Result);
  if (!Line[0].isAnyOf({"include", "import"}))
    return;
  StringRef Header = StringRef(Line[1].Text.begin(),
                               Line.back().Text.end() - Line[1].Text.begin())
                         .trim("<>\"");
  if (isSourceFile(Header))
    Result.IncludedSources.push_back(wordOf(llvm::sys::path::filename(Header)));
}

/// Returns the tokens outside directives.
static std::vector<Lexeme> lex(StringRef Text, Outline &Result) {
  LangOptions Language;
  std::vector<std::string> Unused;
  LangOptions::setLangDefaults(Language, clang::Language::CXX, llvm::Triple(),
                               Unused, LangStandard::lang_gnucxx20);
  Language.DollarIdents = true;
  Lexer Lex(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  std::vector<Lexeme> Code, Directive;
  bool InDirective = false;
  for (Token Next;;) {
    Lex.LexFromRawLexer(Next);
    if (Next.isAtStartOfLine() || Next.is(tok::eof)) {
      addDirective(Directive, Result);
      Directive.clear();
      InDirective = Next.is(tok::hash);
      if (Next.is(tok::eof))
        return Code;
      if (InDirective)
        continue;
    }
    uint32_t Offset = Lex.getCurrentBufferOffset() - Next.getLength();
    // A token takes in a line continuation that precedes it.
    StringRef Spelling = Text.substr(Offset, Next.getLength()).ltrim("\\\r\n");
    (InDirective ? Directive : Code)
        .push_back({Next.getKind(), Spelling, Offset});
  }
}

Facts outline(StringRef Path, StringRef Text, ArrayRef<Range> Uncompiled) {
  Outline Result{.Path = Path.str()};
  std::vector<Lexeme> Tokens = lex(Text, Result);
  auto Within = [&](Range Bytes) {
    auto From = [&](uint32_t Offset) {
      return llvm::partition_point(ArrayRef(Tokens),
                                   [&](auto &T) { return T.Offset < Offset; });
    };
    return ArrayRef(From(Bytes.Begin), From(Bytes.End));
  };
  for (Range Bytes : Uncompiled)
    addNames(Within(Bytes),
             Result.Stretches.emplace_back(Snippet{.Bytes = Bytes}));

  for (const Derivation &Each : Scanner(Tokens).scan()) {
    auto Stretch = llvm::partition_point(Result.Stretches, [&](auto &S) {
      return S.Bytes.End <= Each.Base->Offset;
    });
    bool Compiled = Stretch == Result.Stretches.end() ||
                    !Stretch->Bytes.contains(Each.Base->Offset);
    Word Base = wordOf(Each.Base->Text);
    // A compiled alias too can have an uncompiled target, or be a template.
    if (!Each.Synonym.empty() && (!Compiled || Each.Alias))
      Result.Synonyms.push_back(
          {.Defines = wordOf(Each.Synonym), .Derives = {Base}});
    if (Compiled || Each.Alias)
      continue;
    Stretch->Derives.push_back(Base);
    // Where only the base clause is conditional, the body goes with it.
    if (Each.End && !Stretch->Bytes.contains(Each.End->Offset))
      addNames(Within({Stretch->Bytes.End, Each.End->Offset}), *Stretch);
  }
  llvm::erase_if(Result.Stretches, [](auto &S) { return S.Names.empty(); });
  llvm::for_each(Result.Stretches, tidy);
  return {.InFile = idOf(Path), .Outlines = {std::move(Result)}};
}

} // namespace vtidy

#include "collect/Tokens.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace vtidy {

bool RawToken::isInCapitals() const {
  return isWord() && Text.size() > 1 && llvm::none_of(Text, llvm::isLower);
}

size_t Tokens::from(uint32_t Offset) const {
  return llvm::partition_point(All,
                               [&](auto &T) { return T.Offset < Offset; }) -
         All.begin();
}

namespace {

/// Pairs brackets as their tokens are appended.
class BracketMatcher {
public:
  explicit BracketMatcher(Tokens &Into) : All(Into.All) {}

  void append(RawToken Token);
  /// Each arm of an `#if` may open the same brace. Those of the last arm count,
  /// and the others close where they do.
  void startConditional() { DepthAtIf.push_back(Open.size()); }
  void startOtherArm();
  void endConditional() {
    if (!DepthAtIf.empty())
      DepthAtIf.pop_back();
  }
  /// Sets each token's `Outer`.
  void finish();

private:
  void dropAngles() {
    while (!Open.empty() && All[Open.back()].is(tok::less))
      Open.pop_back();
  }
  void close(tok::TokenKind Opener);

  std::vector<RawToken> &All;
  std::vector<size_t> Open;
  std::vector<size_t> DepthAtIf;
  /// The braces of earlier arms, each with its depth.
  std::vector<std::pair<size_t, size_t>> Displaced;
};

} // namespace

void BracketMatcher::startOtherArm() {
  for (; !DepthAtIf.empty() && Open.size() > DepthAtIf.back(); Open.pop_back())
    if (All[Open.back()].is(tok::l_brace))
      Displaced.emplace_back(Open.back(), Open.size());
}

void BracketMatcher::close(tok::TokenKind Opener) {
  if (Opener != tok::less)
    dropAngles();
  // A brace ends whatever a macro or an `#if` left open inside it.
  while (Opener == tok::l_brace && !Open.empty() &&
         !All[Open.back()].is(Opener))
    Open.pop_back();
  if (Open.empty() || !All[Open.back()].is(Opener))
    return;
  size_t Closer = All.size() - 1;
  for (; Opener == tok::l_brace && !Displaced.empty() &&
         Displaced.back().second >= Open.size();
       Displaced.pop_back())
    All[Displaced.back().first].Match = Closer;
  All[Closer].Match = Open.back();
  All[Open.back()].Match = Closer;
  Open.pop_back();
}

void BracketMatcher::append(RawToken Token) {
  if (Token.is(tok::greatergreater)) {
    for (int Half = 0; Half < 2; ++Half)
      append({tok::greater, ">", Token.Offset + Half, Token.Line});
    return;
  }
  bool AfterName =
      !All.empty() && All.back().isWord() && All.back().Text != "operator";
  All.push_back(Token);
  if (Token.is(tok::l_paren, tok::l_square, tok::l_brace) ||
      (Token.is(tok::less) && AfterName))
    Open.push_back(All.size() - 1);
  else if (Token.is(tok::r_paren))
    close(tok::l_paren);
  else if (Token.is(tok::r_square))
    close(tok::l_square);
  else if (Token.is(tok::r_brace))
    close(tok::l_brace);
  else if (Token.is(tok::greater))
    close(tok::less);
  else if (Token.is(tok::semi))
    dropAngles();
}

void BracketMatcher::finish() {
  Open.clear();
  for (auto [I, Token] : llvm::enumerate(All)) {
    while (!Open.empty() && All[Open.back()].Match <= I)
      Open.pop_back();
    Token.Outer = Open.empty() ? NoToken : Open.back();
    if (Token.Match != NoToken && Token.Match > I)
      Open.push_back(I);
  }
}

static Tokens matchBrackets(ArrayRef<RawToken> Line) {
  Tokens Result;
  BracketMatcher Matcher(Result);
  for (const RawToken &Each : Line)
    Matcher.append(Each);
  Matcher.finish();
  return Result;
}

/// Whether the first arm is `#ifndef X`, `#define X`, and then the whole file.
static bool startsWithGuard(const LexedFile &File) {
  auto Test = llvm::find_if(File.Directives, [](const Tokens &Line) {
    return Line[0].Text.starts_with("if");
  });
  if (File.Conditionals.empty() || File.Directives.end() - Test < 3)
    return false;
  Range Arm = File.Conditionals.front();
  const Tokens &Define = Test[1];
  return Define[0].Text == "define" &&
         llvm::any_of(Test->All,
                      [&](auto &T) { return T.Text == Define[1].Text; }) &&
         File.Code.from(Arm.Begin) == 0 &&
         File.Code.from(Arm.End) == File.Code.size() &&
         Arm.End >= File.Directives.back()[0].Offset;
}

namespace {

class FileLexer {
public:
  LexedFile lex(StringRef Text, uint32_t Line);

private:
  void endDirective();

  LexedFile Result;
  BracketMatcher Matcher{Result.Code};
  std::vector<RawToken> Directive;
  /// Positions in `Result.Conditionals`.
  std::vector<size_t> OpenArms;
};

} // namespace

void FileLexer::endDirective() {
  if (Directive.empty())
    return;
  StringRef Name = Directive.front().Text;
  uint32_t Offset = Directive.front().Offset;
  if ((Name.starts_with("el") || Name == "endif") && !OpenArms.empty()) {
    Result.Conditionals[OpenArms.back()].End = Offset;
    OpenArms.pop_back();
  }
  if (Name.starts_with("if") || Name.starts_with("el")) {
    OpenArms.push_back(Result.Conditionals.size());
    Result.Conditionals.push_back({Offset, UINT32_MAX});
  }
  if (Name.starts_with("if"))
    Matcher.startConditional();
  else if (Name.starts_with("el"))
    Matcher.startOtherArm();
  else if (Name == "endif")
    Matcher.endConditional();
  Result.Directives.push_back(matchBrackets(std::exchange(Directive, {})));
}

const LangOptions &rawLanguage() {
  static const LangOptions Newest = [] {
    LangOptions Language;
    std::vector<std::string> Unused;
    LangOptions::setLangDefaults(Language, clang::Language::CXX, llvm::Triple(),
                                 Unused, LangStandard::lang_gnucxx20);
    Language.DollarIdents = true;
    return Language;
  }();
  return Newest;
}

LexedFile FileLexer::lex(StringRef Text, uint32_t Line) {
  Lexer Lex(SourceLocation(), rawLanguage(), Text.begin(), Text.begin(),
            Text.end());
  Lex.SetCommentRetentionState(true);
  bool InDirective = false, StartsLine = false;
  uint32_t Counted = 0;
  Token Next;
  for (Lex.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Lex.LexFromRawLexer(Next)) {
    uint32_t End = Lex.getCurrentBufferOffset();
    // A token takes in a line continuation that precedes it.
    StringRef Spelling =
        Text.take_front(End).take_back(Next.getLength()).ltrim("\\\r\n");
    uint32_t Offset = End - Spelling.size();
    Line += Text.slice(std::exchange(Counted, Offset), Offset).count('\n');
    RawToken Raw{Next.getKind(), Spelling, Offset, Line};
    StartsLine |= Next.isAtStartOfLine();
    if (Raw.is(tok::comment)) {
      Result.Comments.push_back(Raw);
      continue;
    }
    if (std::exchange(StartsLine, false)) {
      endDirective();
      InDirective = Raw.is(tok::hash);
      if (InDirective)
        continue;
    }
    if (InDirective)
      Directive.push_back(Raw);
    else
      Matcher.append(Raw);
  }
  endDirective();
  Matcher.finish();
  if (startsWithGuard(Result))
    Result.Conditionals.erase(Result.Conditionals.begin());
  return std::move(Result);
}

LexedFile lexFile(StringRef Text, uint32_t FirstLine) {
  return FileLexer().lex(Text, FirstLine);
}

} // namespace vtidy

#include "collect/CodeLines.h"
#include "collect/Tokens.h"
#include "facts/TextKinds.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

namespace vtidy {

using llvm::StringRef;

namespace {

struct RunOfTokens {
  /// From the start of its first line to the end of its last token.
  Range Bytes;
  bool EndsInWord = false;
  /// It lies in a directive other than `#define`. Such a one may read a comment
  /// as part of a path, or end a skipped branch after it.
  bool InDirective = false;
  /// Whether each token starts a line, or follows a blank.
  std::string Spacing;
};

} // namespace

static std::vector<RunOfTokens> findRunsOfTokens(StringRef Text) {
  clang::Lexer Lex(clang::SourceLocation(), rawLanguage(), Text.begin(),
                   Text.begin(), Text.end());
  std::vector<RunOfTokens> Runs;
  bool InDirective = false, AfterHash = false;
  clang::Token Next;
  for (Lex.LexFromRawLexer(Next); Next.isNot(clang::tok::eof);
       Lex.LexFromRawLexer(Next)) {
    uint32_t End = Lex.getCurrentBufferOffset(), Begin = End - Next.getLength();
    if (Runs.empty() || Text.slice(Runs.back().Bytes.End, Begin).contains('\n'))
      Runs.push_back({{uint32_t(Text.rfind('\n', Begin) + 1), End}});
    RunOfTokens &Run = Runs.back();
    Run.Bytes.End = End;
    Run.EndsInWord = Next.is(clang::tok::raw_identifier);
    if (Next.isAtStartOfLine())
      InDirective = Next.is(clang::tok::hash);
    else if (AfterHash && Run.EndsInWord && Next.getRawIdentifier() == "define")
      InDirective = Run.InDirective = false;
    AfterHash = Next.isAtStartOfLine() && InDirective;
    Run.InDirective |= InDirective;
    Run.Spacing +=
        char(int(Next.isAtStartOfLine()) * 2 + int(Next.hasLeadingSpace()));
  }
  return Runs;
}

/// Clang ends a line there too, and some language modes read a trigraph.
static bool hasUnusualLineEnds(StringRef Text) {
  return Text.count('\r') != Text.count("\r\n") || Text.contains("?"
                                                                 "?/");
}

/// Whether the line before `Start` has a NOLINT comment, and how it ends. A fix
/// repeats that ending before a member, which the first run does not start
/// with.
static Id hashLineBefore(StringRef Text, size_t Start, bool IsFirst) {
  StringRef Above = Text.take_front(Start);
  bool Windows = !IsFirst && Above.ends_with("\r\n");
  Above.consume_back("\n");
  return combine(Id(Windows),
                 Id(Above.substr(Above.rfind('\n') + 1).contains("NOLINT")));
}

/// The raw lexer does not report a comment that is never closed.
static bool mayEndInComment(StringRef AfterCode) {
  return AfterCode.contains("/*") &&
         !AfterCode.rsplit("/*").second.contains("*/");
}

CodeLines findCodeLines(StringRef Text) {
  CodeLines Result;
  if (hasUnusualLineEnds(Text))
    return Result;
  Id Sum =
      combine(Id(looksGenerated(Text)), Id(Text.starts_with("\xEF\xBB\xBF")));
  bool Suppresses = Text.contains("NOLINT");
  int64_t OpenBlocks = 0;
  uint32_t Last = 0;
  std::vector<RunOfTokens> Runs = findRunsOfTokens(Text);
  if (mayEndInComment(Text.substr(Runs.empty() ? 0 : Runs.back().Bytes.End)))
    return Result;
  for (const RunOfTokens &Run : Runs) {
    StringRef Passed =
        Text.slice(std::exchange(Last, Run.Bytes.Begin), Run.Bytes.Begin);
    Result.Runs.push_back(
        {uint32_t(Passed.size()), uint32_t(Passed.count('\n'))});
    if (Suppresses)
      OpenBlocks += int64_t(Passed.count("NOLINTBEGIN")) -
                    int64_t(Passed.count("NOLINTEND"));
    StringRef Tail = Text.slice(Run.Bytes.End, Text.find('\n', Run.Bytes.End));
    if (Run.InDirective && Tail.count("/*") > Tail.count("*/"))
      return {};
    // The facts of a keyword say what follows it.
    size_t Seen =
        Run.EndsInWord ? Tail.size() - Tail.ltrim(" \t").size() + 1 : 0;
    for (Id Each :
         {idOf(Text.slice(Run.Bytes.Begin, Run.Bytes.End)), idOf(Run.Spacing),
          idOf(Run.InDirective ? Tail : Tail.take_front(Seen)),
          Id(Tail.contains("NOLINT")), Id(OpenBlocks > 0),
          hashLineBefore(Text, Run.Bytes.Begin, Result.Runs.size() == 1)})
      Sum = combine(Sum, Each);
  }
  Result.Digest = Sum;
  return Result;
}

std::vector<Move> movesBetween(const CodeLines &Before,
                               const CodeLines &After) {
  std::vector<Move> Moves;
  Move Next{.Before = {0, UINT32_MAX}};
  for (auto [Old, New] : llvm::zip(Before.Runs, After.Runs)) {
    Next.Before.Begin += Old.Bytes;
    Next.Bytes += int64_t(New.Bytes) - Old.Bytes;
    Next.Lines += int64_t(New.Lines) - Old.Lines;
    if (!Moves.empty())
      Moves.back().Before.End = Next.Before.Begin;
    Moves.push_back(Next);
  }
  return Moves;
}

} // namespace vtidy

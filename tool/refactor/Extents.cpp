#include "refactor/Extents.h"

namespace vtidy {

using namespace clang;

static bool hasDirectiveIn(const LexedFile &File, Range Bytes,
                           bool CountsConditionals) {
  return llvm::any_of(File.Directives, [&](const Tokens &Line) {
    return Line.size() > 0 && Bytes.contains(Line[0].Offset) &&
           (CountsConditionals || !Line[0].isAnyOf({"if", "ifdef", "ifndef",
                                                    "elif", "else", "endif"}));
  });
}

static size_t findFirstToken(const LexedFile &File, size_t First) {
  const Tokens &Code = File.Code;
  while (First > 0 && !Code[First - 1].is(tok::semi, tok::l_brace, tok::r_brace,
                                          tok::colon)) {
    const RawToken &Last = Code[First - 1];
    if (Last.Line + 1 < Code[First].Line ||
        hasDirectiveIn(File, {Last.Offset, Code[First].Offset}, true))
      break;
    size_t Start =
        Last.is(tok::r_paren, tok::r_square) ? Last.Match : First - 1;
    if (Start == NoToken)
      return NoToken;
    if (Last.is(tok::r_paren) && Code[Start - 1].isWord())
      --Start;
    if (Last.Line != Code[First].Line && !Last.is(tok::r_square) &&
        !Code[Start].isAnyOf({"__attribute__", "__declspec"}))
      return NoToken;
    First = Start;
  }
  return First;
}

static size_t findLastToken(const Tokens &Code, size_t Last) {
  if (Code[Last].is(tok::r_brace))
    return Code[Last + 1].is(tok::comma) ? NoToken
                                         : Last + Code[Last + 1].is(tok::semi);
  for (++Last; !Code[Last].is(tok::semi); Last = Code.skip(Last))
    if (Code[Last].is(tok::comma, tok::l_brace, tok::r_brace, tok::eof))
      return NoToken;
  return Last;
}

std::optional<Range> findExtent(const LexedFile &File, Range Parsed,
                                uint32_t Name) {
  const Tokens &Code = File.Code;
  size_t First = findFirstToken(File, Code.from(Parsed.Begin));
  size_t Last = findLastToken(Code, Code.from(Parsed.End) - 1);
  if (First == NoToken || Last == NoToken)
    return std::nullopt;
  // `static int a, b;` and `struct { int x; } c;` declare more than the name.
  for (size_t I = First; I < Last && Code[I].Offset < Name; I = Code.skip(I))
    if (Code[I].is(tok::comma, tok::l_brace, tok::semi))
      return std::nullopt;
  Range Whole{Code[First].Offset, Code[Last].end()};
  if (hasDirectiveIn(File, Whole, false) ||
      llvm::any_of(File.Conditionals, [&](Range Arm) {
        return (Arm.Begin > Whole.Begin && Arm.Begin < Whole.End) !=
               (Arm.End > Whole.Begin && Arm.End < Whole.End);
      }))
    return std::nullopt;
  return Whole;
}

} // namespace vtidy

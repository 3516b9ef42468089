#include "change/Alignment.h"
#include "change/TextLines.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MathExtras.h"
#include <map>
#include <set>

namespace vtidy {

using llvm::StringRef;

namespace {

/// A token, by its line and its position in that line.
struct TokenPosition {
  size_t Line, Index;

  auto operator<=>(const TokenPosition &) const = default;
};

/// The columns of the tokens of a text, for one width of a tab.
class Columns {
public:
  Columns(StringRef Text, llvm::ArrayRef<TextLine> Lines, unsigned TabWidth)
      : TabWidth(TabWidth), IsUnicode(llvm::json::isUTF8(Text)) {
    for (const TextLine &Line : Lines) {
      std::vector<unsigned> &Row = ByLine.emplace_back();
      uint32_t At = Line.Bytes.Begin;
      for (const TextToken &Token : Line.Tokens)
        Row.push_back(
            after(Row.empty() ? 0 : Row.back(),
                  Text.slice(std::exchange(At, Token.Offset), Token.Offset)));
    }
  }

  unsigned of(TokenPosition P) const { return ByLine[P.Line][P.Index]; }

  std::optional<TokenPosition> find(size_t Line, unsigned Column) const {
    auto Found = llvm::lower_bound(ByLine[Line], Column);
    if (Found == ByLine[Line].end() || *Found != Column)
      return std::nullopt;
    return TokenPosition{Line, size_t(Found - ByLine[Line].begin())};
  }

  /// The column after some text that starts in `Column`.
  unsigned after(unsigned Column, StringRef Text) const {
    for (char C : Text)
      if (C == '\n')
        Column = 0;
      else if (C == '\t')
        Column = llvm::alignTo(Column + 1, TabWidth);
      else if (!IsUnicode || (C & 0xC0) != 0x80)
        ++Column;
    return Column;
  }

  unsigned TabWidth;

private:
  bool IsUnicode;
  std::vector<std::vector<unsigned>> ByLine;
};

/// Works from left to right, since a column depends on all blanks before it.
class Aligner {
public:
  Aligner(StringRef Text, llvm::ArrayRef<Edit> Edits);
  std::vector<Edit> run();

private:
  const TextToken &token(TokenPosition P) const {
    return Lines[P.Line].Tokens[P.Index];
  }
  StringRef textOf(Range R) const { return Text.slice(R.Begin, R.End); }
  Range blanksBefore(uint32_t Offset) const;
  bool isPadded(TokenPosition P) const;
  bool isIndented(size_t Line) const;
  unsigned countAligned(const Columns &With) const;

  unsigned newColumn(size_t Line, uint32_t Offset, bool AfterInsertion) const;
  unsigned newColumn(TokenPosition P) const {
    return newColumn(P.Line, token(P).Offset, /*AfterInsertion=*/false);
  }
  std::optional<Range> gapBefore(TokenPosition P) const;
  std::string fill(unsigned From, unsigned To, bool WithTabs) const;
  void setGap(Range Gap, std::string Blanks);

  bool mayAnchor(TokenPosition Above, TokenPosition Start) const;
  void followAnchor(size_t Line);
  StringRef kindOf(TokenPosition P) const;
  std::vector<TokenPosition> columnFrom(TokenPosition Top) const;
  void realign(llvm::ArrayRef<TokenPosition> Column);

  StringRef Text;
  std::vector<TextLine> Lines;
  Columns Old;
  /// The given edits and the new ones, by the line that they start in.
  std::map<size_t, std::set<Edit>> ByLine;
  std::map<Range, std::string> Gaps;
};

} // namespace

Aligner::Aligner(StringRef Text, llvm::ArrayRef<Edit> Edits)
    : Text(Text), Lines(splitLines(Text)), Old(Text, Lines, 4) {
  if (Text.contains('\t'))
    for (unsigned TabWidth : {8, 2})
      if (Columns Other(Text, Lines, TabWidth);
          countAligned(Other) > countAligned(Old))
        Old = std::move(Other);
  for (const Edit &Each : Edits)
    for (size_t Line = lineAt(Lines, Each.Bytes.Begin),
                Last = lineAt(Lines, Each.Bytes.End);
         Line <= Last; ++Line)
      ByLine[Line].insert(Each);
}

Range Aligner::blanksBefore(uint32_t Offset) const {
  return {uint32_t(Text.take_front(Offset).rtrim(" \t").size()), Offset};
}

bool Aligner::isPadded(TokenPosition P) const {
  StringRef Blanks = textOf(blanksBefore(token(P).Offset));
  return P.Index > 0 && !Blanks.empty() && Blanks != " ";
}

/// Whether the line starts with blanks and a token, and is no directive.
bool Aligner::isIndented(size_t Line) const {
  return !Lines[Line].StartsInToken && !Lines[Line].Tokens.empty() &&
         token({Line, 0}).Text != "#" && token({Line, 0}).Text != "\\";
}

/// How many tokens look as if they were put under one of the line above.
unsigned Aligner::countAligned(const Columns &With) const {
  unsigned Count = 0;
  for (size_t Line = 1, Above = 0; Line < Lines.size(); ++Line) {
    for (size_t Index = 0; Index < Lines[Line].Tokens.size(); ++Index) {
      TokenPosition P{Line, Index};
      if (std::optional<TokenPosition> Other = With.find(Above, With.of(P)))
        Count +=
            Index == 0 ? mayAnchor(*Other, P) : isPadded(P) && isPadded(*Other);
    }
    if (!Lines[Line].Tokens.empty() && !token({Line, 0}).isComment())
      Above = Line;
  }
  return Count;
}

/// The column of an offset, with the edits so far. Text that is inserted right
/// there comes before it only if `AfterInsertion`.
unsigned Aligner::newColumn(size_t Line, uint32_t Offset,
                            bool AfterInsertion) const {
  unsigned Column = 0;
  uint32_t At = Lines[Line].Bytes.Begin;
  if (auto Edits = ByLine.find(Line); Edits != ByLine.end())
    for (const Edit &Each : Edits->second) {
      if (Each.Bytes.End > Offset ||
          (Each.Bytes.Begin == Offset && !AfterInsertion))
        break;
      Column = Old.after(Column, Text.slice(At, Each.Bytes.Begin));
      Column = Old.after(Column, Each.Text);
      At = Each.Bytes.End;
    }
  return Old.after(Column, Text.slice(At, Offset));
}

/// The blanks that will lie between a token and the one before it, if they can
/// be changed. When `final ` goes from `f() final {`, they are those after `)`.
std::optional<Range> Aligner::gapBefore(TokenPosition P) const {
  Range Gap = blanksBefore(token(P).Offset);
  if (auto Edits = ByLine.find(P.Line); Edits != ByLine.end())
    for (const Edit &Each : llvm::reverse(Edits->second)) {
      if (Each.Bytes.End <= Gap.Begin)
        break;
      if (Each.Text.empty() && Each.Bytes.End == Gap.End)
        Gap = blanksBefore(Each.Bytes.Begin);
      else if (Each.Bytes.Begin < Gap.End ||
               (Each.Text.empty() && Each.Bytes.contains(Gap.End)))
        return std::nullopt;
    }
  if (Gap.Begin == Gap.End || Gap.Begin <= Lines[P.Line].Bytes.Begin)
    return std::nullopt;
  return Gap;
}

std::string Aligner::fill(unsigned From, unsigned To, bool WithTabs) const {
  std::string Blanks;
  for (; WithTabs && Old.after(From, "\t") <= To; From = Old.after(From, "\t"))
    Blanks += '\t';
  return Blanks.append(std::max(From, To) - From, ' ');
}

void Aligner::setGap(Range Gap, std::string Blanks) {
  if (Blanks == textOf(Gap))
    return;
  ByLine[lineAt(Lines, Gap.Begin)].insert({Id::None, Gap, Blanks});
  Gaps[Gap] = std::move(Blanks);
}

/// Whether a line that starts under this token was put there on purpose. An
/// indent of eight lies under whatever follows `virtual `, by chance.
bool Aligner::mayAnchor(TokenPosition Above, TokenPosition Start) const {
  if (Above.Index == 0)
    return false;
  const TextToken &Upper = token(Above), &Lower = token(Start);
  if (Upper.isComment() && Lower.isComment())
    return true;
  StringRef Before = token({Above.Line, Above.Index - 1}).Text;
  if (Before == "return" || StringRef("([{<:=,?").contains(Before.front()))
    return true;
  return !Lower.isWord() && !Upper.isWord() && !Lower.isComment();
}

/// Moves a line as far as the token that it starts under has moved, or else as
/// far as the line that it is indented from.
void Aligner::followAnchor(size_t Line) {
  TokenPosition Start{Line, 0};
  unsigned Column = Old.of(Start);
  size_t Parent = Line;
  do {
    if (Column == 0 || Parent-- == 0)
      return;
  } while (!isIndented(Parent) || Old.of({Parent, 0}) > Column);
  auto Edits = ByLine.find(Line);
  Range Indent = blanksBefore(token(Start).Offset);
  if (!ByLine.contains(Parent) ||
      (Edits != ByLine.end() &&
       Edits->second.begin()->Bytes.Begin < Indent.End))
    return;

  Range Outer = blanksBefore(token({Parent, 0}).Offset);
  auto Moved = Gaps.find(Outer);
  StringRef Blanks = textOf(Indent);
  std::optional<TokenPosition> Anchor = Old.find(Parent, Column);
  if (!Anchor || !mayAnchor(*Anchor, Start)) {
    if (Moved == Gaps.end())
      return;
    if (Blanks == textOf(Outer))
      return setGap(Indent, Moved->second);
    Anchor = TokenPosition{Parent, 0};
  }
  unsigned Wanted = newColumn(*Anchor) + Column - Old.of(*Anchor);
  if (Wanted == Column)
    return;
  // Some projects indent with tabs, and align with spaces from there.
  StringRef Tabs = Blanks.rtrim(' ');
  if (Tabs.size() < Blanks.size() && Old.after(0, Tabs) <= Wanted &&
      (Tabs == textOf(Outer).rtrim(' ') ||
       Blanks.size() - Tabs.size() >= Old.TabWidth))
    return setGap(Indent, Tabs.str() + fill(Old.after(0, Tabs), Wanted, false));
  setGap(Indent, fill(0, Wanted, Blanks.contains('\t')));
}

/// Only tokens of one kind form a column. The kind is "" for those that do not.
StringRef Aligner::kindOf(TokenPosition P) const {
  const TextToken &Token = token(P);
  if (P.Index == 0 && Token.Text != "\\")
    return "";
  if (Token.isComment())
    return "//";
  if (Token.Text != "\\" && Token.Depth > 0)
    return "";
  return Token.isWord() || StringRef("*&~").contains(Token.Text.front())
             ? "name"
             : Token.Text.take_front();
}

/// The tokens under `Top`. A column goes on past blank lines, comments and
/// continuation lines.
std::vector<TokenPosition> Aligner::columnFrom(TokenPosition Top) const {
  std::vector<TokenPosition> Column{Top};
  StringRef Kind = kindOf(Top);
  for (size_t Line = Top.Line + 1; Line < Lines.size(); ++Line) {
    std::optional<TokenPosition> Next = Old.find(Line, Old.of(Top));
    if (Next && kindOf(*Next) == Kind && gapBefore(*Next)) {
      Column.push_back(*Next);
      continue;
    }
    if (Next && Kind == "\\" && kindOf(*Next) == Kind)
      continue;
    bool IsAside = !isIndented(Line) || token({Line, 0}).isComment() ||
                   token({Line, 0}).Depth > 0;
    if (!IsAside || Kind == "\\")
      break;
  }
  return Column;
}

void Aligner::realign(llvm::ArrayRef<TokenPosition> Column) {
  StringRef Kind = kindOf(Column.front());
  bool Padded =
      llvm::any_of(Column, [&](TokenPosition P) { return isPadded(P); });
  // Names can share a column by chance, but comments hardly do.
  bool Deliberate = Column.size() == 1 ? Padded && Kind == "\\"
                                       : Padded || Kind == "//" || Kind == "\\";
  if (!Deliberate)
    return;
  unsigned Target = Old.of(Column.front()), First = newColumn(Column.front());
  if (llvm::all_of(Column,
                   [&](TokenPosition P) { return newColumn(P) == First; }) &&
      (First == Target || Kind != "\\"))
    return;

  auto StartOf = [&](TokenPosition P) {
    return newColumn(P.Line, gapBefore(P)->Begin, /*AfterInsertion=*/true);
  };
  unsigned Widest = 0, Margin = Kind == "//" ? 2 : 1;
  bool Tabs = false;
  for (TokenPosition P : Column) {
    Widest = std::max(Widest, StartOf(P));
    Tabs |= textOf(*gapBefore(P)).contains('\t');
    if (textOf(*gapBefore(P)).size() == 1)
      Margin = 1;
  }
  if (Widest + Margin > Target)
    Target = llvm::alignTo(Widest + Margin, Tabs ? Old.TabWidth : 1);
  for (TokenPosition P : Column) {
    Range Gap = *gapBefore(P);
    bool WithTabs = textOf(Gap).contains('\t') || (Tabs && textOf(Gap) == " ");
    if (newColumn(P) != Target)
      setGap(Gap, fill(StartOf(P), Target, WithTabs));
  }
}

std::vector<Edit> Aligner::run() {
  // In one column, the anchors move before the lines that start under them.
  std::vector<std::tuple<unsigned, bool, TokenPosition>> Work;
  for (size_t Line = 0; Line < Lines.size(); ++Line)
    for (size_t Index = 0; Index < Lines[Line].Tokens.size(); ++Index)
      if (Index > 0 ? !kindOf({Line, Index}).empty() : isIndented(Line))
        Work.emplace_back(Old.of({Line, Index}), Index == 0,
                          TokenPosition{Line, Index});
  llvm::sort(Work);

  std::set<TokenPosition> Done;
  for (const auto &[Column, StartsLine, P] : Work) {
    if (StartsLine) {
      followAnchor(P.Line);
    } else if (!Done.contains(P) && gapBefore(P)) {
      std::vector<TokenPosition> Members = columnFrom(P);
      Done.insert(Members.begin(), Members.end());
      realign(Members);
    }
  }
  std::vector<Edit> Result;
  for (const auto &[Gap, Blanks] : Gaps)
    Result.push_back({Id::None, Gap, Blanks});
  return Result;
}

std::vector<Edit> keepAlignment(StringRef Text, llvm::ArrayRef<Edit> Edits) {
  std::vector<Edit> Result = Aligner(Text, Edits).run();
  for (Edit &Each : Result)
    Each.File = Edits.front().File;
  return Result;
}

} // namespace vtidy

#include "change/Leftovers.h"
#include "change/TextLines.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace vtidy {

using llvm::StringRef;

bool removesDeclarations(StringRef Text, const Patch &Edits) {
  return !Edits.edits().empty() &&
         llvm::all_of(Edits.edits(), [&](const Edit &Each) {
           StringRef Old = Text.slice(Each.Bytes.Begin, Each.Bytes.End);
           return Each.Text.empty() &&
                  (Old.ends_with(";") || Old.ends_with("}"));
         });
}

/// Comments that come in pairs, and count as code.
static constexpr std::pair<StringRef, StringRef> Marks[] = {
    {"@{", "@}"},
    {"NOLINTBEGIN", "NOLINTEND"},
    {"clang-format off", "clang-format on"}};

Patch removeEmptiedLines(StringRef Text, const Patch &Edits) {
  Patch Result;
  for (Edit Each : Edits.edits()) {
    size_t Start = Text.take_front(Each.Bytes.Begin).rfind('\n') + 1;
    size_t End = Text.find('\n', Each.Bytes.End);
    if (Each.Text.empty() && End != StringRef::npos &&
        Text.slice(Start, Each.Bytes.Begin).trim().empty() &&
        Text.slice(Each.Bytes.End, End).trim().empty())
      Each.Bytes = {uint32_t(Start), uint32_t(End + 1)};
    Result.add(Each);
  }
  return Result;
}

namespace {

/// Decides which lines go. A position past the last line stands for either end
/// of the file.
class LineRemover {
public:
  explicit LineRemover(StringRef Text);

  /// Returns the bytes to delete if the declaration shares a line with others.
  std::optional<Range> remove(Range Bytes);
  std::vector<Range> finish();

private:
  enum class Role : uint8_t { Blank, Comment, Label, Closer, Code, Edge };
  /// The lines [First, End).
  struct Span {
    size_t First, End;
  };

  Role classify(size_t Line) const;
  Role roleOf(size_t Line) const {
    return Line < Roles.size() ? Roles[Line] : Role::Edge;
  }
  StringRef textOf(size_t Line) const {
    return Line < Lines.size()
               ? Text.slice(Lines[Line].Bytes.Begin, Lines[Line].Bytes.End)
               : "";
  }
  /// Its tokens but for comments, with a blank after each.
  std::string codeOf(size_t Line) const;
  size_t indentOf(size_t Line) const;
  /// The nearest line that stays, from `Line` on, in the direction of `Step`.
  size_t kept(size_t Line, int Step, bool SkipBlanks = true) const;
  bool endsSection(size_t Line) const {
    return llvm::is_contained({Role::Label, Role::Closer, Role::Edge},
                              roleOf(Line));
  }
  bool isRuler(size_t Line) const;
  /// The comment lines that end just before `End`, and are no more indented
  /// than `Indent`.
  Span commentBefore(size_t End, size_t Indent) const;
  bool names(Span Comment, Span Declaration) const;
  void removeComment(Span Declaration);
  bool removeEmptied(size_t Line, size_t Indent);
  void removeBlanks(size_t Above, size_t Below);

  StringRef Text;
  std::vector<TextLine> Lines;
  std::vector<Role> Roles;
  llvm::BitVector Gone;
  std::vector<Span> Declarations;
};

} // namespace

LineRemover::LineRemover(StringRef Text) : Text(Text), Lines(splitLines(Text)) {
  if (textOf(Lines.size() - 1).empty())
    Lines.pop_back();
  Gone.resize(Lines.size());
  for (size_t Line = 0; Line < Lines.size(); ++Line)
    Roles.push_back(classify(Line));
}

std::string LineRemover::codeOf(size_t Line) const {
  std::string Code;
  if (Line < Lines.size())
    for (const TextToken &Each : Lines[Line].Tokens)
      if (!Each.isComment())
        Code += Each.Text.str() + " ";
  return Code;
}

LineRemover::Role LineRemover::classify(size_t Line) const {
  std::string Code = codeOf(Line);
  // The rest of a comment or literal is of a kind with its start.
  if (Code.empty() && Lines[Line].StartsInToken)
    return Roles.back() == Role::Comment ? Role::Comment : Role::Code;
  if (Lines[Line].Tokens.empty())
    return Role::Blank;
  auto IsIn = [&](const auto &Pair) {
    return textOf(Line).contains(Pair.first) ||
           textOf(Line).contains(Pair.second);
  };
  if (Code.empty())
    return llvm::any_of(Marks, IsIn) ? Role::Code : Role::Comment;
  auto [First, Rest] = StringRef(Code).split(' ');
  if (llvm::is_contained({"public", "protected", "private"}, First) &&
      Rest.ends_with(": ") && Rest.count(' ') <= 2)
    return Role::Label;
  return First == "}" ? Role::Closer : Role::Code;
}

size_t LineRemover::indentOf(size_t Line) const {
  StringRef Blanks =
      textOf(Line).take_while([](char C) { return C == ' ' || C == '\t'; });
  return Blanks.size() + 3 * Blanks.count('\t');
}

size_t LineRemover::kept(size_t Line, int Step, bool SkipBlanks) const {
  while (Line < Lines.size() &&
         (Gone[Line] || (SkipBlanks && Roles[Line] == Role::Blank)))
    Line += Step;
  return Line;
}

bool LineRemover::isRuler(size_t Line) const {
  return roleOf(Line) == Role::Comment &&
         llvm::any_of(StringRef("-=*/_~#"), [&](char C) {
           return textOf(Line).contains(std::string(8, C));
         });
}

std::optional<Range> LineRemover::remove(Range Bytes) {
  Span Whole{lineAt(Lines, Bytes.Begin), lineAt(Lines, Bytes.End - 1) + 1};
  auto HasCode = [&](size_t Line, Range Part) {
    return llvm::any_of(Lines[Line].Tokens, [&](const TextToken &Each) {
      return !Each.isComment() && Part.contains(Each.Offset);
    });
  };
  bool Follows = HasCode(Whole.End - 1, {Bytes.End, UINT32_MAX});
  if (Follows) {
    Bytes.End = Text.find_first_not_of(" \t", Bytes.End);
    return Bytes;
  }
  if (HasCode(Whole.First, {0, Bytes.Begin}) ||
      Lines[Whole.First].StartsInToken) {
    Bytes.Begin = Text.take_front(Bytes.Begin).rtrim(" \t").size();
    return Bytes;
  }
  // Some projects put the comment below, and indent it.
  while (Whole.End < Lines.size() &&
         ((Lines[Whole.End].StartsInToken && codeOf(Whole.End).empty()) ||
          (Roles[Whole.End] == Role::Comment &&
           (indentOf(Whole.End) > indentOf(Whole.First) ||
            textOf(Whole.End).ltrim().substr(3).starts_with("<")))))
    ++Whole.End;
  if (Whole.End < Lines.size() && Lines[Whole.End].StartsInToken)
    return Bytes;
  Gone.set(Whole.First, Whole.End);
  Declarations.push_back(Whole);
  return std::nullopt;
}

LineRemover::Span LineRemover::commentBefore(size_t End, size_t Indent) const {
  size_t First = End;
  for (size_t Line = End - 1; roleOf(Line) == Role::Comment && !Gone[Line];
       --Line) {
    if (Lines[Line].StartsInToken)
      continue;
    if (indentOf(Line) > Indent)
      break;
    First = Line;
  }
  return {First, End};
}

/// Whether the comment holds the name of the function that is declared.
bool LineRemover::names(Span Comment, Span Declaration) const {
  std::string Code;
  for (size_t Line = Declaration.First; Line < Declaration.End; ++Line)
    Code += codeOf(Line);
  StringRef Name = StringRef(Code).split(" (").first.rsplit(' ').second;
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Text.slice(Lines[Comment.First].Bytes.Begin,
                               Lines[Comment.End - 1].Bytes.End),
                    Words, " \t\r\n/*:.,()`'\"");
  return llvm::is_contained(Words, Name);
}

/// A doc comment is about one declaration, as is one that names it. Else a
/// plain one about all that follow it without a gap, and one with a ruler about
/// all up to the next ruler.
void LineRemover::removeComment(Span Declaration) {
  Span Above = commentBefore(Declaration.First, indentOf(Declaration.First));
  // A banner may stand apart.
  if (size_t Last = kept(Declaration.First - 1, -1);
      Above.First == Above.End && isRuler(Last))
    if (Span Banner = commentBefore(Last + 1, indentOf(Declaration.First));
        Banner.First != Banner.End && names(Banner, Declaration))
      Above = Banner;
  // The first comment in a file is about the file.
  if (Above.First == Above.End || Above.First == 0 ||
      (Above.End < Lines.size() && Lines[Above.End].StartsInToken))
    return;
  if (names(Above, Declaration)) {
    Gone.set(Above.First, Above.End);
    return;
  }
  size_t Next = kept(Declaration.End, 1);
  bool HeadsOthers =
      roleOf(kept(Declaration.End, 1, /*SkipBlanks=*/false)) == Role::Code &&
      !StringRef(codeOf(Next)).starts_with("#");
  size_t From = Above.End;
  for (size_t Line = Above.End; Line-- > Above.First;) {
    if (Lines[Line].StartsInToken)
      continue;
    StringRef Start = textOf(Line).ltrim().take_front(3);
    bool Doc = llvm::is_contained({"///", "//!", "/**", "/*!"}, Start);
    if (isRuler(Line) && !endsSection(Next) && !isRuler(Next)) {
      // All that lies between two rulers is part of the heading.
      if (llvm::any_of(llvm::seq(From, Above.End),
                       [&](size_t Each) { return isRuler(Each); }))
        From = Above.End;
      break;
    }
    if (!Doc && HeadsOthers)
      break;
    From = Line;
  }
  Gone.set(From, Above.End);
}

/// Removes what enclosed or headed the lines around `Line`, if that was all.
bool LineRemover::removeEmptied(size_t Line, size_t Indent) {
  size_t Above = kept(Line, -1), Below = kept(Line, 1);
  std::string Opener = codeOf(Above), Closer = codeOf(Below);
  if (roleOf(Above) == Role::Comment && endsSection(Below)) {
    Span Heading = commentBefore(Above + 1, Indent);
    if (Heading.First == Heading.End || Heading.First == 0 ||
        roleOf(Heading.First - 1) == Role::Code)
      return false;
    Gone.set(Heading.First, Heading.End);
    return true;
  }
  if (roleOf(Above) == Role::Label && endsSection(Below)) {
    Gone.set(Above);
    return true;
  }
  size_t First = Above;
  if (Opener == "{ " && codeOf(Above - 1) == "namespace ")
    Opener = codeOf(--First) + Opener;
  bool InMarks = Opener.empty() && Closer.empty() &&
                 llvm::any_of(Marks, [&](const auto &Pair) {
                   return textOf(Above).contains(Pair.first) &&
                          textOf(Below).contains(Pair.second);
                 });
  if (!InMarks &&
      (Opener != "namespace { " || (Closer != "} " && Closer != "} ; ")) &&
      (!StringRef(Opener).starts_with("# if") || Closer != "# endif "))
    return false;
  while (InMarks &&
         (Lines[First].StartsInToken || textOf(First - 1).contains("@name") ||
          textOf(First - 1).contains("\\name")))
    --First;
  if (Below + 1 < Lines.size() && Lines[Below + 1].StartsInToken)
    return false;
  Gone.set(First, Below + 1);
  return true;
}

/// Between two lines that stay, one run of blank lines is enough.
void LineRemover::removeBlanks(size_t Above, size_t Below) {
  std::vector<Span> Runs{{Above + 1, Above + 1}};
  for (size_t Line = Above + 1; Line < Below; ++Line)
    if (!Gone[Line])
      Runs.back().End = Line + 1;
    else
      Runs.push_back({Line + 1, Line + 1});
  auto Shorter = [](Span A, Span B) {
    return A.End - A.First < B.End - B.First;
  };
  Span Stays = *llvm::max_element(Runs, Shorter);
  if (roleOf(Below) == Role::Closer || roleOf(Below) == Role::Edge)
    Stays = Runs.back();
  else if (roleOf(Above) == Role::Label || roleOf(Above) == Role::Edge ||
           StringRef(codeOf(Above)).ends_with("{ "))
    Stays = Runs.front();
  Gone.set(Above + 1, Below);
  Gone.reset(Stays.First, Stays.End);
}

std::vector<Range> LineRemover::finish() {
  // From the end, so that a heading sees which of its declarations stay.
  for (Span Each : llvm::reverse(Declarations))
    removeComment(Each);
  for (Span Each : Declarations)
    while (removeEmptied(Each.First, indentOf(Each.First)))
      continue;
  size_t Done = 0;
  for (Span Each : Declarations)
    if (Each.First >= Done) {
      Done = kept(Each.First, 1);
      removeBlanks(kept(Each.First, -1), Done);
    }
  std::vector<Range> Bytes;
  for (size_t Line : Gone.set_bits())
    Bytes.push_back(Lines[Line].Bytes);
  return Bytes;
}

Patch removeLeftovers(StringRef Text, const Patch &Edits) {
  // Declarations side by side on a line go as one.
  std::vector<Range> Merged;
  for (const Edit &Each : Edits.edits())
    if (!Merged.empty() &&
        Text.slice(Merged.back().End, Each.Bytes.Begin).trim(" \t").empty())
      Merged.back().End = Each.Bytes.End;
    else
      Merged.push_back(Each.Bytes);
  LineRemover Remover(Text);
  std::vector<Range> All;
  for (Range Each : Merged)
    if (std::optional<Range> Inline = Remover.remove(Each))
      All.push_back(*Inline);
  llvm::append_range(All, Remover.finish());
  Patch Result;
  for (Range Each : normalize(std::move(All)))
    Result.add(Edit{Edits.edits().begin()->File, Each, ""});
  return Result;
}

} // namespace vtidy

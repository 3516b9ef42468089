// Prints a Patch as a unified diff. The edits say what changed, so there is
// nothing to search for.

#include "change/Patch.h"
#include "llvm/ADT/STLExtras.h"

namespace vtidy {

using llvm::StringRef;

namespace {

/// Whole lines of the original, and what takes their place.
struct Replacement {
  size_t Begin, End;
  std::string Text;
};

} // namespace

static size_t startOfLine(StringRef Text, size_t Offset) {
  return Text.rfind('\n', Offset) + 1;
}

static size_t startOfNextLine(StringRef Text, size_t Offset) {
  return std::min(Text.find('\n', Offset), Text.size() - 1) + 1;
}

static std::vector<Replacement> changesOf(const std::set<Edit> &Edits,
                                          StringRef Text) {
  std::vector<Replacement> Changes;
  for (const Edit &Each : Edits) {
    if (size_t Begin = startOfLine(Text, Each.Bytes.Begin);
        Changes.empty() || Begin > Changes.back().End)
      Changes.push_back({Begin, Begin});
    Replacement &Last = Changes.back();
    bool DeletesLines =
        Each.Text.empty() &&
        Each.Bytes.Begin == startOfLine(Text, Each.Bytes.Begin) &&
        Each.Bytes.End == startOfLine(Text, Each.Bytes.End);
    size_t End =
        DeletesLines ? Each.Bytes.End : startOfNextLine(Text, Each.Bytes.End);
    // An earlier edit has copied the rest of its line.
    if (Each.Bytes.Begin < Last.End)
      Last.Text.resize(Last.Text.size() - (Last.End - Each.Bytes.Begin));
    Last.Text += Text.slice(Last.End, Each.Bytes.Begin);
    Last.Text += Each.Text;
    Last.Text += Text.slice(Each.Bytes.End, End);
    Last.End = End;
  }
  return Changes;
}

/// Returns how many lines there are.
static size_t addLines(char Mark, StringRef Text, std::string &To) {
  size_t Count = 0;
  for (; !Text.empty(); ++Count) {
    StringRef Line = Text.take_front(startOfNextLine(Text, 0));
    To += Mark;
    To += Line;
    if (!Line.ends_with("\n"))
      To += "\n\\ No newline at end of file\n";
    Text = Text.drop_front(Line.size());
  }
  return Count;
}

static std::string quoted(const llvm::Twine &Path) {
  std::string Escaped;
  llvm::raw_string_ostream(Escaped).write_escaped(Path.str());
  return Escaped == Path.str() ? Escaped : '"' + Escaped + '"';
}

void Patch::printDiff(StringRef Path, StringRef Text,
                      llvm::raw_ostream &Out) const {
  std::string Old = quoted("a/" + Path), New = quoted("b/" + Path);
  const char *EndOfName = Path.contains(' ') ? "\t\n" : "\n";
  Out << "diff --git " << Old << " " << New << "\n--- " << Old << EndOfName
      << "+++ " << New << EndOfName;

  constexpr size_t ContextLines = 3;
  std::vector<Replacement> Changes = changesOf(Edits, Text);
  size_t Line = 1, Counted = 0;
  int64_t Growth = 0;
  for (auto It = Changes.begin(); It != Changes.end();) {
    size_t At = It->Begin;
    for (size_t I = 0; I < ContextLines && At > 0; ++I)
      At = startOfLine(Text, At - 1);
    Line += Text.slice(std::exchange(Counted, At), At).count('\n');

    std::string Hunk;
    size_t Kept = 0, Removed = 0, Added = 0;
    do {
      Kept += addLines(' ', Text.slice(At, It->Begin), Hunk);
      Removed += addLines('-', Text.slice(It->Begin, It->End), Hunk);
      Added += addLines('+', It->Text, Hunk);
      At = It++->End;
    } while (It != Changes.end() &&
             Text.slice(At, It->Begin).count('\n') <= 2 * ContextLines);
    size_t End = At;
    for (size_t I = 0; I < ContextLines; ++I)
      End = startOfNextLine(Text, End);
    Kept += addLines(' ', Text.slice(At, End), Hunk);

    Out << "@@ -" << Line << "," << Kept + Removed << " +"
        << int64_t(Line) + Growth << "," << Kept + Added << " @@\n"
        << Hunk;
    Growth += int64_t(Added) - int64_t(Removed);
  }
}

} // namespace vtidy

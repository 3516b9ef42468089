#include "change/Reformat.h"
#include "change/TextLines.h"
#include "clang/Format/Format.h"
#include "llvm/Config/llvm-config.h"

namespace vtidy {

using llvm::StringRef;
namespace format = clang::format;
namespace tooling = clang::tooling;

static std::optional<format::FormatStyle> styleFor(StringRef Path,
                                                   StringRef Text) {
#if LLVM_VERSION_MAJOR >= 22
  auto Style = format::getStyle("file", Path, "none", Text, /*FS=*/nullptr,
                                /*AllowUnknownOptions=*/false,
                                [](const llvm::SMDiagnostic &, void *) {});
#else
  auto Style = format::getStyle("file", Path, "none", Text);
#endif
  auto Found = llvm::expectedToOptional(std::move(Style));
  return Found && !Found->DisableFormat ? Found : std::nullopt;
}

/// Leaves out what the edit would write again at its start and its end.
static Edit trimmed(const tooling::Replacement &Whole, StringRef Text) {
  StringRef Old = Text.substr(Whole.getOffset(), Whole.getLength());
  StringRef New = Whole.getReplacementText();
  for (; !Old.empty() && New.starts_with(Old.take_front());
       Old = Old.drop_front())
    New = New.drop_front();
  for (; !Old.empty() && New.ends_with(Old.take_back()); Old = Old.drop_back())
    New = New.drop_back();
  auto Begin = uint32_t(Old.data() - Text.data());
  return {Id::None, {Begin, Begin + uint32_t(Old.size())}, New.str()};
}

static std::vector<Edit> editsOf(const tooling::Replacements &All,
                                 StringRef Text) {
  std::vector<Edit> Edits;
  for (const tooling::Replacement &Each : All)
    if (Text.substr(Each.getOffset(), Each.getLength()) !=
        Each.getReplacementText())
      Edits.push_back(trimmed(Each, Text));
  return Edits;
}

template <class List>
static std::optional<tooling::Replacements> replacementsOf(const List &Edits) {
  tooling::Replacements All;
  for (const Edit &Each : Edits)
    if (llvm::errorToBool(All.add(tooling::Replacement(
            "", Each.Bytes.Begin, Each.Bytes.End - Each.Bytes.Begin,
            Each.Text))))
      return std::nullopt;
  return All;
}

/// The whole file is formatted, as a project's own check does it. Given only a
/// range, clang-format would not move the comments that align with that range.
static std::vector<Edit> complaintsAbout(StringRef Text, StringRef Path,
                                         const format::FormatStyle &Style) {
  return editsOf(
      format::reformat(Style, Text, {tooling::Range(0, Text.size())}, Path),
      Text);
}

/// Whether a declaration or statement ends with this line.
static bool endsDeclaration(const TextLine &Line) {
  if (Line.Tokens.empty() || Line.Tokens.front().Text == "#")
    return true;
  for (const TextToken &Last : llvm::reverse(Line.Tokens))
    if (!Last.isComment() && Last.Text != "\\")
      return Last.Depth == 0 && StringRef(";{}:").contains(Last.Text.front());
  return Line.Tokens.front().Depth == 0;
}

namespace {

/// The declarations and statements of a text that are to stay as they are.
class Untouchable {
public:
  explicit Untouchable(StringRef Text) : Lines(splitLines(Text)) {
    size_t Number = 0;
    for (const TextLine &Line : Lines) {
      Declarations.push_back(Number);
      Number += size_t(endsDeclaration(Line));
    }
    Marked.resize(Number + 1);
  }

  void add(Range Bytes) { std::ranges::fill(marksOf(Bytes), 1); }
  bool overlaps(Range Bytes) { return llvm::is_contained(marksOf(Bytes), 1); }

private:
  llvm::MutableArrayRef<uint8_t> marksOf(Range Bytes) {
    size_t First = Declarations[lineAt(Lines, Bytes.Begin)];
    size_t Last = Declarations[lineAt(Lines, std::max(Bytes.Begin, Bytes.End))];
    return llvm::MutableArrayRef<uint8_t>(Marked).slice(First,
                                                        Last - First + 1);
  }

  std::vector<TextLine> Lines;
  /// The number of each line's declaration.
  std::vector<size_t> Declarations;
  std::vector<uint8_t> Marked;
};

} // namespace

static bool changesOnlyBlanks(const Edit &Each, StringRef Text) {
  // In a macro, a backslash is part of the line break.
  constexpr llvm::StringLiteral Blanks = " \t\r\n\\";
  return Text.slice(Each.Bytes.Begin, Each.Bytes.End).trim(Blanks).empty() &&
         StringRef(Each.Text).trim(Blanks).empty();
}

static std::vector<StringRef> codeOf(StringRef Text) {
  std::vector<StringRef> Code;
  for (const TextLine &Line : splitLines(Text))
    for (const TextToken &Token : Line.Tokens)
      if (!Token.isComment() && Token.Text != "\\")
        Code.push_back(Token.Text);
  return Code;
}

Patch keepFormat(StringRef Path, StringRef Original, const Patch &Edits) {
  std::optional<format::FormatStyle> Style = styleFor(Path, Original);
  std::optional<tooling::Replacements> Fixes = replacementsOf(Edits.edits());
  if (!Style || !Fixes || Fixes->empty())
    return Edits;
  std::string Fixed = Edits.apply(Original);
  std::vector<Edit> Wanted = complaintsAbout(Fixed, Path, *Style);
  if (Wanted.empty())
    return Edits;

  // What clang-format objects to only now is the doing of the fixes.
  Untouchable Kept(Fixed);
  for (const Edit &Each : complaintsAbout(Original, Path, *Style))
    Kept.add({Fixes->getShiftedCodePosition(Each.Bytes.Begin),
              Fixes->getShiftedCodePosition(Each.Bytes.End)});
  for (const Edit &Each : Wanted)
    if (!changesOnlyBlanks(Each, Fixed))
      Kept.add(Each.Bytes);
  llvm::erase_if(Wanted,
                 [&](const Edit &Each) { return Kept.overlaps(Each.Bytes); });
  std::optional<tooling::Replacements> Format = replacementsOf(Wanted);
  if (!Format || Format->empty())
    return Edits;

  Patch Result;
  for (Edit &Each : editsOf(Fixes->merge(*Format), Original)) {
    Each.File = Edits.edits().begin()->File;
    Result.add(Each);
  }
  // A style can ask for the code in a raw string to be formatted too.
  std::string Formatted = Result.apply(Original);
  return codeOf(Formatted) == codeOf(Fixed) ? Result : Edits;
}

} // namespace vtidy

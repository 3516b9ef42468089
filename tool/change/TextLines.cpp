#include "change/TextLines.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace vtidy {

using llvm::StringRef;

static bool isInIdentifier(char C) {
  return llvm::isAlnum(C) || C == '_' || C == '$' || !llvm::isASCII(C);
}

bool TextToken::isWord() const { return isInIdentifier(Text.front()); }

/// Up to the closing quote, or for a `//` comment the end of the line. An
/// apostrophe in `#error don't` ends there too.
static size_t lengthUpTo(char Quote, StringRef Text) {
  for (size_t I = 1; I < Text.size(); ++I) {
    if (Text[I] == '\n' || Text.substr(I).starts_with("\r\n"))
      return I;
    if (Text[I] == Quote)
      return I + 1;
    if (Text.substr(I).starts_with("\\\r\n"))
      I += 2;
    else if (Text[I] == '\\')
      ++I;
  }
  return Text.size();
}

static size_t lengthThrough(StringRef End, StringRef Text, size_t From) {
  size_t At = Text.find(End, From);
  return At == StringRef::npos ? Text.size() : At + End.size();
}

static size_t lengthOfToken(StringRef Text) {
  if (Text.starts_with("//"))
    return lengthUpTo('\n', Text);
  if (Text.starts_with("/*"))
    return lengthThrough("*/", Text, 2);
  if (Text.front() == '"' || Text.front() == '\'')
    return lengthUpTo(Text.front(), Text);
  bool IsNumber = llvm::isDigit(Text.front());
  StringRef Name = Text.take_while(
      [&](char C) { return isInIdentifier(C) || (IsNumber && C == '\''); });
  StringRef Rest = Text.drop_front(Name.size());
  if (!llvm::is_contained({"R", "LR", "uR", "UR", "u8R"}, Name) ||
      !Rest.consume_front("\""))
    return std::max<size_t>(Name.size(), 1);
  return lengthThrough((")" + Rest.split('(').first + "\"").str(), Text,
                       Name.size() + 1);
}

std::vector<TextLine> splitLines(StringRef Text) {
  auto Size = uint32_t(Text.size());
  uint32_t At = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0, Depth = 0;
  std::vector<TextLine> Lines{{.Bytes = {At, Size}}};
  while (At < Size) {
    uint32_t End = At + 1;
    bool IsToken = !llvm::isSpace(Text[At]);
    if (IsToken) {
      StringRef Token = Text.substr(At, lengthOfToken(Text.substr(At)));
      Lines.back().Tokens.push_back({Token, At, Depth});
      End = Lines.back().Tokens.back().end();
      // Both branches of an #if may open a bracket, so a `;` starts afresh.
      if (Token == "(")
        ++Depth;
      else if (Token == ")" && Depth > 0)
        --Depth;
      else if (Token == ";")
        Depth = 0;
    }
    for (; At < End; ++At)
      if (Text[At] == '\n') {
        Lines.back().Bytes.End = At + 1;
        Lines.push_back({.Bytes = {At + 1, Size}, .StartsInToken = IsToken});
      }
  }
  return Lines;
}

size_t lineAt(llvm::ArrayRef<TextLine> Lines, uint32_t Offset) {
  return llvm::partition_point(
             Lines.drop_back(),
             [&](const TextLine &Line) { return Line.Bytes.End <= Offset; }) -
         Lines.begin();
}

} // namespace vtidy

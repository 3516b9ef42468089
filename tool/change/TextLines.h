// Splits C++ text into lines of rough tokens. That is enough to tell the white
// space between tokens from that inside a string or a comment.

#ifndef VTIDY_CHANGE_TEXTLINES_H
#define VTIDY_CHANGE_TEXTLINES_H

#include "facts/Basics.h"

namespace vtidy {

struct TextToken {
  /// A word, a literal, a comment, or one other character.
  llvm::StringRef Text;
  uint32_t Offset = 0;
  /// How many round brackets are open before it.
  uint32_t Depth = 0;

  uint32_t end() const { return Offset + uint32_t(Text.size()); }
  bool isComment() const {
    return Text.starts_with("//") || Text.starts_with("/*");
  }
  bool isWord() const;
};

struct TextLine {
  /// With the line's ending, but without a byte order mark.
  Range Bytes;
  /// The tokens that start in this line.
  std::vector<TextToken> Tokens;
  /// It starts inside a comment or a literal.
  bool StartsInToken = false;
};

/// There is always a last line, which has no ending and may be empty.
std::vector<TextLine> splitLines(llvm::StringRef Text);

/// The position of the line that holds the offset.
size_t lineAt(llvm::ArrayRef<TextLine> Lines, uint32_t Offset);

} // namespace vtidy

#endif

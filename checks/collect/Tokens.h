// Lexes a file without preprocessing it, so that both arms of an `#if` are
// there, one after the other.

#ifndef VTIDY_COLLECT_TOKENS_H
#define VTIDY_COLLECT_TOKENS_H

#include "facts/Basics.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/STLExtras.h"

namespace clang {
class LangOptions;
} // namespace clang

namespace vtidy {

/// A position that no token has. Tokens::operator[] gives an empty one for it.
constexpr size_t NoToken = ~size_t(0) / 2;

struct RawToken {
  clang::tok::TokenKind Kind = clang::tok::eof;
  llvm::StringRef Text;
  uint32_t Offset = 0;
  uint32_t Line = 0;
  /// For a bracket, its partner. A `<` has one only if it looks like a
  /// template's.
  size_t Match = NoToken;
  /// The innermost bracket around it.
  size_t Outer = NoToken;

  template <class... Kinds> bool is(Kinds... Any) const {
    return ((Kind == Any) || ...);
  }
  bool isWord() const { return Kind == clang::tok::raw_identifier; }
  bool isAnyOf(llvm::ArrayRef<llvm::StringRef> Words) const {
    return isWord() && llvm::is_contained(Words, Text);
  }
  /// A word without lower-case letters, as macros are named.
  bool isInCapitals() const;
  uint32_t end() const { return Offset + Text.size(); }
};

/// Looking past either end is allowed.
struct Tokens {
  std::vector<RawToken> All;

  size_t size() const { return All.size(); }
  const RawToken &operator[](size_t I) const {
    static const RawToken None;
    return I < All.size() ? All[I] : None;
  }
  /// The position after the token, or after the brackets that it opens.
  size_t skip(size_t I) const {
    size_t Match = (*this)[I].Match;
    return (Match != NoToken && Match > I ? Match : I) + 1;
  }
  /// The first token that starts at or after a byte.
  size_t from(uint32_t Offset) const;
};

struct LexedFile {
  /// Without comments and directives. A `>>` is two tokens.
  Tokens Code;
  /// Each without its `#`.
  std::vector<Tokens> Directives;
  std::vector<RawToken> Comments;
  /// The arms of each `#if` but the include guard, sorted.
  std::vector<Range> Conditionals;
};

/// How text is lexed where no compile command says.
const clang::LangOptions &rawLanguage();

/// `Text` must be followed by a null byte, as a MemoryBuffer is.
LexedFile lexFile(llvm::StringRef Text, uint32_t FirstLine = 1);

} // namespace vtidy

#endif

// Finds classes, aliases and templates among raw tokens, by their shape alone.
// The tokens need not be well formed. Positions are in the list of tokens.

#ifndef VTIDY_COLLECT_TOKENSHAPES_H
#define VTIDY_COLLECT_TOKENSHAPES_H

#include "collect/Tokens.h"

namespace vtidy {

/// The tokens [Begin, End).
struct Span {
  size_t Begin = 0;
  size_t End = 0;
};

struct ClassShape {
  Span Whole;
  size_t Name = NoToken;
  Span Bases;
  /// The opening brace; at the end of a macro there may be none.
  size_t Body = NoToken;
};

struct AliasShape {
  Span Whole;
  /// A using-directive has none.
  size_t Name = NoToken;
  /// Empty for a pointer, reference or function, which cannot be a base.
  Span Target;
};

struct TemplateShape {
  Span Whole;
  size_t Name = NoToken;
  std::vector<llvm::StringRef> Parameters;
};

/// Each list is in the order of the text.
struct Shapes {
  std::vector<ClassShape> Classes;
  std::vector<AliasShape> Aliases;
  std::vector<TemplateShape> Templates;
};

Shapes findShapes(const Tokens &Code);

/// The first token of the qualified name that ends at `Last`.
size_t startOfName(const Tokens &Code, size_t Last);
/// The first token of the declaration or statement that holds a token.
size_t startOfStatement(const Tokens &Code, size_t Within);

bool isAccess(const RawToken &Token);

} // namespace vtidy

#endif

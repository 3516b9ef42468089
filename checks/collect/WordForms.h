// Tells how each word among raw tokens is used. The list of forms that it
// recognizes is short on purpose: all else is Form::Other.

#ifndef VTIDY_COLLECT_WORDFORMS_H
#define VTIDY_COLLECT_WORDFORMS_H

#include "collect/TokenShapes.h"
#include "facts/Words.h"

namespace vtidy {

class WordForms {
public:
  /// For a macro's body, `MacroParameters` are its parameters.
  WordForms(const Tokens &Code, const Shapes &Found,
            llvm::ArrayRef<llvm::StringRef> MacroParameters = {});

  /// Adds the token to the passage, if it is a word or a pure specifier.
  void add(size_t I, Passage &To) const;
  /// Sets `Computed` and `Open` for a base clause or an alias's target.
  void describe(Span Types, Passage &To) const;
  /// Gives the form `How` to the classes that `Types` may stand for.
  void markTypes(Span Types, Form How);

private:
  Occurrence classify(size_t I) const;
  Occurrence classifyArgument(size_t I) const;
  Occurrence classifyTemplateArgument(size_t I, size_t Angle) const;
  Occurrence classifyByNeighbours(size_t I, size_t Lead, size_t Next) const;
  bool choosesType(size_t Bracket) const;
  Word qualifierOf(size_t I) const;
  bool isInStd(size_t I) const;
  Word contextOfCall(size_t I) const;
  Occurrence as(size_t I, Form How, Word Context = Word::None) const {
    return {wordOf(Code[I].Text), How, Context, Code[I].Line};
  }

  const Tokens &Code;
  /// The forms that follow from a shape, where they are not Other.
  std::vector<Form> Marked;
  std::vector<bool> IsParameter;
};

} // namespace vtidy

#endif

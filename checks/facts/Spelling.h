// Where the tokens of a declaration are written, so that checks/edit can change
// them without a parser.
//
//   virtual int area() const override;
//   ^~~~~~~                 ^^~~~~~~~
//   Virtual     DeclaratorEnd  Override
//
// Offsets count bytes in the file of the declaration's `Loc`. A position is
// recorded only if the text there belongs to this declaration alone, so none
// lies inside a macro.

#ifndef VTIDY_FACTS_SPELLING_H
#define VTIDY_FACTS_SPELLING_H

#include "facts/Basics.h"
#include <optional>

namespace vtidy {

/// A keyword, or the name of a macro that stands for just that keyword.
struct WrittenKeyword {
  Range Bytes;
  /// The number of spaces and tabs on each side.
  uint32_t BlanksBefore = 0;
  uint32_t BlanksAfter = 0;
  /// A `;` or the end of the line follows those blanks.
  bool Trailing = false;

  bool operator==(const WrittenKeyword &) const = default;
  VTIDY_FIELDS(Bytes, BlanksBefore, BlanksAfter, Trailing)
};

/// A method that an included fragment declares has no positions, because the
/// fragment may serve other classes too.
struct MethodSpelling {
  /// This is unset in `virtual void a(), b();`, where two methods share it.
  std::optional<WrittenKeyword> Virtual;
  std::optional<WrittenKeyword> Override;
  std::optional<WrittenKeyword> Final;
  /// Where `override` or `final` would go. This is unset if a macro follows,
  /// which may be `noexcept` in another build.
  std::optional<uint32_t> DeclaratorEnd;
  /// The macros through which the method says these keywords, if any.
  std::string OverrideMacro;
  std::string FinalMacro;
  bool NameFromMacro = false;

  bool operator==(const MethodSpelling &) const = default;
  VTIDY_FIELDS(Virtual, Override, Final, DeclaratorEnd, OverrideMacro,
               FinalMacro, NameFromMacro)
};

struct ClassSpelling {
  /// The end of the name and its template arguments. This is unset unless `:`
  /// or `{` follows, because a macro there may say `final` in another build.
  std::optional<uint32_t> NameEnd;
  /// The macro through which the class says `final`, if any.
  std::string FinalMacro;
  bool NameFromMacro = false;
  /// The unit's language has neither `override` nor `final`.
  bool BeforeCxx11 = false;

  bool operator==(const ClassSpelling &) const = default;
  VTIDY_FIELDS(NameEnd, FinalMacro, NameFromMacro, BeforeCxx11)
};

/// Where the declaration of a member starts, with its attributes and macros.
struct MemberStart {
  enum class LineBreak : uint8_t { None, Lf, CrLf, Last };

  uint32_t Offset = 0;
  /// How the line before ends, or None if other code precedes on this line.
  LineBreak After = LineBreak::None;
  /// The blanks between that line break and the declaration.
  std::string Indentation;

  VTIDY_FIELDS(Offset, After, Indentation)
};

} // namespace vtidy

#endif

// Builds the edits to one declaration from the positions of its tokens (see
// facts/Spelling.h). For example, addFinal() turns
//
//   int area() const override;   into   int area() const final;
//
// These functions say only how an edit is written. Each returns no edit where a
// position that it needs is unknown, and none asks whether the edit is safe.

#ifndef VTIDY_EDIT_TOKENEDITS_H
#define VTIDY_EDIT_TOKENEDITS_H

#include "facts/Classes.h"

namespace vtidy {

/// Removes the keyword with the blanks after it, or with those before it if it
/// ends the line or the declaration.
Edit removeKeyword(Id File, const WrittenKeyword &Keyword);

/// Makes the method non-virtual, by removing `virtual` and any `final`. That is
/// impossible for a method that overrides another.
std::vector<Edit> dropVirtual(const Method &M);

/// Removes `virtual`, `override` and `final`, whichever the method has. Unset
/// if one of them cannot be removed.
std::optional<std::vector<Edit>> dropAllKeywords(const Method &M);

/// `Start` is where the method's specifiers or a destructor's name start.
Edit addVirtual(const Location &Start);

/// Makes an overriding method final. The keyword replaces `override`, or its
/// macro, where the method has one.
std::optional<Edit> addFinal(const Class &In, const Method &M);
std::optional<Edit> addFinal(const Class &C);

/// Inserts `using Base::name;` for each of `Bases`, before the first member of
/// that name and laid out like it.
std::optional<Edit> addUsing(const SharedName &Names,
                             llvm::ArrayRef<const Inherited *> Bases);

} // namespace vtidy

#endif

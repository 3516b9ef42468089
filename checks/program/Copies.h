// What is lost when an object is copied as its base, and which methods are
// meant to copy one.

#ifndef VTIDY_PROGRAM_COPIES_H
#define VTIDY_PROGRAM_COPIES_H

#include "program/Program.h"

namespace vtidy {

/// An override or a field.
struct AddedPart {
  Location Loc;
  /// As in "field 'DashedPen::dash'".
  std::string Description;
};

/// Something that an object of `Class` has, and one of its `Base` lacks. Unset
/// if the two behave alike.
std::optional<AddedPart> findAddedPart(Program &P, Id Class, Id Base);

/// Whether the name has a word such as `clone` or `copy`.
bool isNamedLikeClone(llvm::StringRef Name);

/// For a virtual method that returns a copy of its object, the one class that
/// it creates. None for any other method.
Id findClonedClass(Program &P, const MethodRef &M);

} // namespace vtidy

#endif

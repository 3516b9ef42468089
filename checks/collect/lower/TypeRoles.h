// What a C++ type is to the IR.

#ifndef VTIDY_COLLECT_LOWER_TYPEROLES_H
#define VTIDY_COLLECT_LOWER_TYPEROLES_H

#include "collect/UnitContext.h"
#include "facts/LibraryModels.h"

namespace vtidy {

enum class TypeRole : uint8_t {
  /// Nothing is followed through it: `float`, `std::string`, a struct of such.
  Ignored,
  /// A cell whose value can only decide a branch: `bool`, `int *`.
  Number,
  /// A cell that leads to objects or callables: `Shape *`, `void *`,
  /// `std::function<void()>`, `std::vector<std::unique_ptr<Shape>>`.
  Holder,
  /// A class that has a base or a vtable pointer, or that leads to objects.
  Object,
};

/// References are looked through, and an array has the role of its elements.
TypeRole roleOf(UnitContext &TU, clang::QualType Type);

inline bool isCell(TypeRole Role) {
  return Role == TypeRole::Number || Role == TypeRole::Holder;
}

/// Whether a variable of the type holds the way to an object elsewhere. A
/// `char *` is taken for text, which leads nowhere.
bool leadsToObjects(UnitContext &TU, clang::QualType Type);

/// `Other` for null, and for a class outside the standard library.
LibraryClass libraryClassOf(const clang::CXXRecordDecl *Record);
LibraryClass libraryClassOf(clang::QualType Type);

/// The template argument at `Position`, if it is a type.
clang::QualType typeArgumentOf(const clang::Decl *D, size_t Position = 0);

} // namespace vtidy

#endif

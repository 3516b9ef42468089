// Collects the parts that the objects of a class consist of.

#ifndef VTIDY_COLLECT_OBJECTTYPES_H
#define VTIDY_COLLECT_OBJECTTYPES_H

#include "collect/UnitContext.h"

namespace vtidy {

/// Whether an object of the type has one, itself or in a part at any depth.
bool holdsVtablePointer(UnitContext &TU, clang::QualType Type);
bool holdsVtablePointer(UnitContext &TU, const clang::CXXRecordDecl *Record);

Visibility visibilityOf(UnitContext &TU, const clang::NamedDecl *D);

/// The id under which a call of the constructor finds its body.
Id constructorId(UnitContext &TU, const clang::CXXConstructorDecl *Constructor);

/// Records the class's ObjectType, Constructors and Variables, once.
void recordObjectType(UnitContext &TU, const clang::CXXRecordDecl *Record);

/// The id of a class that an instruction names; `Id::None` for null. Makes sure
/// that the class is recorded.
Id useObjectType(UnitContext &TU, const clang::CXXRecordDecl *Record);

} // namespace vtidy

#endif

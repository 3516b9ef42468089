// Collects what only a refactoring needs: the declarations as they are written,
// each place that names one, and what code assumes of a class's objects.

#ifndef VTIDY_COLLECT_WRITTENCODE_H
#define VTIDY_COLLECT_WRITTENCODE_H

#include "collect/UnitContext.h"

namespace vtidy {

/// Walks all that was parsed outside the system's headers, and the
/// instantiations among the `Reached` functions.
void recordWrittenCode(UnitContext &TU,
                       llvm::ArrayRef<const clang::NamedDecl *> Reached);

/// Records the facts of facts/Declarations.h that the declaration has.
void recordDeclaration(UnitContext &TU, const clang::NamedDecl *D);

/// The id that a Reference to `D` has; None if it has no Declaration.
Id referenceTo(UnitContext &TU, const clang::NamedDecl *D);

/// Records the uses of classes, from Use::Kind::Deleted on, that one statement
/// makes without its children.
void recordClassUses(UnitContext &TU, const clang::Stmt *S,
                     const clang::Decl *Owner);
/// The same for a declaration.
void recordClassUses(UnitContext &TU, const clang::Decl *D);

} // namespace vtidy

#endif

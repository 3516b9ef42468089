// Collects what a class definition says.

#ifndef VTIDY_COLLECT_CLASSES_H
#define VTIDY_COLLECT_CLASSES_H

#include "collect/UnitContext.h"

namespace vtidy {

/// Whether the class is polymorphic, or a template argument can make it so,
/// and it or one of its bases is not foreign.
bool joinsHierarchy(UnitContext &TU, const clang::CXXRecordDecl *Record);

/// Whether other binaries are meant to see the declaration.
bool isExported(UnitContext &TU, const clang::NamedDecl *D);

/// The class behind a pointer, a reference or a smart pointer, or null. A smart
/// pointer is any template whose first argument is the class.
const clang::CXXRecordDecl *pointeeClassOf(clang::QualType Type);

/// The method whose definition decides where the vtable is emitted, or null.
const clang::CXXMethodDecl *keyFunctionOf(const clang::CXXRecordDecl *Record);

/// Every class has a type, so this finds `NiceMock<T>` without a walk. It
/// leaves out lambdas.
void forEachCompleteClass(
    UnitContext &TU,
    llvm::function_ref<void(const clang::CXXRecordDecl *)> Visit);

/// The class with its virtual methods. This requests its polymorphic bases.
Class describeClass(UnitContext &TU, const clang::CXXRecordDecl *Record);
/// Records that, and requests the template that it comes from.
void recordClass(UnitContext &TU, const clang::CXXRecordDecl *Record);

/// Records a ClassDefinition, if the class has external linkage.
void recordClassDefinition(UnitContext &TU, const clang::CXXRecordDecl *Record);

/// Records the methods whose names are close to those of inherited virtual
/// ones.
void recordSimilarNames(UnitContext &TU, const clang::CXXRecordDecl *Record);

/// Records the names that the class shares with its bases.
void recordSharedNames(UnitContext &TU, const clang::CXXRecordDecl *Record);

/// Records where the class's bases and fields lie, and the slots of its vtable.
void recordLayout(UnitContext &TU, const clang::CXXRecordDecl *Record);

/// Adds each method that `Method` overrides, directly or not, nearest first.
void addOverridden(const clang::CXXMethodDecl *Method,
                   llvm::SetVector<const clang::CXXMethodDecl *> &Overridden);

} // namespace vtidy

#endif

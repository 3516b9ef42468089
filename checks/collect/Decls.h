// Questions about Clang's declarations that need no state.

#ifndef VTIDY_COLLECT_DECLS_H
#define VTIDY_COLLECT_DECLS_H

#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"

namespace vtidy {

/// The declaration as written: the template for an instantiation, else itself.
const clang::CXXRecordDecl *patternOf(const clang::CXXRecordDecl *Record);
const clang::FunctionDecl *patternOf(const clang::FunctionDecl *Function);

/// Whether the compiler made the declaration from a template.
bool isInstantiated(const clang::Decl *D);

/// Whether it lies in `std`, at any depth, or in a library's detail namespace.
bool isStandard(const clang::Decl *D);

/// The identifier, or "" for an operator or constructor.
llvm::StringRef identifierOf(const clang::NamedDecl *D);

/// The definition of the class that `Type` is, or null.
const clang::CXXRecordDecl *definitionOf(clang::QualType Type);

/// Calls `Visit` on each class or enum among template arguments, through
/// pointers, references and arrays.
void forEachTag(llvm::ArrayRef<clang::TemplateArgument> Arguments,
                llvm::function_ref<void(const clang::TagDecl *)> Visit);

/// The template arguments of a specialization, else none.
llvm::ArrayRef<clang::TemplateArgument> argumentsOf(const clang::Decl *D);

/// Whether it comes from a precompiled header. What an imported module declares
/// does not count, and is collected as if from a header.
inline bool isPrecompiled(const clang::Decl *D) {
  return D->isFromASTFile() && !D->getOwningModule();
}

} // namespace vtidy

#endif

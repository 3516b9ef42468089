// Collects what function bodies and initializers do.

#ifndef VTIDY_COLLECT_BODIES_H
#define VTIDY_COLLECT_BODIES_H

#include "collect/Recorder.h"

namespace vtidy {

class LinkageFinder;

/// Records the function as a list of steps, and returns whether it hands an
/// object with a vtable pointer on as bytes.
bool recordSteps(Recorder &R, const clang::FunctionDecl *Function);

/// Records the default member initializers of a class as a constructor, which
/// the compiler writes only in units that need it.
void recordImplicitConstructor(Recorder &R, const clang::CXXRecordDecl *Record);

/// Records the Definition of a virtual method, and whether a method forwards.
void recordDefinition(Recorder &R, LinkageFinder &Linkage,
                      const clang::CXXMethodDecl *Method);

/// Calls `Visit` on the body and each initializer of a function.
void forEachStatement(const clang::FunctionDecl *Function,
                      llvm::function_ref<void(const clang::Stmt *)> Visit);

/// Calls `Visit` on the children of `S` that run when it does: not on
/// unevaluated operands or a lambda's body, but on default arguments.
void forEachEvaluatedChild(const clang::Stmt *S,
                           llvm::function_ref<void(const clang::Stmt *)> Visit);

} // namespace vtidy

#endif

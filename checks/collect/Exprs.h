// Questions about Clang's expressions and statements that need no state.

#ifndef VTIDY_COLLECT_EXPRS_H
#define VTIDY_COLLECT_EXPRS_H

#include "collect/Decls.h"
#include "facts/LibraryModels.h"
#include "clang/AST/ExprCXX.h"

namespace vtidy {

/// Strips parentheses, and the nodes that only manage temporaries or defaults.
const clang::Expr *unwrap(const clang::Expr *E);

/// `void *`, or a pointer to a byte type.
bool isBytePointer(clang::QualType Type);

/// Calls `Visit` on the body and each initializer of a function.
void forEachStatement(const clang::FunctionDecl *Function,
                      llvm::function_ref<void(const clang::Stmt *)> Visit);

/// Calls `Visit` on the children of `S` that run when it does: not on
/// unevaluated operands or a lambda's body, but on default arguments.
void forEachEvaluatedChild(const clang::Stmt *S,
                           llvm::function_ref<void(const clang::Stmt *)> Visit);

/// The function that a callable expression names, or a closure's operator.
const clang::FunctionDecl *calleeOf(const clang::Expr *Callable);

/// The parts of a call of a known function, whatever its syntax.
struct CallParts {
  const clang::FunctionDecl *Callee = nullptr;
  /// Null unless the callee is a non-static member that is called on one.
  const clang::Expr *Object = nullptr;
  /// Null for an operator.
  const clang::MemberExpr *Access = nullptr;
  llvm::ArrayRef<const clang::Expr *> Arguments;

  /// Whether the call goes through the vtable, as far as its syntax tells.
  bool isVirtual() const;
  /// The class of the object, before its conversion to the callee's class.
  const clang::CXXRecordDecl *staticClass() const;
  /// The variable, if the callee is one of the algorithms of `std::ranges`,
  /// which are objects.
  const clang::NamedDecl *algorithmObject() const;
};

/// `E` is a call or a construction; `Callee` stays null for anything else.
CallParts dissectCall(const clang::Expr *E);

/// The model of a library function; null if it is none, or is not listed.
const LibraryFunction *libraryModelOf(const clang::FunctionDecl *Callee);
/// The same, also where an object such as `std::ranges::fill` is called.
const LibraryFunction *libraryModelOf(const CallParts &Call);

/// `std::move`, `std::ref` and the like, which return what they are given.
bool isPassThrough(const clang::FunctionDecl *Callee);

/// The argument that has the role, by its letter in the model; else the first.
const clang::Expr *argumentFor(const CallParts &Call,
                               const LibraryFunction &Model, char Role);

/// The type that a placement `new`, or a library function that stands for one,
/// constructs, and the storage for it.
struct Placement {
  clang::QualType Type;
  const clang::Expr *Storage;
};
std::optional<Placement> placementOf(const clang::Expr *E);

} // namespace vtidy

#endif

// Collects what code does with methods and classes, wherever it does it.

#ifndef VTIDY_COLLECT_USES_H
#define VTIDY_COLLECT_USES_H

#include "collect/Exprs.h"
#include "collect/UnitContext.h"

namespace vtidy {

/// Whether the object's dynamic type, or `final`, fixes a virtual call's
/// target at compile time; if so, that target.
const clang::CXXMethodDecl *devirtualize(const clang::CXXMethodDecl *Method,
                                         const clang::Expr *Object);

class UseFinder {
public:
  explicit UseFinder(UnitContext &TU) : TU(TU) {}

  /// Records the uses in `S`, and requests the lambdas and local classes.
  void find(const clang::Stmt *S, const clang::Decl *Owner);

  /// Records the name under each class that its type, or result, leads to.
  void findInType(const clang::NamedDecl *D, const clang::Decl *Owner);
  /// Records the classes that a function with C linkage takes or returns.
  void findInSignature(const clang::FunctionDecl *Function);

private:
  void findIn(const clang::Expr *E, const clang::Decl *Owner);
  void findInCast(const clang::CastExpr *Cast, const clang::Decl *Owner);
  void findOutputs(const CallParts &Call, const clang::Expr *E,
                   const clang::Decl *Owner);
  void findDiscarded(const clang::Stmt *S, const clang::Decl *Owner);
  void addClass(const clang::Decl *Owner, Use::Kind Kind, clang::QualType Type,
                clang::SourceLocation Loc);
  void findInCall(const CallParts &Call, const clang::Expr *E,
                  const clang::Decl *Owner);
  void findVirtualCall(const clang::CXXMethodDecl *Method,
                       const clang::Expr *Object,
                       const clang::CXXRecordDecl *Static, bool Qualified,
                       clang::SourceLocation Loc, const clang::Decl *Owner);
  void add(const clang::Decl *Owner, Use::Kind Kind, const clang::Decl *Target,
           const clang::Decl *Other, clang::SourceLocation Loc);

  UnitContext &TU;
  llvm::DenseSet<
      std::tuple<const clang::Decl *, const clang::Decl *, const clang::Decl *>>
      StaticallyBound;
};

} // namespace vtidy

#endif

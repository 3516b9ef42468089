// Collects where the tokens of calls that may be rewritten stand.

#ifndef VTIDY_COLLECT_CALLSPELLINGS_H
#define VTIDY_COLLECT_CALLSPELLINGS_H

#include "collect/Exprs.h"
#include "collect/UnitContext.h"

namespace vtidy {

/// Records an UnqualifiedCall or a QualifiedCall, if the call is one. `InBody`
/// is false in an initializer.
void recordCallOnThis(UnitContext &TU, const clang::NamedDecl *Caller,
                      const CallParts &Call, bool InBody);

/// Records a WholeObjectCopy, if the call is one. Its result must be unused.
void recordWholeObjectCopy(UnitContext &TU, const clang::NamedDecl *Caller,
                           const clang::CallExpr *Call);

/// Records a NamedRethrow, if the operand names `Caught`.
void recordRethrow(UnitContext &TU, const clang::NamedDecl *Owner,
                   const clang::CXXThrowExpr *Throw,
                   const clang::VarDecl *Caught);

void recordHandlerByValue(UnitContext &TU, const clang::NamedDecl *Owner,
                          const clang::VarDecl *Caught);

} // namespace vtidy

#endif

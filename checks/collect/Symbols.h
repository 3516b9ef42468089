// Collects the graph that a linker sees: functions, variables and vtables, and
// which of them each one names in code built without optimization.

#ifndef VTIDY_COLLECT_SYMBOLS_H
#define VTIDY_COLLECT_SYMBOLS_H

#include "collect/UnitContext.h"
#include "clang/AST/Mangle.h"

namespace vtidy {

class SymbolFinder {
public:
  explicit SymbolFinder(UnitContext &TU) : TU(TU), Mangler(TU.AST) {}

  /// A function or variable; a class stands for its vtable.
  void request(const clang::NamedDecl *D);
  /// Records what was requested and all that it names, libraries included.
  void finish();
  llvm::ArrayRef<const clang::NamedDecl *> reached() const {
    return Requested.getArrayRef();
  }

private:
  Symbol describe(const clang::NamedDecl *D);
  void addDefinition(const clang::ValueDecl *D, Symbol &S);
  void addVtable(const clang::CXXRecordDecl *Record, Symbol &S);

  UnitContext &TU;
  clang::ASTNameGenerator Mangler;
  llvm::SetVector<const clang::NamedDecl *> Requested;
};

} // namespace vtidy

#endif

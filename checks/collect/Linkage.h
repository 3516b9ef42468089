// Collects which of the project's symbols a unit defines and needs. Unlike the
// graph in Symbols.h it keeps only the ends: what a linker must find elsewhere.

#ifndef VTIDY_COLLECT_LINKAGE_H
#define VTIDY_COLLECT_LINKAGE_H

#include "collect/References.h"

namespace vtidy {

class LinkageFinder {
public:
  explicit LinkageFinder(UnitContext &TU) : TU(TU) {}

  /// Notes a definition, if the object file holds it whether or not it is used.
  void add(const clang::ValueDecl *Definition);
  /// Records the ObjectCode of each file.
  void finish();

  /// Sets what a direct call of the method needs.
  void describeCall(const clang::CXXMethodDecl *Method, Definition &Result);

private:
  struct Needs {
    std::vector<Id> Symbols;
    bool HasState = false;
  };

  /// Follows inline code from `Start` to the symbols that it ends in.
  Needs findNeeds(llvm::ArrayRef<const clang::NamedDecl *> Start);
  /// Null unless a unit that names `D` makes its own copy of it.
  const References *expand(const clang::NamedDecl *D);
  std::optional<References> expandFunction(const clang::FunctionDecl *Function);
  std::optional<References> expandVtable(const clang::CXXRecordDecl *Record);

  UnitContext &TU;
  std::map<const clang::Decl *, std::optional<References>> Expanded;
  struct Pending {
    ObjectCode Code;
    std::vector<const clang::NamedDecl *> Named;
  };
  std::map<Facts *, Pending> ByFile;
};

} // namespace vtidy

#endif

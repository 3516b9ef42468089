// What a function, variable or vtable names, in code that is built without
// optimization. A class stands for its vtable.

#ifndef VTIDY_COLLECT_REFERENCES_H
#define VTIDY_COLLECT_REFERENCES_H

#include "collect/UnitContext.h"

namespace vtidy {

struct References {
  /// Functions, global variables and classes, with repeats.
  std::vector<const clang::NamedDecl *> Named;
  /// The methods that it calls through a vtable.
  std::vector<const clang::CXXMethodDecl *> Dispatched;
  bool HasStaticLocal = false;
};

/// For the definition of a function or variable.
References findReferences(UnitContext &TU, const clang::ValueDecl *Definition);

/// The destructors of the bases and members.
std::vector<const clang::NamedDecl *>
findPartDestructors(UnitContext &TU, const clang::CXXRecordDecl *Record);

/// The methods that the class's vtable points to.
std::vector<const clang::CXXMethodDecl *>
findVtableEntries(const clang::CXXRecordDecl *Record);

/// Whether the definition runs, or is kept, without being named.
bool isInitializer(UnitContext &TU, const clang::ValueDecl *Definition);

} // namespace vtidy

#endif

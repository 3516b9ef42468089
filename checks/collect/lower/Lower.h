// Lowers function bodies and initializers to the IR of facts/IR.h.
//
// Each expression becomes one value. That of a variable, such as `Next` in
// `Next->run()`, is its cell; reading it adds a Load:
//
//   %2 = Field Object=%1 Member=Task::Next
//   %3 = Load Cell=%2
//   %4 = Call Callee=Task::run How=Virtual Class=Task Arguments=[%3]
//
// A standard smart pointer gives the same, by its model in LibraryModels.h.

#ifndef VTIDY_COLLECT_LOWER_LOWER_H
#define VTIDY_COLLECT_LOWER_LOWER_H

#include "collect/UnitContext.h"

namespace vtidy {

/// Each records a Function, unless the code does nothing with objects.
void lowerFunction(UnitContext &TU, const clang::FunctionDecl *Definition);
void lowerGlobal(UnitContext &TU, const clang::VarDecl *Definition);

/// The compiler writes a default constructor only in units that need it, so
/// this goes by the class's bases and default member initializers.
void lowerImplicitConstructor(UnitContext &TU,
                              const clang::CXXRecordDecl *Record);

} // namespace vtidy

#endif

// Spares Clang the work on the standard library that no fact comes from.

#ifndef VTIDY_SCAN_PRUNER_H
#define VTIDY_SCAN_PRUNER_H

#include "clang/AST/ASTConsumer.h"
#include <memory>
#include <vector>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace vtidy {

/// Wraps a consumer, so that Clang leaves out the bodies in the standard
/// library that cannot name anything of the project's: those of plain
/// functions, and of templates that are instantiated for standard types alone.
///
/// Adds the functions and variables that are instantiated to `Instantiated`.
std::unique_ptr<clang::ASTConsumer>
prune(std::unique_ptr<clang::ASTConsumer> Inner,
      clang::CompilerInstance &Compiler,
      std::vector<clang::Decl *> &Instantiated);

/// Has Clang parse the body of a standard template only when it is
/// instantiated.
void delayStandardTemplates(clang::CompilerInstance &Compiler);

} // namespace vtidy

#endif

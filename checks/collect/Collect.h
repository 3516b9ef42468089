// Turns a parsed translation unit into facts. This folder holds the only code
// that walks an AST, and it only describes: it knows no check, and writes no
// message and no edit.
//
// A worklist starts with the unit's own declarations. Collecting one may
// request others. For `struct Mock : NiceMock<Shape> { Mock() { reset(); } };`
// the class gives a Class and an ObjectType, and requests its base and its
// constructor. The constructor gives a Function (see lower/Lower.h) and a Use
// of `reset`.

#ifndef VTIDY_COLLECT_COLLECT_H
#define VTIDY_COLLECT_COLLECT_H

#include "facts/Facts.h"
#include "clang/Basic/SourceLocation.h"
#include <memory>

namespace clang {
class ASTContext;
class Decl;
class Preprocessor;
} // namespace clang

namespace vtidy {

/// The inactive `#if` branches of a unit, and the arguments that macros drop.
using SkippedRanges = std::vector<clang::SourceRange>;

/// Call before parsing. The result fills up as the preprocessor runs.
std::shared_ptr<SkippedRanges> watchSkippedRanges(clang::Preprocessor &PP);

struct CollectOptions {
  Detail Level = Detail::Checks;
  /// The functions and variables that were instantiated from precompiled
  /// templates, which no parsed declaration need lead to.
  llvm::ArrayRef<clang::Decl *> Instantiated;
  /// The facts of the precompiled header are known already. An editor's are
  /// not.
  bool PreambleIsCollected = false;
  /// Adds the name of every entity, for printing.
  bool NamesAll = false;
};

/// Collects the facts of the declarations that were parsed, and of whatever
/// they use from a precompiled header.
std::vector<Facts> collect(clang::ASTContext &AST, const SkippedRanges &Skipped,
                           llvm::StringRef Root, const CollectOptions &How);

/// Only the records of the files that the unit read, which cost little.
std::vector<File> collectFiles(clang::ASTContext &AST,
                               const SkippedRanges &Skipped,
                               llvm::StringRef Root);

} // namespace vtidy

#endif

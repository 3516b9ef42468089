// Turns a parsed translation unit into facts. This folder holds the only code
// that walks an AST.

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

/// Collects the facts of the declarations that were parsed, and of whatever
/// they use from a precompiled header.
///
/// `Instantiated` lists functions and variables that were instantiated from
/// precompiled templates, which no parsed declaration need lead to.
std::vector<Facts> collect(clang::ASTContext &AST, const SkippedRanges &Skipped,
                           llvm::StringRef Root, Detail Level,
                           llvm::ArrayRef<clang::Decl *> Instantiated = {});

/// Only the records of the files that the unit read, which cost little.
std::vector<File> collectFiles(clang::ASTContext &AST,
                               const SkippedRanges &Skipped,
                               llvm::StringRef Root);

} // namespace vtidy

#endif

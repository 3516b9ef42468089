// The names of declarations and types, as findings show them.

#ifndef VTIDY_COLLECT_NAMEPRINTER_H
#define VTIDY_COLLECT_NAMEPRINTER_H

#include "clang/AST/ASTContext.h"

namespace vtidy {

class NamePrinter {
public:
  explicit NamePrinter(const clang::ASTContext &AST);

  /// Qualified, without unnamed and inline namespaces.
  std::string of(const clang::NamedDecl *D) const;
  std::string of(clang::QualType Type) const;
  /// `(int, char) const`
  std::string parameters(const clang::FunctionDecl *Function) const;

private:
  clang::PrintingPolicy Policy;
};

} // namespace vtidy

#endif

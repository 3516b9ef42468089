// Gives each declaration an id that is the same in every unit.

#ifndef VTIDY_COLLECT_ENTITYIDS_H
#define VTIDY_COLLECT_ENTITYIDS_H

#include "collect/Decls.h"
#include "collect/SourceFiles.h"

namespace vtidy {

class EntityIds {
public:
  explicit EntityIds(SourceFiles &Files) : Files(Files) {}

  /// `Id::None` for null.
  Id of(const clang::Decl *D);
  Id ofPattern(const clang::CXXRecordDecl *D) { return of(patternOf(D)); }
  Id ofPattern(const clang::FunctionDecl *D) { return of(patternOf(D)); }

  /// An id that does not tell apart two definitions of one name.
  Id ofName(const clang::Decl *D);

  const llvm::DenseMap<const clang::Decl *, Id> &given() const { return Ids; }

private:
  Id compute(const clang::Decl *D);

  SourceFiles &Files;
  llvm::DenseMap<const clang::Decl *, Id> Ids;
};

} // namespace vtidy

#endif

// Finds the methods whose name is close to that of an inherited virtual method.

#include "collect/Classes.h"

using namespace clang;

namespace vtidy {

static bool isClose(StringRef A, StringRef B) {
  // A swap of two letters counts as two edits.
  constexpr unsigned MostEdits = 2;
  return A != B && A.edit_distance_insensitive(B, /*AllowReplacements=*/true,
                                               MostEdits) <= MostEdits;
}

static bool takesTheSame(const ASTContext &AST, const CXXMethodDecl *A,
                         const CXXMethodDecl *B) {
  return A->getMethodQualifiers() == B->getMethodQualifiers() &&
         A->getRefQualifier() == B->getRefQualifier() &&
         std::ranges::equal(A->parameters(), B->parameters(),
                            [&](const ParmVarDecl *X, const ParmVarDecl *Y) {
                              return AST.hasSameUnqualifiedType(X->getType(),
                                                                Y->getType());
                            });
}

static SimilarName::Side sideOf(UnitContext &TU, const CXXMethodDecl *Method) {
  return {
      TU.Ids.of(Method),
      TU.Ids.ofPattern(Method),
      TU.Ids.of(Method->getParent()),
      TU.Names.of(Method->getParent()),
      Method->getName().str(),
      TU.Files.locate(patternOf(Method)->getCanonicalDecl()->getLocation())};
}

void recordSimilarNames(UnitContext &TU, const CXXRecordDecl *Record) {
  if (!Record->isPolymorphic() || Record->getNumBases() == 0 ||
      Record->isDependentContext())
    return;
  SmallVector<const CXXMethodDecl *> Own;
  for (const CXXMethodDecl *Each : Record->methods())
    if (Each->getIdentifier() && Each->isInstance() && !Each->isDeleted() &&
        Each->size_overridden_methods() == 0 &&
        !patternOf(Each)->getLocation().isMacroID())
      Own.push_back(Each);
  if (Own.empty())
    return;
  // Nearest first. A name that a nearer class declares is settled there.
  llvm::SmallSetVector<const CXXRecordDecl *, 8> Lineage;
  Lineage.insert(Record);
  for (size_t I = 0; I < Lineage.size(); ++I)
    for (const CXXBaseSpecifier &Base : Lineage[I]->bases())
      if (const CXXRecordDecl *Parent = definitionOf(Base.getType());
          Parent && Parent->isPolymorphic())
        Lineage.insert(Parent);
  for (const CXXRecordDecl *Base : llvm::drop_begin(Lineage))
    for (const CXXMethodDecl *Virtual : Base->methods()) {
      if (!Virtual->isVirtual() || !Virtual->getIdentifier())
        continue;
      for (const CXXMethodDecl *Each : Own)
        if (Each->getNumParams() == Virtual->getNumParams() &&
            isClose(Each->getName(), Virtual->getName()) &&
            takesTheSame(TU.AST, Each, Virtual) &&
            Virtual->getCorrespondingMethodInClass(Record) == Virtual &&
            llvm::none_of(llvm::drop_begin(Lineage),
                          [&](const CXXRecordDecl *Other) {
                            return !Other->lookup(Each->getDeclName()).empty();
                          }))
          TU.Output.factsOf(Record).SimilarNames.push_back(
              {sideOf(TU, Each), sideOf(TU, Virtual)});
    }
}

} // namespace vtidy

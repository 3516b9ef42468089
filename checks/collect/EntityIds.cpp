#include "collect/EntityIds.h"
#include "clang/AST/ASTContext.h"
#include "clang/Index/USRGeneration.h"

using namespace clang;

namespace vtidy {

Id EntityIds::of(const Decl *D) {
  if (!D)
    return Id::None;
  D = D->getCanonicalDecl();
  if (auto Known = Ids.find(D); Known != Ids.end())
    return Known->second;
  Id Result = compute(D);
  return Ids[D] = Result;
}

Id EntityIds::ofName(const Decl *D) {
  llvm::SmallString<256> USR;
  if (index::generateUSRForDecl(D, USR)) // It has no name.
    USR = std::to_string(Files.locate(D->getLocation()).Offset);
  return idOf(USR);
}

/// A USR tells local entities apart only by their file's base name, and takes
/// two programs' classes of one name to be the same. So the defining file is
/// mixed in, and passed on to members and specializations.
Id EntityIds::compute(const Decl *D) {
  // This spares a USR, which a capture or an anonymous member does not have.
  if (const auto *Field = dyn_cast<FieldDecl>(D))
    return combine(of(Field->getParent()), Field->getIdentifier()
                                               ? idOf(Field->getName())
                                               : Id(Field->getFieldIndex()));
  Id Result = ofName(D);

  const DeclContext *Parent = D->getDeclContext();
  if (Parent->isRecord() || Parent->isFunctionOrMethod()) {
    Result = combine(Result, of(cast<Decl>(Parent)));
  } else if (const auto *Record = dyn_cast<CXXRecordDecl>(D)) {
    // Not for specializations, which one unit may define and another not.
    if (Record->hasDefinition() &&
        !isa<ClassTemplateSpecializationDecl>(Record))
      Result =
          combine(Result, Files.fileOf(Record->getDefinition()->getLocation()));
  }
  if (const auto *Named = dyn_cast<NamedDecl>(D);
      Named && Parent->isFileContext() && !Named->isExternallyVisible() &&
      !isInstantiated(D))
    Result = combine(Result, Files.fileOf(D->getLocation()));
  // Other arguments may be incomplete in some units, which changes their id.
  forEachTag(argumentsOf(D), [&](const TagDecl *Tag) {
    if (!Tag->isExternallyVisible())
      Result = combine(Result, of(Tag));
  });
  // The lambdas of one inline function share a USR, and those of one macro
  // expansion a location too.
  if (const auto *Closure = dyn_cast<CXXRecordDecl>(D);
      Closure && Closure->isLambda()) {
    Result = combine(Result, Id(Files.locate(D->getLocation()).Offset));
    const SourceManager &SM = D->getASTContext().getSourceManager();
    Result = combine(Result,
                     Id(SM.getFileOffset(SM.getSpellingLoc(D->getLocation()))));
  }
  return Result;
}

} // namespace vtidy

#include "collect/EntityIds.h"
#include "clang/AST/ASTContext.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/ADT/StringExtras.h"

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

/// Takes the offsets out of a USR such as `c:a.h@120@F@f#@S@Local`, and returns
/// whether it had any.
static bool dropOffsets(llvm::SmallVectorImpl<char> &USR) {
  size_t Before = USR.size();
  char Kept = 0;
  llvm::erase_if(USR, [&](char Next) {
    bool InOffset = Kept == '@' && llvm::isDigit(Next);
    Kept = InOffset ? Kept : Next;
    return InOffset;
  });
  return USR.size() != Before;
}

/// Where the entity is written, if nothing else tells it from its neighbours.
static SourceLocation distinguishingPlaceOf(const Decl *D) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(D))
    return patternOf(Method)->getCanonicalDecl()->getLocation();
  const auto *Tag = dyn_cast<TagDecl>(D);
  return D->getParentFunctionOrMethod() || (Tag && !Tag->getIdentifier())
             ? D->getLocation()
             : SourceLocation();
}

/// An id must outlast an edit that only moves code, so it holds no offset.
Id EntityIds::ofName(const Decl *D) {
  const SourceManager &SM = D->getASTContext().getSourceManager();
  llvm::SmallString<256> USR;
  if (index::generateUSRForDecl(D, USR)) // It has no name.
    return combine(idOf(""),
                   Files.placeInCode(SM.getFileLoc(D->getLocation())));
  SourceLocation Place =
      dropOffsets(USR) ? distinguishingPlaceOf(D) : SourceLocation();
  return Place.isValid()
             ? combine(idOf(USR), Files.placeInCode(SM.getExpansionLoc(Place)))
             : idOf(USR);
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
    if (!Tag->isExternallyVisible() || Tag->getParentFunctionOrMethod())
      Result = combine(Result, of(Tag));
  });
  // The lambdas of one inline function share a USR, and those of one macro
  // expansion a location too.
  if (const auto *Closure = dyn_cast<CXXRecordDecl>(D);
      Closure && Closure->isLambda()) {
    const SourceManager &SM = D->getASTContext().getSourceManager();
    for (SourceLocation Each :
         {SM.getFileLoc(D->getLocation()), SM.getSpellingLoc(D->getLocation())})
      Result = combine(Result, Files.placeInCode(Each));
  }
  return Result;
}

} // namespace vtidy

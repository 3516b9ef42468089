// Fingerprints the definitions of classes, so that those of one name can be
// compared across units.

#include "collect/Classes.h"

using namespace clang;

namespace vtidy {

static Id hashVirtuals(UnitContext &TU, const CXXRecordDecl *Record) {
  // An override takes no slot of its own.
  Id Sum = idOf("");
  for (const CXXMethodDecl *Each : Record->methods())
    if (Each->isVirtual() && Each->size_overridden_methods() == 0)
      Sum = combine(Sum,
                    isa<CXXDestructorDecl>(Each) ? Id::None : TU.Ids.of(Each));
  return Sum;
}

void recordClassDefinition(UnitContext &TU, const CXXRecordDecl *Record) {
  if (!Record->isExternallyVisible() || Record->isDependentContext() ||
      !Record->getIdentifier() || Record->isLocalClass() ||
      (isInstantiated(Record) && !Record->isPolymorphic()))
    return;
  const CXXRecordDecl *Pattern = patternOf(Record);
  ClassDefinition Result{.Class = TU.Ids.of(Record),
                         .LinkName = TU.Ids.ofName(Record),
                         .Loc = TU.Files.locate(Pattern->getLocation())};
  if (Record->isPolymorphic()) {
    Result.Text = combine(Id(Pattern->getODRHash()), Id::None);
    Result.Virtuals = hashVirtuals(TU, Record);
  }
  TU.Output.factsOf(Record).ClassDefinitions.push_back(Result);
}

} // namespace vtidy

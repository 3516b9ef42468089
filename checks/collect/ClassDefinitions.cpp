// Fingerprints the definitions of classes, so that those of one name can be
// compared across units.

#include "collect/Classes.h"
#include "clang/Basic/Module.h"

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
  // The name of its module is a part of a class's symbols.
  if (Pattern->isInNamedModule())
    Result.LinkName = combine(
        Result.LinkName,
        idOf(Pattern->getOwningModule()->getPrimaryModuleInterfaceName()));
  if (Record->isPolymorphic()) {
    Result.Text = combine(Id(Pattern->getODRHash()), Id::None);
    Result.Virtuals = hashVirtuals(TU, Record);
  }
  TU.Output.factsOf(Record).ClassDefinitions.push_back(Result);
}

} // namespace vtidy

#include "program/HiddenFields.h"
#include "program/flow/Members.h"
#include "llvm/ADT/Sequence.h"

namespace vtidy {

static bool namesField(const Function &F, const Member &Field) {
  return llvm::any_of(llvm::seq(F.Body.size()), [&](size_t Index) {
    return ownMemberAt(F, ir::valueAt(Index)) == Field.Self;
  });
}

/// Whether a constructor that is written out sets the field up.
static bool isSetUpBy(Program &P, Id Class, const Member &Field) {
  return llvm::any_of(P.bodies().structorsOf(Class), [&](const Function *F) {
    return F->isWrittenConstructor() && namesField(*F, Field);
  });
}

/// Whether a constructor sets the field from an argument. A subclass then needs
/// no field of its own to choose the value.
static bool isGivenTo(Program &P, Id Class, const Member &Field) {
  return llvm::any_of(P.bodies().structorsOf(Class), [&](const Function *F) {
    return F->What == Function::Kind::Constructor &&
           llvm::any_of(ir::allOf<ir::Store>(F->Body), [&](const auto &Each) {
             return ownMemberAt(*F, Each.second->Cell) == Field.Self &&
                    comesFromArgument(*F, Each.second->What) &&
                    !comesFromArgument(*F, Each.second->What, /*Position=*/0);
           });
  });
}

bool isSecondField(Program &P, const HiddenField &Pair) {
  return Pair.Own.DataKind != Pair.Base.DataKind ||
         (isSetUpBy(P, Pair.Subclass, Pair.Own) &&
          isGivenTo(P, Pair.BaseClass, Pair.Base)) ||
         llvm::any_of(P.bodies().all(), [&](const Function *F) {
           return F->Class == Pair.Subclass && namesField(*F, Pair.Base);
         });
}

} // namespace vtidy

// The declarations as they are written, and the places that name them. It is
// empty below Detail::Refactoring.

#ifndef VTIDY_PROGRAM_DECLARATIONS_H
#define VTIDY_PROGRAM_DECLARATIONS_H

#include "program/Files.h"
#include "program/Variants.h"

namespace vtidy {

class Declarations {
public:
  explicit Declarations(llvm::ArrayRef<const Facts *> FactSets);

  /// Null if no project class declares the method.
  const MethodSignature *findSignature(Id Method) const;
  /// Whether all units see the method's keywords in the same places.
  bool isSpelledAlike(Id Method) const;
  /// The methods that a written class declares, in order.
  llvm::ArrayRef<const MethodSignature *> methodsOf(Id Class) const {
    return lookUp(ByClass, Class);
  }

  /// Each declaration of an entity.
  llvm::ArrayRef<const Declaration *> of(Id Entity) const {
    return lookUp(ByEntity, Entity);
  }
  /// The using-declarations that name a method.
  llvm::ArrayRef<const Declaration *> usingsOf(Id Method) const {
    return lookUp(Usings, Method);
  }

  /// Sorted. See Reference::Target.
  llvm::ArrayRef<Reference> referencesTo(Id Target) const {
    return lookUp(ByTarget, Target);
  }
  llvm::ArrayRef<Reference> referencesIn(Id File, Range Bytes) const;

  /// Those from Use::Kind::Deleted on, also where the class is incomplete.
  llvm::ArrayRef<const Use *> usesOfClass(Id Class) const {
    return lookUp(ClassUses, Class);
  }

  /// Whether a library's template names the function.
  bool isNamedByLibrary(Id Function) const;
  /// Where a use is written, or for one in a library's template, the nearest
  /// function of the project that leads there.
  Location findOwnPlace(const Use &Found) const;

private:
  ListById<const MethodSignature *> Signatures, ByClass;
  ListById<const Declaration *> ByEntity, Usings;
  ListById<Reference> ByTarget;
  /// Sorted by offset.
  ListById<Reference> ByFile;
  ListById<const Use *> ClassUses;
  ListById<const Symbol *> Referrers;
};

} // namespace vtidy

#endif

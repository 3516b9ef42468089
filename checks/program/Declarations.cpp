#include "program/Declarations.h"
#include "llvm/ADT/SetVector.h"

namespace vtidy {

Declarations::Declarations(llvm::ArrayRef<const Facts *> FactSets) {
  llvm::DenseMap<Id, Id> LinkNames;
  for (const Facts *Set : FactSets) {
    for (const MethodSignature &Each : Set->Signatures)
      addVariant(Signatures[Each.Self], Each);
    for (const Declaration &Each : Set->Declarations)
      if (addVariant(ByEntity[Each.Self], Each))
        for (Id Target : Each.Targets)
          addVariant(Usings[Target], Each);
    for (const Reference &Each : Set->References)
      ByFile[Each.Loc.File].push_back(Each);
    for (const Use &Each : Set->Uses)
      if (Set->Level == Detail::Refactoring)
        ClassUses[Each.Target].push_back(&Each);
    for (const ClassDefinition &Each : Set->ClassDefinitions)
      LinkNames[Each.Class] = Each.LinkName;
    for (const Symbol &Each : Set->Symbols) {
      for (Id Named : Each.References)
        Referrers[Named].push_back(&Each);
      for (const Overrider &Slot : Each.Overriders)
        Referrers[Slot.Method].push_back(&Each);
    }
  }
  for (auto [Class, LinkName] : LinkNames)
    if (std::vector<const Use *> More = lookUp(ClassUses, LinkName).vec();
        !More.empty() && Class != LinkName)
      llvm::append_range(ClassUses[Class], More);
  for (const auto &[Self, Variants] : Signatures)
    ByClass[Variants.front()->Class].push_back(Variants.front());
  for (auto &[Class, Methods] : ByClass)
    llvm::sort(Methods, [](const auto *A, const auto *B) {
      return std::tie(A->Loc, A->Name) < std::tie(B->Loc, B->Name);
    });
  for (auto &[File, Found] : ByFile) {
    llvm::sort(Found, [](const Reference &A, const Reference &B) {
      return std::tie(A.Loc, A.Target) < std::tie(B.Loc, B.Target);
    });
    Found.erase(llvm::unique(Found), Found.end());
    for (const Reference &Each : Found)
      ByTarget[Each.Target].push_back(Each);
  }
  for (auto &[Target, Places] : ByTarget)
    llvm::sort(Places);
}

const MethodSignature *Declarations::findSignature(Id Method) const {
  auto Variants = lookUp(Signatures, Method);
  return Variants.empty() ? nullptr : Variants.front();
}

bool Declarations::isSpelledAlike(Id Method) const {
  auto Variants = lookUp(Signatures, Method);
  return llvm::all_of(Variants, [&](const MethodSignature *Each) {
    return Each->Loc == Variants.front()->Loc &&
           Each->Start == Variants.front()->Start &&
           Each->Spelling == Variants.front()->Spelling;
  });
}

llvm::ArrayRef<Reference> Declarations::referencesIn(Id File,
                                                     Range Bytes) const {
  llvm::ArrayRef<Reference> All = lookUp(ByFile, File);
  auto From = [&](uint32_t Offset) {
    return llvm::partition_point(
        All, [&](const Reference &Each) { return Each.Loc.Offset < Offset; });
  };
  return {From(Bytes.Begin), From(Bytes.End)};
}

static bool isInLibrary(const Symbol *S) { return S->Name.empty(); }

bool Declarations::isNamedByLibrary(Id Function) const {
  return llvm::any_of(lookUp(Referrers, Function), isInLibrary);
}

Location Declarations::findOwnPlace(const Use &Found) const {
  llvm::SmallSetVector<Id, 16> Reached;
  if (Found.Other != Id::None)
    Reached.insert(Found.Other);
  std::optional<Location> First;
  // One level at a time, so that the order of the facts does not matter.
  for (size_t I = 0; !First && I < Reached.size();)
    for (size_t End = Reached.size(); I < End; ++I)
      for (const Symbol *Each : lookUp(Referrers, Reached[I]))
        if (isInLibrary(Each))
          Reached.insert(Each->Self);
        else
          First = std::min(Each->Loc, First.value_or(Each->Loc));
  return First.value_or(Found.Loc);
}

} // namespace vtidy

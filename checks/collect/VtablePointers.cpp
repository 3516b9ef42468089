#include "collect/VtablePointers.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace vtidy {

bool holdsVtablePointer(Recorder &R, QualType Type) {
  return holdsVtablePointer(
      R, definitionOf(QualType(Type->getBaseElementTypeUnsafe(), 0)));
}

bool holdsVtablePointer(Recorder &R, const CXXRecordDecl *Record) {
  static const char Tag = 0;
  if (!Record || Record->isDependentContext() || Record->isInvalidDecl() ||
      !Record->isCompleteDefinition())
    return false;
  return Record->isDynamicClass() || R.remember(&Tag, Record, [&] {
    auto Holds = [&](QualType Part) { return holdsVtablePointer(R, Part); };
    return llvm::any_of(Record->bases(),
                        [&](auto &Base) { return Holds(Base.getType()); }) ||
           llvm::any_of(Record->fields(),
                        [&](auto *Field) { return Holds(Field->getType()); });
  });
}

static std::optional<VtablePointer>
findInArray(Recorder &R, const ArrayType *Array, int64_t From) {
  QualType Element = Array->getElementType();
  if (!Element->isConstantSizeType())
    return findVtablePointer(R, Element, 0);
  int64_t Stride = R.AST.getTypeSizeInChars(Element).getQuantity();
  const auto *Bounded = dyn_cast<ConstantArrayType>(Array);
  int64_t First = Stride ? From / Stride : 0;
  for (int64_t Index : {First, First + 1}) {
    if (Bounded && Bounded->getSize().ule(Index))
      break;
    if (auto Found = findVtablePointer(R, Element, From - Index * Stride)) {
      Found->Offset += Index * Stride;
      return Found;
    }
  }
  return std::nullopt;
}

std::optional<VtablePointer> findVtablePointer(Recorder &R, QualType Type,
                                               int64_t From) {
  if (!holdsVtablePointer(R, Type))
    return std::nullopt;
  From = std::max<int64_t>(From, 0);
  if (const ArrayType *Array = R.AST.getAsArrayType(Type))
    return findInArray(R, Array, From);

  const CXXRecordDecl *Record = definitionOf(Type);
  if (Record->isDynamicClass() &&
      From < R.AST.getTypeSizeInChars(R.AST.VoidPtrTy).getQuantity())
    return VtablePointer{.Owner = Record};

  const ASTRecordLayout &Layout = R.AST.getASTRecordLayout(Record);
  std::optional<VtablePointer> First;
  auto Search = [&](QualType Part, CharUnits At, const FieldDecl *Field) {
    int64_t Offset = At.getQuantity();
    if ((First && First->Offset <= Offset) || Part->isIncompleteType() ||
        Offset + R.AST.getTypeSizeInChars(Part).getQuantity() <= From)
      return;
    if (auto Found = findVtablePointer(R, Part, From - Offset)) {
      First = std::move(Found);
      First->Offset += Offset;
      if (Field)
        First->Path.insert(First->Path.begin(), Field);
    }
  };
  for (const CXXBaseSpecifier &Base : Record->bases()) {
    const CXXRecordDecl *Parent = definitionOf(Base.getType());
    Search(Base.getType(),
           Base.isVirtual() ? Layout.getVBaseClassOffset(Parent)
                            : Layout.getBaseClassOffset(Parent),
           nullptr);
  }
  for (const FieldDecl *Field : Record->fields())
    Search(Field->getType(),
           R.AST.toCharUnitsFromBits(
               int64_t(Layout.getFieldOffset(Field->getFieldIndex()))),
           Field);
  return First;
}

std::vector<Mention> trailOf(Recorder &R, const VtablePointer &Pointer) {
  std::vector<Mention> Trail;
  for (const FieldDecl *Field : Pointer.Path)
    if (Field->getIdentifier() && !isStandard(Field))
      Trail.push_back({R.locate(Field->getLocation()),
                       "member '" + R.name(Field) + "' holds it"});
  Trail.push_back({R.locate(patternOf(Pointer.Owner)->getLocation()),
                   "'" + R.name(Pointer.Owner) +
                       "' has a vtable pointer for its virtual " +
                       (Pointer.Owner->isPolymorphic() ? "methods" : "bases")});
  return Trail;
}

} // namespace vtidy

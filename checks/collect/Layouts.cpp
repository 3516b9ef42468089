// Object and vtable layouts, from Clang's own builders.

#include "collect/Classes.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/VTableBuilder.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace vtidy {

/// Whether the part of `Whole` at `Start` has a vtable pointer that none of its
/// bases shows. A virtual base can share the pointer of only one subclass.
static bool hasOwnPointer(const ASTContext &AST, const CXXRecordDecl *Record,
                          uint64_t Start, const ASTRecordLayout &Whole) {
  const ASTRecordLayout &Layout = AST.getASTRecordLayout(Record);
  if (AST.getTargetInfo().getCXXABI().isMicrosoft())
    return Layout.hasOwnVFPtr();
  if (!Layout.getPrimaryBase())
    return Record->isDynamicClass();
  return Layout.isPrimaryBaseVirtual() &&
         uint64_t(AST.toBits(
             Whole.getVBaseClassOffset(Layout.getPrimaryBase()))) != Start;
}

/// Adds the parts of `Record` that lie at a fixed offset from its start.
static void addRegions(UnitContext &TU, const CXXRecordDecl *Record,
                       const ASTRecordLayout &Whole, uint64_t Start,
                       uint32_t Depth, std::vector<Region> &Regions) {
  const ASTRecordLayout &Layout = TU.AST.getASTRecordLayout(Record);
  uint64_t Pointer = TU.AST.getTypeSize(TU.AST.VoidPtrTy);
  if (hasOwnPointer(TU.AST, Record, Start, Whole))
    Regions.push_back({Region::Kind::VtablePointer, Start, Pointer, Depth,
                       TU.Names.of(Record)});

  std::multimap<uint64_t, const CXXRecordDecl *> Bases;
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (const CXXRecordDecl *Parent = definitionOf(Base.getType());
        !Base.isVirtual())
      Bases.emplace(TU.AST.toBits(Layout.getBaseClassOffset(Parent)), Parent);
  for (const auto &[Offset, Parent] : Bases) {
    Regions.push_back(
        {Region::Kind::Base, Start + Offset, 0, Depth, TU.Names.of(Parent)});
    addRegions(TU, Parent, Whole, Start + Offset, Depth + 1, Regions);
  }
  if (Layout.hasOwnVBPtr())
    Regions.push_back({Region::Kind::VtablePointer,
                       Start + TU.AST.toBits(Layout.getVBPtrOffset()), Pointer,
                       Depth, TU.Names.of(Record) + ", for virtual bases"});

  for (const FieldDecl *Field : Record->fields()) {
    uint64_t Size = 0;
    if (Field->isBitField())
      Size = Field->getBitWidth()->EvaluateKnownConstInt(TU.AST).getZExtValue();
    else if (!Field->isZeroSize(TU.AST))
      Size = TU.AST.getTypeSize(Field->getType());
    Regions.push_back(
        {Region::Kind::Field,
         Start + Layout.getFieldOffset(Field->getFieldIndex()), Size, Depth,
         TU.Names.of(Field->getType()) + " " + Field->getName().str()});
  }
}

static const CXXMethodDecl *methodIn(const VTableComponent &Entry) {
  return Entry.getKind() == VTableComponent::CK_UnusedFunctionPointer
             ? Entry.getUnusedFunctionDecl()
             : cast<CXXMethodDecl>(Entry.isDestructorKind()
                                       ? Entry.getDestructorDecl()
                                       : Entry.getFunctionDecl());
}

/// The entries from a class's first vtable pointer on.
static ArrayRef<VTableComponent> firstTableOf(ASTContext &AST,
                                              const CXXRecordDecl *Record) {
  auto IsSlot = [](const VTableComponent &Entry) {
    return Entry.isFunctionPointerKind();
  };
  if (auto *Microsoft =
          dyn_cast<MicrosoftVTableContext>(AST.getVTableContext()))
    return AST.getASTRecordLayout(Record).hasExtendableVFPtr()
               ? Microsoft->getVFTableLayout(Record, CharUnits::Zero())
                     .vtable_components()
                     .drop_until(IsSlot)
               : ArrayRef<VTableComponent>();
  const VTableLayout &Layout =
      cast<ItaniumVTableContext>(AST.getVTableContext())
          ->getVTableLayout(Record);
  return Layout.vtable_components()
      .drop_front(Layout.getAddressPointIndices().front())
      .take_while(IsSlot);
}

/// Adds the function entries that `Entries` starts with.
static void addSlots(UnitContext &TU, ArrayRef<VTableComponent> Entries,
                     uint64_t Table, const CXXRecordDecl *TableOf,
                     std::vector<Slot> &Slots) {
  for (auto [Index, Entry] : llvm::enumerate(Entries)) {
    if (!Entry.isFunctionPointerKind())
      break;
    // The most basic class that has the slot made it. That need not be the one
    // that declared the method: a covariant result can take a further slot.
    const CXXMethodDecl *Method = methodIn(Entry), *First = Method;
    for (const CXXRecordDecl *In = TableOf; In;
         In = TU.AST.getASTRecordLayout(In).getPrimaryBase())
      if (ArrayRef<VTableComponent> Own = firstTableOf(TU.AST, In);
          Index < Own.size())
        First = methodIn(Own[Index]);
    std::string Signature = TU.Names.of(First->getReturnType()) + " " +
                            First->getNameAsString() +
                            TU.Names.parameters(First);
    if (Entry.isDestructorKind())
      Signature = Entry.getKind() == VTableComponent::CK_CompleteDtorPointer
                      ? "destructor"
                      : "deleting destructor";
    Slots.push_back({Table, uint32_t(Index), Signature,
                     TU.Names.of(First->getParent()),
                     TU.Names.of(Method->getParent()), Method->isPureVirtual(),
                     TU.Names.of(TableOf)});
  }
}

static void addVtables(UnitContext &TU, const CXXRecordDecl *Record,
                       std::vector<Slot> &Slots) {
  VTableContextBase *Context = TU.AST.getVTableContext();
  if (auto *Microsoft = dyn_cast<MicrosoftVTableContext>(Context)) {
    for (const auto &Pointer : Microsoft->getVFPtrOffsets(Record))
      addSlots(TU,
               Microsoft->getVFTableLayout(Record, Pointer->FullOffsetInMDC)
                   .vtable_components()
                   .drop_while([](const VTableComponent &Entry) {
                     return Entry.isRTTIKind();
                   }),
               Pointer->FullOffsetInMDC.getQuantity(), Pointer->ObjectWithVPtr,
               Slots);
    return;
  }
  // A class shares its table with its primary bases.
  const VTableLayout &Layout =
      cast<ItaniumVTableContext>(Context)->getVTableLayout(Record);
  std::map<size_t, BaseSubobject> Tables;
  for (const auto &[Base, Point] : Layout.getAddressPoints()) {
    auto [It, New] = Tables.try_emplace(
        Layout.getVTableOffset(Point.VTableIndex) + Point.AddressPointIndex,
        Base);
    if (!New && Base.getBase()->isDerivedFrom(It->second.getBase()))
      It->second = Base;
  }
  for (const auto &[Start, Base] : Tables)
    addSlots(TU, Layout.vtable_components().drop_front(Start),
             Base.getBaseOffset().getQuantity(), Base.getBase(), Slots);
}

static int64_t entryFor(ASTContext &AST, const CXXRecordDecl *Record,
                        const CXXRecordDecl *VirtualBase) {
  if (auto *Microsoft =
          dyn_cast<MicrosoftVTableContext>(AST.getVTableContext()))
    return Microsoft->getVBTableIndex(Record, VirtualBase);
  return cast<ItaniumVTableContext>(AST.getVTableContext())
      ->getVirtualBaseOffsetOffset(Record, VirtualBase)
      .getQuantity();
}

void recordLayout(UnitContext &TU, const CXXRecordDecl *Record) {
  const ASTRecordLayout &Object = TU.AST.getASTRecordLayout(Record);
  Layout Result{TU.Ids.of(Record), uint64_t(Object.getSize().getQuantity()),
                uint64_t(Object.getAlignment().getQuantity())};
  addRegions(TU, Record, Object, 0, 0, Result.Regions);
  for (const Region &Each : Result.Regions)
    if (Each.What == Region::Kind::Base)
      Result.Bases.push_back(
          {Each.Name, false,
           TU.AST.toCharUnitsFromBits(int64_t(Each.Offset)).getQuantity()});
  for (const CXXBaseSpecifier &Base : Record->vbases()) {
    const CXXRecordDecl *Parent = definitionOf(Base.getType());
    uint64_t Offset = TU.AST.toBits(Object.getVBaseClassOffset(Parent));
    Result.Regions.push_back(
        {Region::Kind::VirtualBase, Offset, 0, 0, TU.Names.of(Parent)});
    Result.Bases.push_back(
        {TU.Names.of(Parent), true, entryFor(TU.AST, Record, Parent)});
    addRegions(TU, Parent, Object, Offset, 1, Result.Regions);
  }
  if (Record->isDynamicClass())
    addVtables(TU, Record, Result.Slots);
  TU.Output.factsAt(Detail::Linking, Record)
      .Layouts.push_back(std::move(Result));
}

} // namespace vtidy

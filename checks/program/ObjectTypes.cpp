#include "program/ObjectTypes.h"

namespace vtidy {

ObjectTypes::ObjectTypes(llvm::ArrayRef<const Facts *> FactSets) {
  for (const Facts *Set : FactSets) {
    for (const ObjectType &Each : Set->Types)
      addVariant(Types[Each.Self], Each);
    for (const ClassDefinition &Each : Set->ClassDefinitions)
      if (Id &Known =
              Definitions.try_emplace(Each.LinkName, Each.Class).first->second;
          Known != Each.Class)
        Known = Id::None;
    for (const Constructors &Each : Set->Constructions)
      if (const Constructors *&Kept = Constructions[Each.Class];
          !Kept || Kept->fields() < Each.fields())
        Kept = &Each;
  }
}

const ObjectType *ObjectTypes::find(Id Class) const {
  auto Variants = lookUp(Types, Class);
  return Variants.empty() ? nullptr : Variants.front();
}

ObjectTypes::MemberRef ObjectTypes::findMember(Id Member) const {
  if (Members.empty())
    for (const auto &[Self, Variants] : Types)
      for (const ObjectType *Type : Variants)
        for (const ObjectType::DataMember &Each : Type->Members)
          Members.try_emplace(Each.Self, MemberRef{Type, &Each});
  return Members.lookup(Member);
}

llvm::SmallSetVector<Id, 8> ObjectTypes::lineageOf(Id Class) const {
  llvm::SmallSetVector<Id, 8> Lineage;
  Lineage.insert(Class);
  for (size_t I = 0; I < Lineage.size(); ++I)
    for (const ObjectType *Type : lookUp(Types, Lineage[I]))
      for (const ObjectType::BaseClass &Parent : Type->Bases)
        Lineage.insert(Parent.Class);
  return Lineage;
}

bool ObjectTypes::isOrDerivesFrom(Id Class, Id Base) const {
  auto [Cached, New] = Derives.try_emplace({Class, Base});
  if (New)
    Cached->second = lineageOf(Class).contains(Base);
  return Cached->second;
}

std::optional<int64_t> ObjectTypes::offsetOf(Id Base, Id Class) const {
  if (Class == Base)
    return 0;
  if (const ObjectType *Type = find(Class))
    for (const ObjectType::BaseClass &Parent :
         llvm::concat<const ObjectType::BaseClass>(Type->VirtualBases,
                                                   Type->Bases))
      if (isOrDerivesFrom(Parent.Class, Base))
        return Parent.Offset + offsetOf(Base, Parent.Class).value_or(0);
  return std::nullopt;
}

Id ObjectTypes::complete(Id Class) const {
  return find(Class) ? Class : Definitions.lookup(Class);
}

std::string ObjectTypes::nameOf(Id Class) const {
  const ObjectType *Type = find(Class);
  return Type ? Type->Name : "";
}

std::optional<VtablePointer>
ObjectTypes::findVtablePointer(Id Class, int64_t From, bool AsBase) const {
  const ObjectType *Type = find(Class);
  if (!Type || !Type->holdsVtablePointer() || From >= Type->Size)
    return std::nullopt;
  From = std::max<int64_t>(From, 0);
  if (Type->Pointer != ObjectType::Vtable::InMember && From < Type->PointerSize)
    return VtablePointer{.Owner = Type};

  std::optional<VtablePointer> First;
  auto Search = [&](Id Part, int64_t Offset,
                    const ObjectType::DataMember *Member) {
    if (First && First->Offset <= Offset)
      return;
    if (auto Found =
            findVtablePointer(Part, From - Offset, /*AsBase=*/!Member)) {
      First = std::move(Found);
      First->Offset += Offset;
      if (Member)
        First->Path.insert(First->Path.begin(), Member);
    }
  };
  for (const ObjectType::BaseClass &Parent : Type->Bases)
    if (!Parent.Virtual)
      Search(Parent.Class, Parent.Offset, nullptr);
  if (!AsBase)
    for (const ObjectType::BaseClass &Parent : Type->VirtualBases)
      Search(Parent.Class, Parent.Offset, nullptr);
  for (const ObjectType::DataMember &Member : Type->Members) {
    const ObjectType *Element = find(Member.Class);
    if (!Element || Element->Size == 0)
      continue;
    // In an array, it is in the element at `From` or in the next one.
    int64_t Index = std::max<int64_t>(From - Member.Offset, 0) / Element->Size;
    for (int64_t Each : {Index, Index + 1})
      if (Each < Member.Count)
        Search(Member.Class, Member.Offset + Each * Element->Size, &Member);
  }
  return First;
}

} // namespace vtidy

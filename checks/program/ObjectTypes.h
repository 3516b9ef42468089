// What the objects of each class consist of. Unlike Hierarchy, it also knows
// the classes that have no virtual method.

#ifndef VTIDY_PROGRAM_OBJECTTYPES_H
#define VTIDY_PROGRAM_OBJECTTYPES_H

#include "facts/Facts.h"
#include "program/Variants.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace vtidy {

struct VtablePointer {
  /// In bytes, from the start of the outermost object.
  int64_t Offset = 0;
  /// The members that lead to it.
  std::vector<const ObjectType::DataMember *> Path;
  const ObjectType *Owner = nullptr;
};

class ObjectTypes {
public:
  explicit ObjectTypes(llvm::ArrayRef<const Facts *> FactSets);

  /// Null if no unit recorded the class.
  const ObjectType *find(Id Class) const;
  /// Null unless the class is polymorphic, and has bases.
  const Constructors *constructorsOf(Id Class) const {
    return Constructions.lookup(Class);
  }

  struct MemberRef {
    const ObjectType *In = nullptr;
    const ObjectType::DataMember *Is = nullptr;
  };
  /// Empty unless the member's class holds a vtable pointer.
  MemberRef findMember(Id Member) const;

  /// Whether `Class` is `Base`, or derives from it.
  bool isOrDerivesFrom(Id Class, Id Base) const;

  /// The class and all its bases, nearest first.
  llvm::SmallSetVector<Id, 8> lineageOf(Id Class) const;
  /// How far into an object of `Class` its `Base` starts; unset if it has none.
  /// Of several, it is the first.
  std::optional<int64_t> offsetOf(Id Base, Id Class) const;
  /// The class itself, or for an incomplete one its definition in another unit.
  Id complete(Id Class) const;
  std::string nameOf(Id Class) const;

  /// The first one that ends after the byte offset `From`. The virtual bases
  /// of a class lie elsewhere where it is itself a base, so `AsBase` skips
  /// them.
  std::optional<VtablePointer> findVtablePointer(Id Class, int64_t From = 0,
                                                 bool AsBase = false) const;

private:
  ListById<const ObjectType *> Types;
  llvm::DenseMap<Id, const Constructors *> Constructions;
  /// By ClassDefinition::LinkName; None where two classes have it.
  llvm::DenseMap<Id, Id> Definitions;
  mutable llvm::DenseMap<Id, MemberRef> Members;
  mutable llvm::DenseMap<std::pair<Id, Id>, bool> Derives;
};

} // namespace vtidy

#endif

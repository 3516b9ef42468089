// What the IR's instructions refer to: the classes of objects, and the
// variables that hold them.

#ifndef VTIDY_FACTS_TYPES_H
#define VTIDY_FACTS_TYPES_H

#include "facts/Basics.h"
#include <optional>

namespace vtidy {

/// What tells whether code that vtidy has not compiled can use a name.
struct Visibility {
  Word Name = Word::None;
  /// The file of the first declaration.
  Id DeclaredIn = Id::None;
  bool Exported = false;

  bool operator==(const Visibility &) const = default;
  VTIDY_FIELDS(Name, DeclaredIn, Exported)
};

/// A member or global variable that can lead to objects.
struct Variable {
  Id Self = Id::None;
  Visibility Seen;

  VTIDY_FIELDS(Self, Seen)
};

/// The qualified name of a function that takes or returns bytes. A dump has
/// one for every entity.
struct EntityName {
  Id Self = Id::None;
  std::string Name;

  VTIDY_FIELDS(Self, Name)
};

/// Any class, polymorphic or not, as the parts that its objects consist of.
/// Sizes and offsets are in bytes.
struct ObjectType {
  struct BaseClass {
    Id Class = Id::None;
    int64_t Offset = 0;
    bool Virtual = false;

    bool operator==(const BaseClass &) const = default;
    VTIDY_FIELDS(Class, Offset, Virtual)
  };

  struct DataMember {
    Id Self = Id::None;
    /// Empty for a member of a standard class.
    std::string Name;
    Location Loc;
    int64_t Offset = 0;
    /// The member's class, if that holds a vtable pointer.
    Id Class = Id::None;
    /// How many objects of that class it is: more than 1 for an array.
    int64_t Count = 0;
    /// Its destructor waits for a thread.
    bool JoinsThread = false;
    /// The class of the objects that end with it: its own, or that of what its
    /// unique owner or container holds. None for a standard class.
    Id Destroys = Id::None;

    bool operator==(const DataMember &) const = default;
    VTIDY_FIELDS(Self, Name, Loc, Offset, Class, Count, JoinsThread, Destroys)
  };

  /// Why an object holds a vtable pointer. With the last two, it is the first
  /// thing in the object.
  enum class Vtable : uint8_t {
    None,
    InMember,
    VirtualBases,
    VirtualMethods,
    Last
  };

  Id Self = Id::None;
  std::string Name;
  Location Loc;
  Vtable Pointer = Vtable::None;
  bool Union = false;
  bool VirtualDestructor = false;
  /// Where `virtual` would go, on a destructor that the class declares without
  /// it.
  std::optional<Location> PlainDestructor;
  std::vector<BaseClass> Bases;
  /// At any depth, and where they lie in an object of this very class. Each
  /// comes after its own virtual bases.
  std::vector<BaseClass> VirtualBases;
  /// These three are known only where there is a vtable pointer.
  int64_t Size = 0;
  int64_t PointerSize = 0;
  std::vector<DataMember> Members;

  bool holdsVtablePointer() const { return Pointer != Vtable::None; }
  bool isPolymorphic() const { return Pointer == Vtable::VirtualMethods; }
  bool operator==(const ObjectType &) const = default;
  VTIDY_FIELDS(Self, Name, Loc, Pointer, Union, VirtualDestructor,
               PlainDestructor, Bases, VirtualBases, Size, PointerSize, Members)
};

/// The ways to construct a polymorphic class that has bases.
struct Constructors {
  Id Class = Id::None;
  /// Those that are written out, apart from copy and move constructors.
  std::vector<Id> Declared;
  /// It says `using Base::Base`.
  bool Inherits = false;
  /// The compiler writes its copy constructor.
  bool CopiesImplicitly = false;

  VTIDY_FIELDS(Class, Declared, Inherits, CopiesImplicitly)
};

} // namespace vtidy

#endif

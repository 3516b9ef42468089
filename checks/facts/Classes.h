// Facts about classes: their bases and virtual methods, the names that they
// share with a base, and their layout.
//
// A template and each of its instantiations are separate records. `Pattern`
// leads from an instantiation to the declaration that was written, and from
// anything else to itself. Claims and edits are about patterns; calls resolve
// in instantiations.

#ifndef VTIDY_FACTS_CLASSES_H
#define VTIDY_FACTS_CLASSES_H

#include "facts/Basics.h"
#include <optional>

namespace vtidy {

struct Base {
  Id Class = Id::None;
  /// For a dependent base, `Base<T>`, the primary template.
  Id Pattern = Id::None;
  bool Virtual = false;
  bool Dependent = false;

  bool operator==(const Base &) const = default;
  VTIDY_FIELDS(Class, Pattern, Virtual, Dependent)
};

/// A virtual method.
struct Method {
  Id Self = Id::None;
  Id Pattern = Id::None;
  std::string Name;
  Location Loc;
  uint32_t Arity = 0;
  /// The methods that this one overrides directly, and their patterns.
  std::vector<Id> Overrides;
  std::vector<Id> OverriddenPatterns;
  bool Pure = false;
  bool Final = false;
  bool Destructor = false;
  bool SaysVirtual = false;
  bool SaysOverride = false;
  /// Private, and returns a private type.
  bool Tripwire = false;
  /// Its definition decides where the vtable is emitted.
  bool Key = false;
  /// Defaulted, deleted, or defined inline by a library.
  bool NeedsNoDefinition = false;
  bool NoDiscard = false;
  /// A hash of the aliases and macros that name the parameters' types. Those
  /// may stand for other types in another configuration.
  Id WrittenTypes = Id::None;
  /// The macros through which it says these keywords, if any.
  std::string OverrideMacro;
  std::string FinalMacro;
  /// Empty where the keyword cannot be edited.
  std::vector<Edit> DropVirtual;
  std::vector<Edit> AddFinal;

  bool operator==(const Method &) const = default;
  VTIDY_FIELDS(Self, Pattern, Name, Loc, Arity, Overrides, OverriddenPatterns,
               Pure, Final, Destructor, SaysVirtual, SaysOverride, Tripwire,
               Key, NeedsNoDefinition, NoDiscard, WrittenTypes, OverrideMacro,
               FinalMacro, DropVirtual, AddFinal)
};

/// A method of a template that may turn out to override.
struct Candidate {
  std::string Name;
  /// Unset with a parameter pack.
  std::optional<uint32_t> Arity;

  bool operator==(const Candidate &) const = default;
  VTIDY_FIELDS(Name, Arity)
};

/// A class that is polymorphic, or that a template argument can make so.
struct Class {
  Id Self = Id::None;
  Id Pattern = Id::None;
  /// The template that this class specializes or instantiates, if any.
  Id Primary = Id::None;
  std::string Name;
  /// The bare identifier; empty for an unnamed class.
  std::string Identifier;
  Location Loc;
  Range Body;
  std::vector<Base> Bases;
  std::vector<Method> Methods;
  std::vector<Candidate> Candidates;
  bool Polymorphic = false;
  bool InheritsVirtuals = false;
  bool Abstract = false;
  bool Final = false;
  bool LocalToFunction = false;
  bool Internal = false;
  bool Exported = false;

  bool HeadFromMacro = false;
  /// A template, or a class inside one, as written.
  bool Dependent = false;
  bool HasDependentBase = false;
  /// A base is a template parameter, or computed from one.
  bool HasUnknownBase = false;
  /// Holds a smart pointer to a type that is incomplete at the class.
  bool HoldsIncomplete = false;
  /// The macro through which it says `final`, if any.
  std::string FinalMacro;
  std::optional<Edit> AddFinal;

  bool operator==(const Class &) const = default;
  VTIDY_FIELDS(Self, Pattern, Primary, Name, Identifier, Loc, Body, Bases,
               Methods, Candidates, Polymorphic, InheritsVirtuals, Abstract,
               Final, LocalToFunction, Internal, Exported, HeadFromMacro,
               Dependent, HasDependentBase, HasUnknownBase, HoldsIncomplete,
               FinalMacro, AddFinal)
};

/// One of the declarations in a SharedName.
struct Member {
  Id Self = Id::None;
  Id Pattern = Id::None;
  Location Loc;
  /// The canonical parameter types.
  std::vector<Id> Parameters;
  /// `const`, `volatile`, `&` and `&&`, as bits.
  uint32_t Qualifiers = 0;
  /// Equal for inline bodies that do the same; None without one.
  Id Behaviour = Id::None;
  bool Function = false;
  bool Static = false;
  bool Template = false;
  bool Virtual = false;
  bool Private = false;
  bool Deleted = false;
  bool FromMacro = false;
  /// Of the subclass's member: it overrides. Of a base's: the subclass
  /// overrides it.
  bool Override = false;
  /// Name lookup in the subclass would find it, but for the clash.
  bool Visible = false;
  /// A using-declaration in the subclass names it.
  bool Restored = false;

  VTIDY_FIELDS(Self, Pattern, Loc, Parameters, Qualifiers, Behaviour, Function,
               Static, Template, Virtual, Private, Deleted, FromMacro, Override,
               Visible, Restored)
};

/// The members of one name in one base.
struct Inherited {
  std::string ClassName;
  bool PrivateInheritance = false;
  /// The base is a template that is given the subclass, or a class between.
  bool Crtp = false;
  bool Allocator = false;
  std::vector<Member> Members;
  /// Adds `using Base::name;` to the subclass.
  std::optional<Edit> AddUsing;

  VTIDY_FIELDS(ClassName, PrivateInheritance, Crtp, Allocator, Members,
               AddUsing)
};

/// A name that a class and some of its bases both declare.
struct SharedName {
  std::string ClassName;
  std::string Name;
  /// The class and all its bases.
  std::vector<Id> Lineage;
  std::vector<Member> Own;
  /// Nearest first.
  std::vector<Inherited> Bases;

  VTIDY_FIELDS(ClassName, Name, Lineage, Own, Bases)
};

/// A line of an object's layout, in bits from the start of the object.
struct Region {
  enum class Kind : uint8_t { VtablePointer, Base, VirtualBase, Field, Last };

  Kind What = Kind::Field;
  uint64_t Offset = 0;
  uint64_t Size = 0;
  /// How many bases enclose it.
  uint32_t Depth = 0;
  std::string Name;

  bool operator==(const Region &) const = default;
  VTIDY_FIELDS(What, Offset, Size, Depth, Name)
};

/// A function entry of a vtable.
struct Slot {
  /// The byte offset in the object of the pointer to this table.
  uint64_t Table = 0;
  /// Counted from where that pointer points.
  uint32_t Index = 0;
  /// Name, parameters, qualifiers and return type.
  std::string Signature;
  std::string IntroducedBy;
  std::string OverriddenBy;
  bool Pure = false;

  bool operator==(const Slot &) const = default;
  VTIDY_FIELDS(Table, Index, Signature, IntroducedBy, OverriddenBy, Pure)
};

struct Layout {
  Id Class = Id::None;
  uint64_t Size = 0;
  uint64_t Alignment = 0;
  std::vector<Region> Regions;
  std::vector<Slot> Slots;

  bool operator==(const Layout &) const = default;
  VTIDY_FIELDS(Class, Size, Alignment, Regions, Slots)
};

} // namespace vtidy

#endif

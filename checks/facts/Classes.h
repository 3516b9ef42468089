// Facts about classes: their bases and virtual methods, the names that they
// share with a base, and their layout.
//
// A template and each of its instantiations are separate records. `Pattern`
// leads from an instantiation to the declaration that was written, and from
// anything else to itself. Claims and edits are about patterns; calls resolve
// in instantiations.

#ifndef VTIDY_FACTS_CLASSES_H
#define VTIDY_FACTS_CLASSES_H

#include "facts/Spelling.h"
#include "llvm/ADT/STLExtras.h"
#include <functional>

namespace vtidy {

struct Base {
  Id Class = Id::None;
  /// For a dependent base, `Base<T>`, the primary template.
  Id Pattern = Id::None;
  bool Virtual = false;
  bool Dependent = false;
  bool Polymorphic = false;

  bool operator==(const Base &) const = default;
  VTIDY_FIELDS(Class, Pattern, Virtual, Dependent, Polymorphic)
};

/// A virtual method.
struct Method {
  enum class ResultKind : uint8_t {
    Other,
    Void,
    /// A pointer or smart pointer to its own class, or to an ancestor.
    OwnKind,
    Last
  };

  Id Self = Id::None;
  Id Pattern = Id::None;
  std::string Name;
  Location Loc;
  uint32_t Arity = 0;
  ResultKind Returns = ResultKind::Other;
  /// The methods that this one overrides directly, and their patterns.
  std::vector<Id> Overrides;
  std::vector<Id> OverriddenPatterns;
  bool Pure = false;
  bool Final = false;
  bool Destructor = false;
  bool SaysVirtual = false;
  bool SaysOverride = false;
  bool Private = false;
  /// It returns a private type, or a pointer or reference to one.
  bool PrivateResult = false;
  /// Its definition decides where the vtable is emitted.
  bool Key = false;
  /// Defaulted, deleted, or defined inline by a library.
  bool NeedsNoDefinition = false;
  bool NoDiscard = false;
  /// A hash of the aliases and macros that name the parameters' types, or say
  /// `const`. Those may stand for something else in another configuration.
  Id WrittenTypes = Id::None;
  /// This is set if the class is editable and the method is not implicit.
  std::optional<MethodSpelling> Spelling;

  /// A private method with a private result type makes a misspelt override an
  /// error, as GoogleTest's `Setup()` does for `SetUp()`.
  bool mayCatchTypo() const { return Private && PrivateResult; }

  bool operator==(const Method &) const = default;
  VTIDY_FIELDS(Self, Pattern, Name, Loc, Arity, Returns, Overrides,
               OverriddenPatterns, Pure, Final, Destructor, SaysVirtual,
               SaysOverride, Private, PrivateResult, Key, NeedsNoDefinition,
               NoDiscard, WrittenTypes, Spelling)
};

/// A method of a template that may turn out to override.
struct Candidate {
  std::string Name;
  /// Unset with a parameter pack.
  std::optional<uint32_t> Arity;

  bool operator==(const Candidate &) const = default;
  VTIDY_FIELDS(Name, Arity)
};

/// What only a template, a class inside one, or a specialization has.
struct TemplatedClass {
  enum class BaseKind : uint8_t {
    /// No base of the pattern depends on a template argument.
    Fixed,
    /// One does, as in `Base<T>`, but this record knows its class or template.
    Dependent,
    /// One is a template parameter, or is computed from one.
    Unknown,
    Last
  };

  /// The template that the class is, specializes or instantiates, if any.
  Id Primary = Id::None;
  /// This is the class as written, with its parameters still open.
  bool Dependent = false;
  BaseKind Bases = BaseKind::Fixed;
  std::vector<Candidate> Candidates;

  bool operator==(const TemplatedClass &) const = default;
  VTIDY_FIELDS(Primary, Dependent, Bases, Candidates)
};

/// What is recorded only of a class that is written outside the system's
/// headers. An instantiation is not editable; its pattern is.
struct EditableClass {
  ClassSpelling Spelling;
  /// It has a key function, and holds a smart pointer to a type that is
  /// incomplete at the class.
  bool HoldsIncomplete = false;

  bool operator==(const EditableClass &) const = default;
  VTIDY_FIELDS(Spelling, HoldsIncomplete)
};

/// A class that is polymorphic, or that a template argument can make so.
struct Class {
  Id Self = Id::None;
  Id Pattern = Id::None;
  std::string Name;
  /// The bare identifier; empty for an unnamed class.
  std::string Identifier;
  Location Loc;
  Range Body;
  std::vector<Base> Bases;
  std::vector<Method> Methods;
  bool Polymorphic = false;
  bool Abstract = false;
  bool Final = false;
  bool LocalToFunction = false;
  /// It lies in an unnamed namespace, perhaps inside a function there.
  bool Internal = false;
  bool Exported = false;
  std::optional<TemplatedClass> Template;
  std::optional<EditableClass> Editable;

  bool inheritsVirtuals() const {
    return llvm::any_of(Bases, std::mem_fn(&Base::Polymorphic));
  }
  Id primary() const { return Template ? Template->Primary : Id::None; }
  llvm::ArrayRef<Candidate> candidates() const {
    return Template ? llvm::ArrayRef(Template->Candidates)
                    : llvm::ArrayRef<Candidate>();
  }
  bool isDependent() const { return Template && Template->Dependent; }
  bool hasDependentBase() const {
    return Template && Template->Bases != TemplatedClass::BaseKind::Fixed;
  }
  bool hasUnknownBase() const {
    return Template && Template->Bases == TemplatedClass::BaseKind::Unknown;
  }

  bool operator==(const Class &) const = default;
  VTIDY_FIELDS(Self, Pattern, Name, Identifier, Loc, Body, Bases, Methods,
               Polymorphic, Abstract, Final, LocalToFunction, Internal,
               Exported, Template, Editable)
};

/// The definition of a class with external linkage, polymorphic or not. A
/// unit's own facts hold each that it sees.
struct ClassDefinition {
  Id Class = Id::None;
  /// Equal for the classes that a linker takes for one. It is also the id of a
  /// class that is only declared.
  Id LinkName = Id::None;
  /// Hashes of the whole definition after preprocessing, and of the list of its
  /// virtual methods. They are taken only of a polymorphic class.
  Id Text = Id::None;
  Id Virtuals = Id::None;
  Location Loc;

  VTIDY_FIELDS(Class, LinkName, Text, Virtuals, Loc)
};

/// What a member function has, and a data member lacks.
struct MemberFunction {
  /// The canonical parameter types.
  std::vector<Id> Parameters;
  /// For each of them, an id that related types share: all numbers do, and so
  /// do the classes of a hierarchy, with pointers and references to them.
  std::vector<Id> ParameterKinds;
  Id Result = Id::None;
  /// How many of the parameters have a default argument.
  uint32_t Defaults = 0;
  /// `const`, `volatile`, `&` and `&&`, as bits.
  uint32_t Qualifiers = 0;
  /// Equal for inline bodies that do the same; None without one.
  Id Behaviour = Id::None;
  bool Template = false;
  bool Virtual = false;
  bool Deleted = false;

  VTIDY_FIELDS(Parameters, ParameterKinds, Result, Defaults, Qualifiers,
               Behaviour, Template, Virtual, Deleted)
};

/// One of the declarations in a SharedName.
struct Member {
  Id Self = Id::None;
  Id Pattern = Id::None;
  Location Loc;
  bool Static = false;
  /// This is unset for a data member.
  std::optional<MemberFunction> Function;
  /// Of a data member's type; see MemberFunction::ParameterKinds.
  Id DataKind = Id::None;

  bool isVirtual() const { return Function && Function->Virtual; }
  bool isDeleted() const { return Function && Function->Deleted; }
  VTIDY_FIELDS(Self, Pattern, Loc, Static, Function, DataKind)
};

inline bool hasSameSignature(const Member &A, const Member &B) {
  return A.Function && B.Function &&
         A.Function->Template == B.Function->Template &&
         A.Function->Parameters == B.Function->Parameters &&
         (A.Function->Qualifiers == B.Function->Qualifiers || A.Static ||
          B.Static);
}

/// A member that the subclass declares.
struct OwnMember {
  Member Decl;
  bool Overrides = false;
  bool FromMacro = false;

  VTIDY_FIELDS(Decl, Overrides, FromMacro)
};

/// A member of a base, as the subclass sees it.
struct InheritedMember {
  Member Decl;
  bool Private = false;
  /// The subclass overrides it.
  bool Overridden = false;
  /// Name lookup in the subclass would find it, but for the clash.
  bool Visible = false;
  /// A using-declaration in the subclass names it.
  bool Restored = false;
  /// It returns a pointer or reference to a class, and the subclass's member of
  /// the same parameters one to a subclass of that.
  bool Narrowed = false;

  VTIDY_FIELDS(Decl, Private, Overridden, Visible, Restored, Narrowed)
};

/// The members of one name in one base.
struct Inherited {
  enum class Relation : uint8_t {
    Ordinary,
    Private,
    /// The base is a template that is given the subclass, or a class between.
    Crtp,
    /// Both come from one template, as `Tuple<A, B>` and `Tuple<B>` do.
    SameTemplate,
    /// A standard class whose members are defaults; see offersDefaults().
    LibraryDefaults,
    Last
  };

  Id Class = Id::None;
  std::string ClassName;
  /// A name for the base that is valid in the subclass's body, or "".
  std::string Qualifier;
  Relation Is = Relation::Ordinary;
  std::vector<InheritedMember> Members;

  VTIDY_FIELDS(Class, ClassName, Qualifier, Is, Members)
};

/// A name that a class and some of its bases both declare.
struct SharedName {
  std::string ClassName;
  std::string Name;
  /// The class and all its bases.
  std::vector<Id> Lineage;
  std::vector<OwnMember> Own;
  /// Nearest first.
  std::vector<Inherited> Bases;
  /// Where the first of `Own` starts. An instantiation has no such place.
  std::optional<MemberStart> Start;

  VTIDY_FIELDS(ClassName, Name, Lineage, Own, Bases, Start)
};

/// A method that overrides nothing, but has the signature and nearly the name
/// of a virtual method that its class inherits and does not override.
struct SimilarName {
  struct Side {
    Id Self = Id::None;
    Id Pattern = Id::None;
    Id Class = Id::None;
    std::string ClassName;
    std::string Name;
    Location Loc;

    VTIDY_FIELDS(Self, Pattern, Class, ClassName, Name, Loc)
  };

  Side Own;
  Side Base;

  VTIDY_FIELDS(Own, Base)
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
  /// The class, or the outermost of its bases, that the table belongs to.
  std::string TableOf;

  bool operator==(const Slot &) const = default;
  VTIDY_FIELDS(Table, Index, Signature, IntroducedBy, OverriddenBy, Pure,
               TableOf)
};

/// How compiled code gets from an object to one of its bases.
struct BaseAccess {
  std::string Name;
  bool Virtual = false;
  /// The base's offset in bytes. For a virtual base, where the object's table
  /// holds that offset.
  int64_t Place = 0;

  auto operator<=>(const BaseAccess &) const = default;
  VTIDY_FIELDS(Name, Virtual, Place)
};

struct Layout {
  Id Class = Id::None;
  uint64_t Size = 0;
  uint64_t Alignment = 0;
  std::vector<Region> Regions;
  std::vector<Slot> Slots;
  std::vector<BaseAccess> Bases;

  bool operator==(const Layout &) const = default;
  VTIDY_FIELDS(Class, Size, Alignment, Regions, Slots, Bases)
};

} // namespace vtidy

#endif

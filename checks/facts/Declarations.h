// Facts about declarations as they are written, which only a refactoring needs.
// They are collected at Detail::Refactoring, and never of an instantiation.

#ifndef VTIDY_FACTS_DECLARATIONS_H
#define VTIDY_FACTS_DECLARATIONS_H

#include "facts/Spelling.h"

namespace vtidy {

/// A method, virtual or not, that is no constructor.
struct MethodSignature {
  enum class Kind : uint8_t {
    Ordinary,
    /// A method of one of these kinds cannot be virtual.
    Static,
    Template,
    Constexpr,
    DeducedResult,
    Deleted,
    Last
  };

  Id Self = Id::None;
  Id Class = Id::None;
  std::string Name;
  /// `(unsigned long) const`, and the same with aliases: `(size_t) const`.
  std::string Parameters, WrittenParameters;
  Location Loc;
  Kind Is = Kind::Ordinary;
  /// A hash of the return type. None if that depends on a template argument.
  Id Result = Id::None;
  /// The class that a returned pointer or reference leads to.
  Id ResultClass = Id::None;
  /// For each parameter, a hash of its default argument, or None.
  std::vector<Id> Defaults;
  bool NoThrow = false;
  /// Where `virtual` would go.
  std::optional<uint32_t> Start;
  MethodSpelling Spelling;

  bool isDestructor() const { return Name.starts_with("~"); }
  bool operator==(const MethodSignature &) const = default;
  VTIDY_FIELDS(Self, Class, Name, Parameters, WrittenParameters, Loc, Is,
               Result, ResultClass, Defaults, NoThrow, Start, Spelling)
};

/// One declaration or definition of something that may have to go with a
/// virtual method.
struct Declaration {
  enum class Kind : uint8_t {
    VirtualMethod,
    /// A function or variable with internal linkage. Compilers warn when
    /// nothing uses it.
    Internal,
    /// They warn of this too.
    PrivateField,
    /// A using-declaration in a class.
    Using,
    Last
  };

  Kind What = Kind::VirtualMethod;
  Id Self = Id::None;
  std::string Name;
  Location Loc;
  /// From the first token to the last, as far as the AST knows them. Unset if
  /// the text serves something else too, or if running it has an effect.
  std::optional<Range> Bytes;
  /// The methods that a using-declaration names.
  std::vector<Id> Targets;

  bool operator==(const Declaration &) const = default;
  VTIDY_FIELDS(What, Self, Name, Loc, Bytes, Targets)
};

/// Code names something that has a Declaration, whether it runs or not.
struct Reference {
  /// For a name that only an instantiation resolves, a hash of the name.
  Id Target = Id::None;
  Location Loc;
  /// See Use.
  bool InMacro = false;

  auto operator<=>(const Reference &) const = default;
  VTIDY_FIELDS(Target, Loc, InMacro)
};

} // namespace vtidy

#endif

// Where the tokens of some calls are written, so that checks/edit can rewrite
// them. `Loc` is that of the call in the IR, and all ranges lie in its file.

#ifndef VTIDY_FACTS_CALLSPELLINGS_H
#define VTIDY_FACTS_CALLSPELLINGS_H

#include "facts/Basics.h"
#include <optional>

namespace vtidy {

/// `f()` or `this->f()` for a virtual f, in the body of a constructor or
/// destructor and outside macros. The method's name starts at `Loc`.
struct UnqualifiedCall {
  Location Loc;
  /// The name of the enclosing class, as the function can write it.
  std::string ClassName;

  VTIDY_FIELDS(Loc, ClassName)
};

/// `C::f()` on `this` for a virtual f, in a member of C that is no constructor
/// or destructor.
struct QualifiedCall {
  Location Loc;
  Id Class = Id::None;
  Id Method = Id::None;
  /// The qualified name of the function that makes the call.
  std::string Caller;
  /// The enclosing member is named f too.
  bool InNamesake = false;
  /// `C::`; unset where a macro writes it.
  std::optional<Range> Qualifier;
  /// Only the qualifier makes a template look for f in its dependent base.
  bool MakesDependent = false;

  VTIDY_FIELDS(Loc, Class, Method, Caller, InNamesake, Qualifier,
               MakesDependent)
};

/// A statement that copies one whole object to another of the same assignable
/// class, as `memcpy(&a, p, sizeof a);`.
struct WholeObjectCopy {
  struct Operand {
    enum class Form : uint8_t {
      /// `&a`, where `Text` is `a`.
      Address,
      Pointer,
      /// A pointer with an operator that binds less tightly than `*`.
      Compound,
      Last
    };

    Range Text;
    Form Is = Form::Address;

    VTIDY_FIELDS(Text, Is)
  };

  Location Loc;
  Range Call;
  Operand To;
  Operand From;

  VTIDY_FIELDS(Loc, Call, To, From)
};

/// `throw e;` for the variable of the handler around it. `Loc` is that of the
/// copy.
struct NamedRethrow {
  Location Loc;
  /// All between `throw` and the semicolon.
  Range Operand;

  VTIDY_FIELDS(Loc, Operand)
};

/// A handler that takes a polymorphic class by value.
struct HandlerByValue {
  Location Loc;
  /// Where the variable's name starts, or would.
  uint32_t Name = 0;

  VTIDY_FIELDS(Loc, Name)
};

} // namespace vtidy

#endif

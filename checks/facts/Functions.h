// Facts about function bodies.
//
// A body is boiled down to a straight list of steps: the calls that are handed
// an object worth following, and the tests and stores that can rule such a
// call out. Objects are named by *slot*: 0 is `this`, N is the Nth parameter,
// and FirstCaptureSlot + N is a lambda's Nth capture.

#ifndef VTIDY_FACTS_FUNCTIONS_H
#define VTIDY_FACTS_FUNCTIONS_H

#include "facts/Basics.h"
#include <optional>

namespace vtidy {

constexpr uint32_t ThisSlot = 0;
constexpr uint32_t FirstCaptureSlot = 1U << 16;

/// A scalar whose value may be known when the function is entered.
struct Operand {
  enum class Kind : uint8_t { Unknown, Literal, Parameter, Member, Last };

  Kind What = Kind::Unknown;
  int64_t Value = 0;
  /// The parameter, or the object that the member belongs to.
  uint32_t Slot = 0;
  Id Field = Id::None;

  bool operator==(const Operand &) const = default;
  VTIDY_FIELDS(What, Value, Slot, Field)
};

/// A callable that holds an object: calling it enters `Callee` with the object
/// in `Slot`.
struct Closure {
  Id Callee = Id::None;
  uint32_t Slot = 0;
  /// Set where `Callee` is a virtual method: the class that names it.
  Id DispatchesIn = Id::None;

  auto operator<=>(const Closure &) const = default;
  VTIDY_FIELDS(Callee, Slot, DispatchesIn)
};

/// Hands what the caller has in `From` to the callee's slot `To`.
struct Binding {
  uint32_t To = 0;
  uint32_t From = 0;
  /// The closures that the caller wraps it in, innermost first.
  std::vector<Closure> Wrappers;
  /// Passed on as untyped bytes.
  bool Bytes = false;
  /// Cast to a subclass under a condition, which may well test its type.
  bool Doubtful = false;

  bool operator==(const Binding &) const = default;
  VTIDY_FIELDS(To, From, Wrappers, Bytes, Doubtful)
};

struct Argument {
  uint32_t To = 0;
  Operand Value;

  bool operator==(const Argument &) const = default;
  VTIDY_FIELDS(To, Value)
};

/// A live object with a vtable pointer, handed to slot `To` as untyped bytes.
struct Exposure {
  uint32_t To = 0;
  std::string Type;
  /// The bytes from the pointer passed to the next vtable pointer.
  uint64_t Distance = 0;
  /// The pointer is to a plain part of the object, not to its start.
  bool Interior = false;
  bool VoidCast = false;
  /// Why there is a vtable pointer: the members that lead to it, then its
  /// class.
  std::vector<Mention> Trail;

  bool operator==(const Exposure &) const = default;
  VTIDY_FIELDS(To, Type, Distance, Interior, VoidCast, Trail)
};

struct Step {
  enum class Kind : uint8_t {
    /// Conditions. The first two compare `Left` with `Right`; the others
    /// combine the earlier steps `First` and `Second`.
    Equal,
    Less,
    And,
    Or,
    Not,
    /// Sets the member `Left` to `Right`.
    Store,
    /// Calls `Target`.
    Call,
    /// Calls `Target` through the vtable of the object bound to ThisSlot.
    Dispatch,
    /// Calls the closure that is bound to ThisSlot.
    Invoke,
    Last
  };

  /// A step's number in its function, from 1. 0 is a condition that may or may
  /// not hold.
  using Number = uint32_t;

  Kind What = Kind::Call;
  /// The step runs only if this condition holds.
  Number Guard = 0;
  /// It may be skipped even so.
  bool Conditional = false;

  Number First = 0;
  Number Second = 0;
  Operand Left;
  Operand Right;

  Location Loc;
  Id Target = Id::None;
  /// For a method: the static class of a dispatch, else the method's own.
  Id Class = Id::None;
  /// The callee's qualified name, where it is handed bytes.
  std::string Name;
  std::vector<Binding> Bindings;
  std::vector<Argument> Arguments;
  std::vector<Exposure> Exposures;
  /// The callee has C linkage, or comes from a system header.
  bool Library = false;
  /// In a constructor, before all bases are initialized.
  bool Early = false;
  /// Runs on another thread.
  bool Async = false;
  /// `C::f()` on `this` inside a member of C, for a virtual f. `Class` is C.
  bool SelfQualified = false;
  /// That member is named f too.
  bool InNamesake = false;
  /// Qualifies a dispatch, unqualifies a self-qualified call, or turns a
  /// `memcpy` into an assignment.
  std::optional<Edit> Rewrite;

  bool isCall() const { return What >= Kind::Call; }
  bool operator==(const Step &) const = default;
  VTIDY_FIELDS(What, Guard, Conditional, First, Second, Left, Right, Loc,
               Target, Class, Name, Bindings, Arguments, Exposures, Library,
               Early, Async, SelfQualified, InNamesake, Rewrite)
};

struct Function {
  enum class Kind : uint8_t { Plain, Constructor, Destructor, Last };

  Id Self = Id::None;
  Id Class = Id::None;
  Kind What = Kind::Plain;
  std::string Name;
  Location Loc;
  bool Instantiation = false;
  /// Whether any step has exposures, or is self-qualified. Few have, and an
  /// editor cannot afford to read all steps of the program after each edit.
  bool Exposes = false;
  bool SelfQualifies = false;
  std::vector<Step> Steps;

  bool operator==(const Function &) const = default;
  VTIDY_FIELDS(Self, Class, What, Name, Loc, Instantiation, Exposes,
               SelfQualifies, Steps)
};

/// The body of a virtual method.
struct Definition {
  Id Method = Id::None;
  Location Loc;
  Range Body;
  bool Empty = false;
  bool OutOfLine = false;
  /// Each caller makes its own copy, so it must see the body.
  bool Inline = false;
  /// Such a copy comes with its own static variables.
  bool HasState = false;
  /// Every path through it calls the same method.
  bool AlwaysRecurses = false;
  /// The symbols that a direct call needs; sorted.
  std::vector<Id> Needs;

  VTIDY_FIELDS(Method, Loc, Body, Empty, OutOfLine, Inline, HasState,
               AlwaysRecurses, Needs)
};

/// Something that code does with a method or class.
struct Use {
  enum class Kind : uint8_t {
    /// A call through the vtable. `Other` is the object's static class.
    VirtualCall,
    /// A call of a virtual method that is bound at compile time already.
    DirectCall,
    /// A call of a non-virtual method on an object of unknown dynamic type,
    /// whose static class is `Other`. One per function stands for all.
    StaticallyBoundCall,
    /// A virtual call of a template's member whose body is out of sight.
    CallWithoutBody,
    AddressTaken,
    /// The method's only statement passes its parameters to a base's namesake.
    Forwards,
    /// A virtual call of a `[[nodiscard]]` method whose result is not used.
    DiscardsResult,
    /// The same where no attribute forbids it, in this configuration.
    IgnoresResult,
    AskedIsFinal,
    DynamicCastTo,
    /// The class is the operand of `typeid`.
    TypeNamed,
    /// A pointer to the class is cast to or from an unrelated type.
    Reinterpreted,
    /// A pointer to the class enters or leaves an `extern "C"` function.
    HandedToC,
    PlacementNew,
    /// `Other` calls the instantiation, which leads to an Exposure.
    Instantiates,
    Last
  };

  Kind What = Kind::VirtualCall;
  Id Target = Id::None;
  Id Other = Id::None;
  Location Loc;
  /// It is written in a macro or its argument, which may drop it in another
  /// configuration.
  bool InMacro = false;

  VTIDY_FIELDS(What, Target, Other, Loc, InMacro)
};

/// Raw storage cast to a class with a vtable pointer, in a function that does
/// not construct one.
struct Allocation {
  Location Loc;
  std::string Allocator;
  std::string Type;
  std::string Within;
  Id Class = Id::None;
  /// Where the same function treats the storage as an object. Without that,
  /// the pointer leaves the function.
  std::optional<Location> Used;
  std::vector<Mention> Trail;

  VTIDY_FIELDS(Loc, Allocator, Type, Within, Class, Used, Trail)
};

/// An entry of a vtable Symbol.
struct Overrider {
  Id Method = Id::None;
  /// The methods whose calls can end here.
  std::vector<Id> Answers;
  /// A destructor, or one that a library's code can call.
  bool AlwaysCalled = false;

  bool operator==(const Overrider &) const = default;
  VTIDY_FIELDS(Method, Answers, AlwaysCalled)
};

/// What a linker keeps or drops as a whole.
struct Symbol {
  enum class Kind : uint8_t {
    Function,
    Main,
    Variable,
    /// Runs or is kept without being named: a static initializer, a `used`
    /// function.
    Initializer,
    Vtable,
    Last
  };

  Id Self = Id::None;
  Kind What = Kind::Function;
  std::string Name;
  Location Loc;
  /// The class of a method or vtable.
  Id Class = Id::None;
  /// The file of the first declaration.
  Id DeclaredIn = Id::None;
  bool Exported = false;
  bool Internal = false;
  bool Virtual = false;
  /// A method that is not virtual, but could be.
  bool StaticallyBound = false;
  /// Declared by the compiler.
  bool Implicit = false;
  std::vector<std::string> LinkerNames;
  std::vector<Id> References;
  std::vector<Id> Dispatches;
  std::vector<Overrider> Overriders;

  bool operator==(const Symbol &) const = default;
  VTIDY_FIELDS(Self, What, Name, Loc, Class, DeclaredIn, Exported, Internal,
               Virtual, StaticallyBound, Implicit, LinkerNames, References,
               Dispatches, Overriders)
};

} // namespace vtidy

#endif

// Facts about functions: their bodies, what they use, and their symbols.

#ifndef VTIDY_FACTS_FUNCTIONS_H
#define VTIDY_FACTS_FUNCTIONS_H

#include "facts/IR.h"
#include "facts/Types.h"

namespace vtidy {

/// A body that does something with objects. The initializer of a global
/// variable counts as a function. A default constructor that the compiler
/// writes has the id of its class.
struct Function {
  enum class Kind : uint8_t {
    Plain,
    Constructor,
    /// A move constructor too.
    CopyConstructor,
    Destructor,
    Last
  };

  Id Self = Id::None;
  /// The class of its `this`, if it has one.
  Id Class = Id::None;
  Kind What = Kind::Plain;
  /// Empty if no instruction has a location to report.
  std::string Name;
  Location Loc;
  bool Instantiation = false;
  Visibility Seen;
  std::vector<ir::Instruction> Body;
  /// The instantiations for classes with a vtable pointer that it calls only in
  /// branches that are never taken.
  std::vector<Id> DeadCalls;

  bool isConstructor() const {
    return What == Kind::Constructor || What == Kind::CopyConstructor;
  }
  /// Neither a copy constructor, nor the default one that the compiler writes.
  bool isWrittenConstructor() const {
    return What == Kind::Constructor && Self != Class;
  }
  bool operator==(const Function &) const = default;
  VTIDY_FIELDS(Self, Class, What, Name, Loc, Instantiation, Seen, Body,
               DeadCalls)
};

/// The body of a virtual method.
struct Definition {
  enum class Shape : uint8_t {
    Other,
    Empty,
    /// It only throws, aborts or fails an assertion.
    Fails,
    /// It is one call of a method of another object, perhaps under an `if`.
    Delegates,
    Last
  };

  Id Method = Id::None;
  Location Loc;
  Range Body;
  Shape Is = Shape::Other;
  /// Set if the body only returns `true` or `false`.
  std::optional<int64_t> Answer;
  bool NamesField = false;
  bool OutOfLine = false;
  /// Each caller makes its own copy, so it must see the body.
  bool Inline = false;
  /// Such a copy comes with its own static variables.
  bool HasState = false;
  /// Every path through it calls the same method.
  bool AlwaysRecurses = false;
  /// Some path through it leaves alone a parameter that another path sets.
  bool MaySkipOutput = false;
  /// The symbols that a direct call needs; sorted.
  std::vector<Id> Needs;

  bool isEmpty() const { return Is == Shape::Empty; }
  VTIDY_FIELDS(Method, Loc, Body, Is, Answer, NamesField, OutOfLine, Inline,
               HasState, AlwaysRecurses, MaySkipOutput, Needs)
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
    /// A virtual call that is to fill in a local variable, which has no value
    /// yet. No result is used that could tell whether it did.
    FillsUninitialized,
    /// The rest are of classes, at Detail::Refactoring. In a library's
    /// template,
    /// `Other` is that function. Here an object ends through a pointer.
    Deleted,
    /// A dynamic_cast starts from it, or code asks for its `typeid` or whether
    /// it is polymorphic.
    TypeTested,
    /// Its objects are measured, packed, cast to another type or handed to C.
    LayoutUsed,
    /// A variable that holds an object is never read, and no destructor in it
    /// is
    /// written out.
    NeverRead,
    /// A local variable is read before anything but its vtable pointer is set.
    ReadUnset,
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
  bool Instantiation = false;
  /// An object file has it only if other code there needs it, as with an inline
  /// function.
  bool OnDemand = false;
  /// Its object file also has the vtable of its class.
  bool KeyFunction = false;
  std::vector<std::string> LinkerNames;
  std::vector<Id> References;
  std::vector<Id> Dispatches;
  std::vector<Overrider> Overriders;

  bool operator==(const Symbol &) const = default;
  VTIDY_FIELDS(Self, What, Name, Loc, Class, DeclaredIn, Exported, Internal,
               Virtual, StaticallyBound, Implicit, Instantiation, OnDemand,
               KeyFunction, LinkerNames, References, Dispatches, Overriders)
};

} // namespace vtidy

#endif

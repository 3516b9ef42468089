// The object-flow IR: what a function body does with objects, and nothing else.
//
// A body is a list of instructions, numbered from 1. An instruction's number
// also names its result. For example
//
//   Widget::Widget(bool Now) : Shown(Now) { if (Shown) paint(); }
//
// becomes
//
//   %1 = Parameter                            ; this
//   %2 = Parameter Position=1                 ; Now
//   %3 = Field Object=%1 Member=Widget::Shown
//   %4 = Store Cell=%3 What=%2
//   ...
//   %7 = Branch Condition=%6 Then=@8 Else=@9
//   %8 = Call Callee=Widget::paint How=Virtual Class=Widget Arguments=[%1]
//
// A value is a number, an *object*, or a *cell*. An object, a pointer to it and
// a reference to it are the same value. A cell is a variable that holds values:
// a pointer, a flag, a standard smart pointer or a standard container. All
// elements of a container share its cell.
//
// The IR says what the code does, and never whether that is wrong. Arithmetic,
// and all else that no analysis can use, is left out.

#ifndef VTIDY_FACTS_IR_H
#define VTIDY_FACTS_IR_H

#include "facts/Basics.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>
#include <variant>

namespace vtidy::ir {

/// The result of an earlier instruction. `None` is an unknown number, or an
/// object of a plain class that leads to no other.
enum class Value : uint32_t { None = 0 };

/// The number of the instruction to go on with. One past the last returns.
enum class Label : uint32_t { None = 0 };

//===-- Sources of values -------------------------------------------------===//

/// A method's `this` has position 0, and comes before its other parameters.
struct Parameter {
  uint32_t Position = 0;
  /// It cannot be null.
  bool Reference = false;
  VTIDY_FIELDS(Position, Reference)
};

/// An integer; 0 is also the null pointer.
struct Constant {
  int64_t Number = 0;
  VTIDY_FIELDS(Number)
};

/// Any object or cell, from a source that is not followed.
struct Unknown {
  VTIDY_FIELDS()
};

/// A fresh object, or a fresh cell if it has no class.
struct New {
  enum class Storage : uint8_t { Automatic, Static, Heap, HeapArray, Last };

  Id Class = Id::None;
  Storage In = Storage::Automatic;
  Location Loc;
  VTIDY_FIELDS(Class, In, Loc)
};

/// Fresh storage with no object in it.
struct Allocate {
  std::string Function;
  Location Loc;
  VTIDY_FIELDS(Function, Loc)
};

/// The exception that a handler for `Class` takes.
struct Catch {
  Id Class = Id::None;
  VTIDY_FIELDS(Class)
};

//===-- Addresses ---------------------------------------------------------===//

/// The cell of a local variable or temporary.
struct Local {
  VTIDY_FIELDS()
};

/// The cell of a variable with static storage.
struct Global {
  Id Variable = Id::None;
  VTIDY_FIELDS(Variable)
};

/// A member that is a cell, or plain data.
struct Field {
  Value Object = Value::None;
  Id Member = Id::None;
  VTIDY_FIELDS(Object, Member)
};

/// A member that is itself an object of `Class`.
struct MemberObject {
  Value Object = Value::None;
  Id Member = Id::None;
  Id Class = Id::None;
  VTIDY_FIELDS(Object, Member, Class)
};

/// An element of an array of objects or cells, or of a container.
struct Element {
  Value Array = Value::None;
  Value Index = Value::None;
  VTIDY_FIELDS(Array, Index)
};

/// A place some bytes further into the same object.
struct Offset {
  Value Start = Value::None;
  Value Bytes = Value::None;
  VTIDY_FIELDS(Start, Bytes)
};

/// A conversion to a base needs no instruction.
struct Cast {
  enum class Kind : uint8_t {
    /// To a subclass, without a test.
    Down,
    Dynamic,
    /// Between two classes, keeping the address.
    Reinterpret,
    /// To `void *`, or to a pointer to bytes or other plain data.
    ToBytes,
    /// The same, by a cast to `void *` that is written out.
    ToVoid,
    FromBytes,
    Last
  };

  Value Operand = Value::None;
  Kind How = Kind::Down;
  /// The static classes. A side that is no class has none, and one that is
  /// incomplete has its ClassDefinition::LinkName.
  Id From = Id::None;
  Id To = Id::None;
  Location Loc;

  bool yieldsBytes() const {
    return How == Kind::ToBytes || How == Kind::ToVoid;
  }
  VTIDY_FIELDS(Operand, How, From, To, Loc)
};

//===-- Memory ------------------------------------------------------------===//

struct Load {
  Value Cell = Value::None;
  VTIDY_FIELDS(Cell)
};

struct Store {
  Value Cell = Value::None;
  Value What = Value::None;
  VTIDY_FIELDS(Cell, What)
};

/// The numbers in a cell or member may change, but no other object gets there.
struct Modify {
  Value Place = Value::None;
  VTIDY_FIELDS(Place)
};

/// One object gets the members of another.
struct Copy {
  Value From = Value::None;
  Value To = Value::None;
  VTIDY_FIELDS(From, To)
};

/// The copy constructor or assignment of the polymorphic class `As` reads an
/// object, whose static class is `Class`.
struct CopyAs {
  Value Object = Value::None;
  Id Class = Id::None;
  Id As = Id::None;
  /// The code names `As`, as in `Base(x)` or `Base::operator=(x)`.
  bool Explicit = false;
  Location Loc;
  VTIDY_FIELDS(Object, Class, As, Explicit, Loc)
};

/// A library function treats an object as bytes.
struct AccessBytes {
  enum class Kind : uint8_t { Reads, Moves, Writes, Last };

  Value Bytes = Value::None;
  Kind How = Kind::Reads;
  /// The factors of the size; none if the function takes no size.
  std::vector<Value> Size;
  std::string Function;
  Location Loc;
  VTIDY_FIELDS(Bytes, How, Size, Function, Loc)
};

//===-- Lifetimes ---------------------------------------------------------===//

/// Placement `new`. The result is the new object.
struct Construct {
  Value Storage = Value::None;
  Id Class = Id::None;
  Location Loc;
  VTIDY_FIELDS(Storage, Class, Loc)
};

/// Code names a member of an object that this function may have cast from
/// bytes.
struct UseMember {
  Value Object = Value::None;
  Location Loc;
  VTIDY_FIELDS(Object, Loc)
};

struct Destroy {
  enum class Kind : uint8_t {
    Delete,
    /// A smart pointer takes the object, and will delete it later.
    HandToOwner,
    /// The destructor is called, and the storage stays.
    InPlace,
    /// The storage is released, with no destructor.
    Free,
    Last
  };

  Value Object = Value::None;
  Kind How = Kind::Delete;
  /// The static class.
  Id Class = Id::None;
  Location Loc;
  VTIDY_FIELDS(Object, How, Class, Loc)
};

//===-- Calls -------------------------------------------------------------===//

enum class CallKind : uint8_t {
  Direct,
  Virtual,
  /// A constructor runs a base's constructor, or delegates.
  InitializesBase,
  Destructor,
  Last
};

struct Call {
  Id Callee = Id::None;
  CallKind How = CallKind::Direct;
  /// Set if the first argument is `this`. It is the static class of a virtual
  /// call, and else the callee's own.
  Id Class = Id::None;
  std::vector<Value> Arguments;
  Location Loc;
  VTIDY_FIELDS(Callee, How, Class, Arguments, Loc)
};

/// A callable: a function with its first arguments already given. A lambda's
/// first argument is the object that holds its captures.
struct Closure {
  Id Callee = Id::None;
  CallKind How = CallKind::Direct;
  Id Class = Id::None;
  std::vector<Value> Bound;
  VTIDY_FIELDS(Callee, How, Class, Bound)
};

struct Invoke {
  Value Callable = Value::None;
  std::vector<Value> Arguments;
  Location Loc;
  VTIDY_FIELDS(Callable, Arguments, Loc)
};

/// Invokes on another thread. The result stands for that thread.
struct Spawn {
  Value Callable = Value::None;
  std::vector<Value> Arguments;
  Location Loc;
  VTIDY_FIELDS(Callable, Arguments, Loc)
};

/// Waits for a thread to end.
struct Join {
  Value Thread = Value::None;
  Location Loc;
  VTIDY_FIELDS(Thread, Loc)
};

//===-- Control -----------------------------------------------------------===//

struct Compare {
  enum class Kind : uint8_t {
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    ShareBits,
    Last
  };

  Kind How = Kind::Equal;
  Value Left = Value::None;
  Value Right = Value::None;
  VTIDY_FIELDS(How, Left, Right)
};

bool holds(Compare::Kind How, int64_t Left, int64_t Right);

/// Goes to `Then` unless the condition is 0. With none, it may go either way.
struct Branch {
  Value Condition = Value::None;
  Label Then = Label::None;
  Label Else = Label::None;
  VTIDY_FIELDS(Condition, Then, Else)
};

struct Jump {
  Label To = Label::None;
  VTIDY_FIELDS(To)
};

struct Return {
  Value Result = Value::None;
  VTIDY_FIELDS(Result)
};

struct Throw {
  Value Object = Value::None;
  VTIDY_FIELDS(Object)
};

/// Control never gets past it, as after a call of `abort`.
struct Stop {
  VTIDY_FIELDS()
};

/// A coroutine returns to its caller. What follows runs at some later time.
struct Suspend {
  VTIDY_FIELDS()
};

using Instruction =
    std::variant<Parameter, Constant, Unknown, New, Allocate, Catch, Local,
                 Global, Field, MemberObject, Element, Offset, Cast, Load,
                 Store, Modify, Copy, CopyAs, AccessBytes, Construct, UseMember,
                 Destroy, Call, Closure, Invoke, Spawn, Join, Compare, Branch,
                 Jump, Return, Throw, Stop, Suspend>;

template <class T>
  requires requires(T Each) { Each.fields(); }
bool operator==(const T &A, const T &B) {
  return A.fields() == B.fields();
}

using Code = llvm::ArrayRef<Instruction>;

inline Value valueAt(size_t Index) { return Value(Index + 1); }
inline size_t indexOf(Value V) { return size_t(V) - 1; }
inline size_t indexOf(Label L) { return size_t(L) - 1; }

/// The instruction that gives the value, if it is a `T`.
template <class T> const T *definitionOf(Code Body, Value V) {
  return V == Value::None ? nullptr : std::get_if<T>(&Body[indexOf(V)]);
}

/// The number that the value always is.
std::optional<int64_t> constantOf(Code Body, Value V);

/// The value before any casts.
Value stripCasts(Code Body, Value V);

/// The instructions of one kind, each with its index.
template <class T> auto allOf(Code Body) {
  std::vector<std::pair<size_t, const T *>> Found;
  for (size_t Index = 0; Index < Body.size(); ++Index)
    if (const T *Each = std::get_if<T>(&Body[Index]))
      Found.emplace_back(Index, Each);
  return Found;
}

/// Visits the operands that are not `None`.
void forEachOperand(const Instruction &I,
                    llvm::function_ref<void(Value)> Visit);
void replaceOperands(Instruction &I, llvm::function_ref<Value(Value)> Replace);

/// Visits the index of each instruction that can run next. That of a return is
/// the size of the body.
void forEachSuccessor(Code Body, size_t Index,
                      llvm::function_ref<void(size_t)> Visit);

/// Where the instruction is written; null for a kind that does not say.
const Location *locationOf(const Instruction &I);

/// Whether each operand is an earlier instruction, and each label is in range.
bool isWellFormed(Code Body);

} // namespace vtidy::ir

#endif

// Two analyses read the IR. This one follows one object forwards, to the calls
// that it takes part in. ClassFlow.h asks the converse: which objects reach a
// value.
//
// A function is interpreted with what is known on entry (see Memory.h). The
// result is an Activation: the calls from which the object can be reached. For
//
//   Dial::Dial() { turn(false); }
//   void Dial::turn(bool Announce) { if (Announce) turned(); }
//
// the constructor's activation has one call. It enters `turn` with the second
// argument known to be 0, and that activation has no calls. Activations are
// kept, so each is computed once for all callers and all queries. CallSearch.h
// finds the chains of calls among them.

#ifndef VTIDY_PROGRAM_FLOW_OBJECTFLOW_H
#define VTIDY_PROGRAM_FLOW_OBJECTFLOW_H

#include "program/ObjectTypes.h"
#include "program/flow/Handover.h"
#include "program/flow/MemberEffects.h"
#include <set>

namespace vtidy {

/// A call from which the followed object can be reached.
struct ObjectCall {
  const Function *In = nullptr;
  /// The instruction's index in that function.
  size_t Index = 0;
  Location Loc;
  /// What is called, with closures looked through. See ir::Call.
  Id Callee = Id::None;
  ir::CallKind How = ir::CallKind::Direct;
  Id Class = Id::None;
  const EntryState *Entry = nullptr;
  /// The position of the first argument that is the followed object itself.
  std::optional<size_t> Position;
  /// How far into the followed bytes that argument points.
  std::optional<int64_t> Offset;

  /// Whether it calls a member of the followed object itself.
  bool isOnObject() const {
    return Position == 0 && Class != Id::None && !Entry->FollowsBytes;
  }
  bool isVirtualOnObject() const {
    return How == ir::CallKind::Virtual && isOnObject();
  }
  /// Whether the object was cast to a subclass after a test, which may well
  /// have been of its class.
  bool followsTestedCast() const {
    return isOnObject() && Entry->Conditional && Entry->Arguments[0].Downcast;
  }
  /// Whether a callee's class decides what runs, if anything does.
  bool dependsOnClass() const {
    return isVirtualOnObject() || followsTestedCast();
  }
  /// Set where no function is entered, as a library takes the bytes. Then the
  /// arguments of `Entry` are the factors of the size.
  const ir::AccessBytes *access() const {
    return std::get_if<ir::AccessBytes>(&In->Body[Index]);
  }
};

/// A function, as it runs from one EntryState.
struct Activation {
  const Function *Body = nullptr;
  std::vector<ObjectCall> Calls;
  /// The calls of base constructors on the object, which `Calls` leaves out.
  std::vector<ObjectCall> BaseInitializers;
};

class ObjectFlow {
public:
  ObjectFlow(const Bodies &Code, const ObjectTypes &Types,
             const Hierarchy &Classes)
      : Code(Code), Types(Types), Classes(Classes), Effects(Code, Classes) {}

  /// Follows the function's `this`, with nothing else known unless a result of
  /// `stateAfter` is given.
  const Activation &followThis(const Function &In,
                               const EntryState *Built = nullptr);
  /// The pointers and callables that a constructor leaves in its object. Null
  /// unless one of them leads back to that object.
  const EntryState *stateAfter(const Function &Constructor);
  /// Follows the result of a cast to bytes, in its own function.
  const Activation &followBytes(const Function &In, ir::Value Cast);

  /// What the call runs. A virtual call on the object resolves in
  /// `DynamicClass`.
  llvm::SmallVector<const Activation *, 1> enter(const ObjectCall &Call,
                                                 Id DynamicClass = Id::None);

  /// The functions that were entered in so many states that some of what is
  /// known had to be dropped.
  const std::set<std::string> &givenUpOn() const { return GivenUp; }

private:
  friend class Interpreter;

  const EntryState *intern(EntryState State) {
    return &*States.insert(std::move(State)).first;
  }
  const Activation &activate(const Function &Body, const EntryState *Entry);
  /// Unset if the function never returns. The effects of its own calls are
  /// worked out to `Depth` further levels.
  const std::optional<ExitState> &
  exitOf(const Function &Body, const EntryState *Entry, unsigned Depth);
  /// The function that a call enters where the object's class is not known.
  Id targetOf(const ObjectCall &Call) const;
  void startQuery();
  unsigned budgetOf(const Function *Body) const;

  const Bodies &Code;
  const ObjectTypes &Types;
  const Hierarchy &Classes;
  MemberEffects Effects;
  PathTable Paths;
  std::set<EntryState> States;
  std::map<std::pair<const Function *, const EntryState *>, Activation>
      Activations;
  std::map<std::pair<const Function *, ir::Value>, Activation> ByteActivations;
  std::map<std::tuple<const Function *, const EntryState *, unsigned>,
           std::optional<ExitState>>
      Exits;
  /// How many activations of each function the current query has made.
  llvm::DenseMap<const Function *, unsigned> Made;
  /// How many it may make, of a function that an earlier query gave up on.
  llvm::DenseMap<const Function *, unsigned> Budgets;
  std::set<std::string> GivenUp;
};

} // namespace vtidy

#endif

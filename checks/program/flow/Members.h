// Which of its own object's members a method's instructions refer to.

#ifndef VTIDY_PROGRAM_FLOW_MEMBERS_H
#define VTIDY_PROGRAM_FLOW_MEMBERS_H

#include "program/flow/ObjectFlow.h"

namespace vtidy {

/// Whether the value is the function's `this`, under any casts.
bool isThis(const Function &In, ir::Value V);

/// Whether the call is of a method of the function's own object.
bool isOnThis(const Function &In, const ir::Call &Call);

/// The member of `this` that a place lies in, as `Size` for `this->Size.Width`;
/// else None.
Id ownMemberAt(const Function &In, ir::Value Place);

/// Whether the value is, or is reached from, one of the function's arguments:
/// through members, pointers and the results of methods.
bool comesFromArgument(const Function &In, ir::Value V,
                       std::optional<uint32_t> Position = std::nullopt);

/// What a method does to its own object, along with the methods, lambdas and
/// helpers that it runs on that object.
struct OwnEffects {
  std::set<Id> Named, Written;
  /// It writes one of them without testing anything first.
  bool AlwaysWrites = false;
  /// The methods that it calls on the object, by the name that it gives them.
  std::set<Id> DirectCalls, VirtualCalls;
};

/// Virtual calls are followed as they run on an object of `Class`.
OwnEffects findOwnEffects(ObjectFlow &Flow, const Bodies &Code,
                          const ObjectTypes &Types, Id Method, Id Class);

} // namespace vtidy

#endif

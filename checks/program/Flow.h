// Follows one object from a call through the functions that it is handed to,
// shortest chains first. Literal arguments, and members that were set to a
// literal, rule branches out on the way.

#ifndef VTIDY_PROGRAM_FLOW_H
#define VTIDY_PROGRAM_FLOW_H

#include "program/Summaries.h"
#include <map>

namespace vtidy {

/// A call that the object takes part in.
struct Arrival {
  const Function *In = nullptr;
  const Step *At = nullptr;
  /// The call that led to `In`; null for the first of a chain.
  const Arrival *Previous = nullptr;
  uint32_t Length = 1;

  /// What is called, with closures looked through, and where the object goes.
  Id Target = Id::None;
  Id Class = Id::None;
  uint32_t To = 0;
  bool Virtual = false;
  bool Bytes = false;
  /// These two hold from some call of the chain onwards.
  bool Async = false;
  bool Doubtful = false;
  /// The closures that still wrap the object, innermost first.
  llvm::SmallVector<Closure, 0> Wrappers;
  /// The known values of the arguments, and of the object's members.
  std::map<uint32_t, int64_t> Arguments;
  std::map<Id, int64_t> Members;

  /// Whether the call is of a member of the object itself.
  bool isOnObject() const { return To == ThisSlot && Wrappers.empty(); }
  /// From the first call down to this one.
  std::vector<const Arrival *> chain() const;
};

enum class Next : uint8_t { Enter, Skip, Stop };

class Flow {
public:
  Flow(llvm::ArrayRef<const Facts *> FactSets, const Hierarchy &Classes)
      : Classes(Classes), Effects(FactSets, Classes) {}

  const Summaries &summaries() const { return Effects; }

  /// The calls in a function that its `this` takes part in.
  std::vector<Arrival> callsOnThis(const Function &In);
  /// The call that takes an exposed object as bytes.
  Arrival callExposing(const Function &In, const Step &At,
                       const Exposure &Object);

  /// Visits `First` and what follows from it, as far as it can have an effect
  /// of `Interest`. Virtual calls on the object resolve in `DynamicClass`.
  void follow(const Arrival &First, Effect Interest, Id DynamicClass,
              llvm::function_ref<Next(const Arrival &)> Visit);

  /// Set once a chain was cut off at MaxChainLength: where it starts.
  const Function *Overlong = nullptr;

private:
  class Interpreter;

  const Hierarchy &Classes;
  Summaries Effects;
};

} // namespace vtidy

#endif

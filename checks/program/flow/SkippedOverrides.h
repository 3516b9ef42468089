// Whether a subclass is the worse for a virtual call in its base's constructor
// or destructor. It is not if it never runs that call, or if it makes the call
// again once its own override can answer:
//
//   Base::Base(bool Load) { if (Load) load(); }
//   Lazy::Lazy() : Base(false) {}            // never runs the call
//   Eager::Eager() : Base(true) { load(); }  // repeats it

#ifndef VTIDY_PROGRAM_FLOW_SKIPPEDOVERRIDES_H
#define VTIDY_PROGRAM_FLOW_SKIPPEDOVERRIDES_H

#include "program/Program.h"

namespace vtidy {

class SkippedOverrides {
public:
  /// `Virtual` is a search with no sinks of its own.
  SkippedOverrides(Program &P, CallSearch &Virtual);

  struct Loss {
    MethodRef Override;
    /// Each class with such an override sets up, or clears away, its own part.
    bool Tended = false;
  };

  /// An override that some subclass loses, where the call `First` in a
  /// constructor or destructor leads to the virtual call `Last`.
  Loss findLost(const ObjectCall &First, const ObjectCall &Last);

private:
  struct Question {
    const ObjectCall &First;
    Id Method;
    /// What the subclass would have run.
    MethodRef Override;
    llvm::SmallDenseSet<const Activation *> Seen;
  };

  bool repeats(const Activation &Structor, const Question &Asked);
  bool reachesCall(const Activation &Constructor, const Question &Asked);
  bool losesIn(const Activation &Constructor, Question &Asked);
  bool callsBase(Id Class, const Function &Base);
  bool losesInConstructors(Id Subclass, Question &Asked);
  bool losesInDestructors(Id Subclass, const Question &Asked);
  bool tendsItself(const MethodRef &Override, Id Overridden,
                   bool InConstructor);

  Program &P;
  const Hierarchy &H;
  CallSearch &Virtual;
  /// It also stops at each direct call of a virtual method.
  CallSearch Methods;
};

} // namespace vtidy

#endif

// Which functions wait for which threads. After
//
//   void Pump::start() { Worker = std::thread(&Pump::loop, this); }
//   void Pump::stop() { Worker.join(); }
//   Pump::~Pump() { stop(); }
//
// both `stop` and the destructor join the thread that `start` spawns.

#ifndef VTIDY_PROGRAM_FLOW_THREADS_H
#define VTIDY_PROGRAM_FLOW_THREADS_H

#include "program/Program.h"

namespace vtidy {

class Joins {
public:
  explicit Joins(Program &P);

  /// For each thread, the join, or the first call on the way to it.
  using ByThread = std::map<FlowItem::Thread, Location>;

  /// The threads that a function joins, itself or through a call on one of its
  /// arguments or their members.
  const ByThread &of(Id Function) const;
  /// Those that a destructor joins, where an object of the class or of a
  /// subclass ends.
  const ByThread &ofDestroying(Id Class) const;

private:
  llvm::DenseMap<Id, ByThread> ByFunction, ByClass;
  ByThread None;
};

} // namespace vtidy

#endif

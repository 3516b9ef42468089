// Finds the shortest chains of calls that lead an object to a call of interest,
// which is called a *sink*.
//
// Each activation keeps the sinks that it leads to, and the way to each. So a
// thousand constructors that call one helper search the helper once.

#ifndef VTIDY_PROGRAM_FLOW_CALLSEARCH_H
#define VTIDY_PROGRAM_FLOW_CALLSEARCH_H

#include "program/flow/ObjectFlow.h"

namespace vtidy {

/// From the first call down to a sink.
using CallChain = llvm::ArrayRef<const ObjectCall *>;

/// How many of the calls are made only after some test. With each, it is less
/// likely that the object gets to the end of the chain.
size_t countTests(CallChain Chain);

enum class Next : uint8_t { Enter, Skip, Stop };

class CallSearch {
public:
  /// A call that depends on the object's class is always a sink.
  CallSearch(ObjectFlow &Flow,
             std::function<bool(const ObjectCall &)> IsSink = nullptr)
      : Flow(Flow), IsSink(std::move(IsSink)) {}

  /// Visits the chain to each sink that `First` leads to, shortest first. Of
  /// the sinks that call one function in one state, only the first is visited,
  /// unless the predicate chose them. Where the visitor says so, the search
  /// goes on in what the sink runs on an object of `DynamicClass`.
  void follow(const ObjectCall &First, Id DynamicClass,
              llvm::function_ref<Next(CallChain)> Visit);

private:
  using SinkKey = std::tuple<Id, const EntryState *, const void *>;
  struct Node;
  /// How an activation gets to a sink.
  struct Route {
    uint32_t Length;
    const ObjectCall *Call;
    /// Null if that call is the sink.
    const Node *Rest;
  };
  struct Node {
    const Activation *Runs;
    llvm::SmallDenseMap<SinkKey, Route, 2> Routes;
    llvm::SmallVector<std::pair<Node *, const ObjectCall *>, 1> Callers;
  };

  /// Unset for a call that is no sink.
  std::optional<SinkKey> keyOf(const ObjectCall &Call) const;
  Node &nodeOf(const Activation &Runs);
  const Node &solve(const Activation &Start);

  ObjectFlow &Flow;
  std::function<bool(const ObjectCall &)> IsSink;
  std::deque<Node> Nodes;
  llvm::DenseMap<const Activation *, Node *> ByActivation;
};

} // namespace vtidy

#endif

// Which objects can reach a value, anywhere in the program.
//
// An object flows through arguments, results, cells, closures, and from a
// `throw` to each handler for its class. All objects of a class share one cell
// for each member. The order of statements counts only for a local variable,
// up to the next place where two paths meet. So after
//
//   void Scene::add(Prop *P) { Props.push_back(P); }
//   Scene.add(new Lamp);
//
// every element that is read from any `Scene::Props` may be a Lamp. The answer
// also says whether that is all: it is not if `add` is in a public header,
// since code that vtidy has not seen may call it.
//
// The whole program is solved once, for all questions.

#ifndef VTIDY_PROGRAM_FLOW_CLASSFLOW_H
#define VTIDY_PROGRAM_FLOW_CLASSFLOW_H

#include "program/Bodies.h"
#include "program/Openness.h"
#include "program/flow/FlowGraph.h"

namespace vtidy {

/// What can reach a value.
struct Reaching {
  /// In order of their classes' ids.
  std::vector<FlowItem::Object> Objects;
  /// For a `void *`, the static classes that were converted to it.
  std::vector<Id> ConvertedFrom;
  std::vector<FlowItem::Thread> Threads;
  /// Nothing else can, apart from null and objects of plain classes that have
  /// no base.
  bool Complete = true;
  /// Some of it passed a condition or a virtual call, which may let only some
  /// of the classes through.
  bool Tested = false;
};

class ClassFlow {
public:
  ClassFlow(llvm::ArrayRef<const Facts *> FactSets, const Scope &Limits,
            const Files &Known, const Bodies &Code, const ObjectTypes &Types,
            const Hierarchy &Classes, Openness &Open);

  Reaching reaching(const Function &In, ir::Value V) const;
  /// What a member can hold.
  Reaching heldBy(Id Member) const;

  /// The first place, in order of location, that makes or converts such an item
  /// from which it gets to the value.
  std::optional<Location> originOf(const Function &In, ir::Value V,
                                   const FlowItem::Any &Item) const;

private:
  using Node = FlowGraph::Node;
  class FunctionReader;
  struct CellNodes {
    Node Content = 0;
    Node Address = 0;
  };

  Reaching describe(Node N) const;
  /// Whether code that was not analysed can use the function or variable.
  bool isUsableElsewhere(const Visibility &Seen);
  bool hasUnseenCallers(const Function &F);
  bool isOpen(const MethodRef &M);
  /// Set for a function that always returns one of its arguments, as a chained
  /// setter does. Each of its callers gets back only its own.
  std::optional<uint32_t> findReturnedParameter(Id Callee);
  /// The node for what a member or global holds, and that for its address.
  Node cellOf(Id Variable);
  Node addressOf(Id Variable);
  Node nodeOf(const Function &In, ir::Value V) const;

  const Scope &Limits;
  const Files &Known;
  const Bodies &Code;
  const Hierarchy &Classes;
  Openness &Open;
  FlowGraph Graph;
  ListById<const Variable *> Variables;
  llvm::DenseMap<Id, CellNodes> Cells;
  llvm::DenseMap<Id, bool> OpenMethods;
  llvm::DenseMap<Id, std::optional<uint32_t>> Returned;
  /// The node of each instruction's result.
  llvm::DenseMap<const Function *, std::vector<Node>> Results;
};

} // namespace vtidy

#endif

// The equations behind ClassFlow. Each node stands for a set of items, and an
// edge says that one set is part of another. Loads, stores and calls through a
// pointer add edges as they learn what that pointer can be.

#ifndef VTIDY_PROGRAM_FLOW_FLOWGRAPH_H
#define VTIDY_PROGRAM_FLOW_FLOWGRAPH_H

#include "program/Hierarchy.h"
#include "program/ObjectTypes.h"
#include "llvm/ADT/SparseBitVector.h"
#include <map>

namespace vtidy {

/// The things that flow.
struct FlowItem {
  /// Anything at all, from code that is not followed.
  struct Unknown {
    auto operator<=>(const Unknown &) const = default;
  };
  /// The fact that a test on the way may have chosen among the objects.
  struct Tested {
    auto operator<=>(const Tested &) const = default;
  };
  struct Object {
    Id Class;
    /// It is one object that was made by `new`.
    bool OnHeap;
    auto operator<=>(const Object &) const = default;
  };
  /// The fact that a pointer of this static class became bytes.
  struct Converted {
    Id Class;
    auto operator<=>(const Converted &) const = default;
  };
  /// The address of the cell whose content is that node.
  struct Cell {
    uint32_t Content;
    auto operator<=>(const Cell &) const = default;
  };
  struct Callable {
    const ir::Closure *Code;
    auto operator<=>(const Callable &) const = default;
  };
  struct Thread {
    const Function *In;
    /// The index of the ir::Spawn.
    size_t Index;
    auto operator<=>(const Thread &) const = default;
  };
  using Any =
      std::variant<Unknown, Tested, Object, Converted, Cell, Callable, Thread>;
};

class FlowGraph {
public:
  /// Node 0 stays empty, and an edge to or from it is ignored.
  using Node = uint32_t;

  FlowGraph(const ObjectTypes &Types, const Hierarchy &Classes)
      : Types(Types), Classes(Classes), Nodes(1) {}

  Node addNode();
  /// A node that has the item, which comes into being at `Loc`.
  Node addSource(const FlowItem::Any &Item, const Location &Loc = {});
  /// A node that takes only the objects of the class and its subclasses. With
  /// `Method`, only those on which a virtual call runs that very method.
  Node addFilter(Id Class, Id Method = Id::None);
  Node unknown() { return shared(Id::None, Role::Unknown, 0); }
  Node tested() { return shared(Id::None, Role::Tested, 0); }
  Node thrown() { return shared(Id::None, Role::Thrown, 0); }
  /// The nodes at which the calls of a function meet its bodies. Those for
  /// virtual calls meet the bodies of its overrides too.
  Node parameter(Id Function, bool Virtual, uint32_t Position) {
    return shared(Function, Virtual ? Role::VirtualParameter : Role::Parameter,
                  Position);
  }
  Node result(Id Function, bool Virtual) {
    return shared(Function, Virtual ? Role::VirtualResult : Role::Result, 0);
  }

  void addEdge(Node From, Node To);
  /// Returns the node for what is read.
  Node addLoad(Node Address);
  void addStore(Node Address, Node What);
  /// Returns the node for the result.
  Node addInvoke(Node Callable, std::vector<Node> Arguments);

  void solve();
  void forEachItem(Node N,
                   llvm::function_ref<void(const FlowItem::Any &)> Visit) const;
  std::optional<Location> originOf(Node N, const FlowItem::Any &Item) const;

private:
  enum class Role : uint8_t {
    Unknown,
    Tested,
    Thrown,
    Parameter,
    VirtualParameter,
    Result,
    VirtualResult
  };
  /// Runs for each item that a node gets.
  using Reaction = std::function<void(const FlowItem::Any &)>;
  struct NodeData {
    /// The second holds the items that have not been passed on yet.
    llvm::SparseBitVector<> Items, Fresh;
    llvm::SmallVector<Node, 2> Successors;
  };

  Node shared(Id Function, Role What, uint32_t Position);
  void add(Node To, const llvm::SparseBitVector<> &Items);
  bool passes(const FlowItem::Any &Item, Id Class, Id Method) const;

  const ObjectTypes &Types;
  const Hierarchy &Classes;
  std::deque<NodeData> Nodes;
  std::deque<FlowItem::Any> Items;
  std::map<FlowItem::Any, unsigned> ItemNumbers;
  llvm::DenseMap<std::tuple<Id, Role, uint32_t>, Node> Shared;
  llvm::DenseSet<std::pair<Node, Node>> Edges;
  llvm::DenseMap<Node, std::pair<Id, Id>> Filters;
  llvm::DenseMap<Node, std::vector<Reaction>> Reactions;
  llvm::DenseMap<Node, Location> Origins;
  std::deque<Node> Waiting;
  mutable std::vector<llvm::SmallVector<Node, 2>> Predecessors;
};

} // namespace vtidy

#endif

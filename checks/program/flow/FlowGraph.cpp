#include "program/flow/FlowGraph.h"

namespace vtidy {

using Node = FlowGraph::Node;

Node FlowGraph::addNode() {
  Nodes.emplace_back();
  return Nodes.size() - 1;
}

Node FlowGraph::addSource(const FlowItem::Any &Item, const Location &Loc) {
  auto [Found, New] = ItemNumbers.try_emplace(Item, Items.size());
  if (New)
    Items.push_back(Item);
  llvm::SparseBitVector<> Only;
  Only.set(Found->second);
  Node Source = addNode();
  add(Source, Only);
  if (Loc.File != Id::None)
    Origins[Source] = Loc;
  return Source;
}

Node FlowGraph::addFilter(Id Class, Id Method) {
  Node Filter = addNode();
  Filters[Filter] = {Class, Method};
  return Filter;
}

Node FlowGraph::shared(Id Function, Role What, uint32_t Position) {
  Node &Found = Shared[{Function, What, Position}];
  if (Found != 0)
    return Found;
  if (What == Role::Tested)
    return Found = addSource(FlowItem::Tested());
  Found = What == Role::Unknown ? addSource(FlowItem::Unknown()) : addNode();
  return Found;
}

bool FlowGraph::passes(const FlowItem::Any &Item, Id Class, Id Method) const {
  const auto *Object = std::get_if<FlowItem::Object>(&Item);
  if (!Object)
    return std::holds_alternative<FlowItem::Unknown>(Item) ||
           std::holds_alternative<FlowItem::Tested>(Item);
  if (!Types.isOrDerivesFrom(Object->Class, Class))
    return false;
  MethodRef Runs = Method == Id::None
                       ? MethodRef()
                       : Classes.finalOverrider(Object->Class, Method);
  return !Runs || Runs.Is->Self == Method;
}

void FlowGraph::add(Node To, const llvm::SparseBitVector<> &Given) {
  NodeData &Target = Nodes[To];
  llvm::SparseBitVector<> New;
  New.intersectWithComplement(Given, Target.Items);
  if (auto Filter = Filters.find(To); Filter != Filters.end())
    for (unsigned Number : std::exchange(New, {}))
      if (passes(Items[Number], Filter->second.first, Filter->second.second))
        New.set(Number);
  if (New.empty())
    return;
  if (Target.Fresh.empty())
    Waiting.push_back(To);
  Target.Items |= New;
  Target.Fresh |= New;
}

void FlowGraph::addEdge(Node From, Node To) {
  if (From == 0 || To == 0 || From == To || !Edges.insert({From, To}).second)
    return;
  Nodes[From].Successors.push_back(To);
  add(To, Nodes[From].Items);
}

Node FlowGraph::addLoad(Node Address) {
  Node Read = addNode();
  Reactions[Address].push_back([this, Read](const FlowItem::Any &Item) {
    const auto *Cell = std::get_if<FlowItem::Cell>(&Item);
    if (Cell)
      addEdge(Cell->Content, Read);
    else
      addEdge(std::holds_alternative<FlowItem::Tested>(Item) ? tested()
                                                             : unknown(),
              Read);
  });
  return Read;
}

void FlowGraph::addStore(Node Address, Node What) {
  if (Address != 0 && What != 0)
    Reactions[Address].push_back([this, What](const FlowItem::Any &Item) {
      if (const auto *Cell = std::get_if<FlowItem::Cell>(&Item))
        addEdge(What, Cell->Content);
    });
}

Node FlowGraph::addInvoke(Node Callable, std::vector<Node> Arguments) {
  Node Returned = addNode();
  for (Node Each : Arguments)
    addStore(Each, unknown());
  // The callee may be one that an open class overrides, or have no body.
  addEdge(unknown(), Returned);
  Reactions[Callable].push_back(
      [this, Returned,
       Arguments = std::move(Arguments)](const FlowItem::Any &Item) {
        const auto *Target = std::get_if<FlowItem::Callable>(&Item);
        if (!Target)
          return;
        const ir::Closure &Code = *Target->Code;
        bool Virtual = Code.How == ir::CallKind::Virtual;
        for (auto [Position, Each] : llvm::enumerate(Arguments))
          addEdge(Each, parameter(Code.Callee, Virtual,
                                  Code.Bound.size() + Position));
        addEdge(result(Code.Callee, Virtual), Returned);
      });
  return Returned;
}

void FlowGraph::solve() {
  for (; !Waiting.empty(); Waiting.pop_front()) {
    Node Changed = Waiting.front();
    llvm::SparseBitVector<> Fresh = std::exchange(Nodes[Changed].Fresh, {});
    for (Node Next : Nodes[Changed].Successors)
      add(Next, Fresh);
    if (auto Found = Reactions.find(Changed); Found != Reactions.end())
      for (const Reaction &React : Found->second)
        for (unsigned Number : Fresh)
          React(Items[Number]);
  }
}

void FlowGraph::forEachItem(
    Node N, llvm::function_ref<void(const FlowItem::Any &)> Visit) const {
  assert(Waiting.empty() && "the graph has not been solved");
  for (unsigned Number : Nodes[N].Items)
    Visit(Items[Number]);
}

std::optional<Location> FlowGraph::originOf(Node N,
                                            const FlowItem::Any &Item) const {
  if (Predecessors.empty()) {
    Predecessors.resize(Nodes.size());
    for (auto [From, To] : Edges)
      Predecessors[To].push_back(From);
  }
  auto Number = ItemNumbers.find(Item);
  if (Number == ItemNumbers.end())
    return std::nullopt;
  std::optional<Location> First;
  llvm::SmallSetVector<Node, 16> Reached;
  Reached.insert(N);
  for (size_t I = 0; I < Reached.size(); ++I) {
    if (!Nodes[Reached[I]].Items.test(Number->second))
      continue;
    if (auto Found = Origins.find(Reached[I]); Found != Origins.end())
      First = std::min(First.value_or(Found->second), Found->second);
    for (Node Before : Predecessors[Reached[I]])
      Reached.insert(Before);
  }
  return First;
}

} // namespace vtidy

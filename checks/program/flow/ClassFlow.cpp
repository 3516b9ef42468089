#include "program/flow/ClassFlow.h"
#include "program/flow/Guards.h"

namespace vtidy {

using namespace ir;

/// The loads from a local variable that can only see one store, each with what
/// that stores.
static llvm::DenseMap<size_t, Value> findSoleStores(Code Body) {
  llvm::BitVector Escapes(Body.size()), Entries(Body.size() + 1);
  for (auto [Index, I] : llvm::enumerate(Body)) {
    const auto *Write = std::get_if<Store>(&I);
    if (!std::holds_alternative<Load>(I))
      forEachOperand(I, [&](Value V) {
        if (!Write || V == Write->What)
          Escapes.set(indexOf(V));
      });
    forEachSuccessor(Body, Index, [&, At = Index](size_t Next) {
      if (Next != At + 1)
        Entries.set(Next);
    });
  }
  llvm::DenseMap<size_t, Value> Found;
  llvm::SmallDenseMap<size_t, Value> Latest;
  for (auto [Index, I] : llvm::enumerate(Body)) {
    if (Entries[Index])
      Latest.clear();
    if (const auto *Write = std::get_if<Store>(&I);
        Write && definitionOf<Local>(Body, Write->Cell) &&
        !Escapes[indexOf(Write->Cell)])
      Latest[indexOf(Write->Cell)] = Write->What;
    else if (const auto *Read = std::get_if<Load>(&I))
      if (Read->Cell != Value::None && Latest.contains(indexOf(Read->Cell)))
        Found[Index] = Latest[indexOf(Read->Cell)];
  }
  return Found;
}

/// Turns the instructions of one function into nodes and edges.
class ClassFlow::FunctionReader {
public:
  FunctionReader(ClassFlow &Flow, const Function &F)
      : Flow(Flow), Graph(Flow.Graph), F(F), Guarded(findGuarded(F.Body)),
        SoleStores(findSoleStores(F.Body)), Unseen(Flow.hasUnseenCallers(F)) {
    // A virtual call of any of these may run the function.
    if (Flow.Classes.findMethod(F.Self))
      Answered.insert(F.Self);
    for (size_t I = 0; I < Answered.size(); ++I)
      if (MethodRef Method = Flow.Classes.findMethod(Answered[I])) {
        Answered.insert(Method.Is->Overrides.begin(),
                        Method.Is->Overrides.end());
        Unseen |= Flow.isOpen(Method);
      }
  }

  std::vector<Node> read() {
    for (const Instruction &I : F.Body)
      Nodes.push_back(
          std::visit([&](const auto &Kind) { return nodeFor(Kind); }, I));
    return std::move(Nodes);
  }

private:
  Node nodeOf(Value V) const {
    return V == Value::None ? 0 : Nodes[indexOf(V)];
  }
  std::vector<Node> nodesOf(llvm::ArrayRef<Value> List) const {
    std::vector<Node> All;
    for (Value Each : List)
      All.push_back(nodeOf(Each));
    return All;
  }
  Node filtered(Node From, Id Class, Id Method = Id::None) {
    Node Filter = Graph.addFilter(Class, Method);
    Graph.addEdge(From, Filter);
    return Filter;
  }
  /// Adds an edge for a value that the current instruction passes on.
  void handOn(Value V, Node To, bool Chosen = false) {
    Graph.addEdge(nodeOf(V), To);
    if (mayBeChosen(V, Chosen))
      Graph.addEdge(Graph.tested(), To);
  }
  bool mayBeChosen(Value V, bool Chosen = false) const {
    return (Chosen || Guarded[Nodes.size()]) && nodeOf(V) != 0 &&
           !definitionOf<New>(F.Body, V);
  }
  Node newCell() { return Graph.addSource(FlowItem::Cell{Graph.addNode()}); }
  Node addressOf(Id Variable) { return Flow.addressOf(Variable); }

  Node nodeFor(const Parameter &I) {
    bool IsThis = I.Position == 0 && F.Class != Id::None;
    Node Given = IsThis ? Graph.addFilter(F.Class) : Graph.addNode();
    Graph.addEdge(Graph.parameter(F.Self, false, I.Position), Given);
    for (Id Method : Answered) {
      Node Passed = Graph.parameter(Method, true, I.Position);
      Graph.addEdge(IsThis ? filtered(Passed, F.Class, F.Self) : Passed, Given);
    }
    // The compiler calls constructors and destructors for bases and members.
    if (Unseen || (IsThis && F.What != Function::Kind::Plain))
      Graph.addEdge(Graph.unknown(), Given);
    return Given;
  }
  Node nodeFor(const Unknown &) { return Graph.unknown(); }
  Node nodeFor(const Allocate &) { return Graph.unknown(); }
  Node nodeFor(const New &I) {
    if (I.Class == Id::None)
      return newCell();
    return Graph.addSource(
        FlowItem::Object{I.Class, I.In == New::Storage::Heap}, I.Loc);
  }
  Node nodeFor(const Construct &I) {
    return Graph.addSource(FlowItem::Object{I.Class, false}, I.Loc);
  }
  Node nodeFor(const MemberObject &I) {
    return Graph.addSource(FlowItem::Object{I.Class, false});
  }
  Node nodeFor(const Catch &I) {
    Node Caught = filtered(Graph.thrown(), I.Class);
    Graph.addEdge(Graph.unknown(), Caught);
    return Caught;
  }
  Node nodeFor(const Throw &I) {
    Graph.addEdge(nodeOf(I.Object), Graph.thrown());
    return 0;
  }
  Node nodeFor(const Local &) { return newCell(); }
  Node nodeFor(const Global &I) { return addressOf(I.Variable); }
  Node nodeFor(const Field &I) { return addressOf(I.Member); }
  Node nodeFor(const Element &I) { return nodeOf(I.Array); }
  Node nodeFor(const Offset &) { return Graph.unknown(); }
  Node nodeFor(const Cast &I) {
    if (I.How == Cast::Kind::Reinterpret ||
        (I.yieldsBytes() && I.From == Id::None))
      return Graph.unknown();
    // An incomplete class could be the base of any.
    if (!I.yieldsBytes() && I.To == Id::None)
      return nodeOf(I.Operand);
    if (!I.yieldsBytes())
      return filtered(nodeOf(I.Operand), I.To);
    Node Bytes = Graph.addNode();
    Graph.addEdge(nodeOf(I.Operand), Bytes);
    Graph.addEdge(Graph.addSource(FlowItem::Converted{I.From}, I.Loc), Bytes);
    return Bytes;
  }
  Node nodeFor(const Load &I) {
    if (const auto *Member = definitionOf<Field>(F.Body, I.Cell))
      return Flow.cellOf(Member->Member);
    if (auto Stored = SoleStores.find(Nodes.size()); Stored != SoleStores.end())
      return nodeOf(Stored->second);
    return Graph.addLoad(nodeOf(I.Cell));
  }
  Node nodeFor(const Store &I) {
    Graph.addStore(nodeOf(I.Cell), nodeOf(I.What));
    if (mayBeChosen(I.What))
      Graph.addStore(nodeOf(I.Cell), Graph.tested());
    return 0;
  }
  void pass(Id Callee, bool Virtual, llvm::ArrayRef<Value> Arguments) {
    for (auto [Position, Each] : llvm::enumerate(Arguments))
      if (nodeOf(Each) != 0)
        handOn(Each, Graph.parameter(Callee, Virtual, Position),
               Virtual && Position > 0);
  }
  Node nodeFor(const Call &I) {
    bool Virtual = I.How == CallKind::Virtual;
    pass(I.Callee, Virtual, I.Arguments);
    if (std::optional<uint32_t> Position =
            Virtual ? std::nullopt : Flow.findReturnedParameter(I.Callee))
      return *Position < I.Arguments.size() ? nodeOf(I.Arguments[*Position])
                                            : 0;
    Node Returned = Graph.result(I.Callee, Virtual);
    MethodRef Method =
        Virtual ? Flow.Classes.findMethod(I.Callee) : MethodRef();
    bool HasBody =
        !Flow.Code.of(I.Callee).empty() || (Method && Method.Is->Pure);
    if (!HasBody || (Virtual && (!Method || Flow.isOpen(Method)))) {
      Graph.addEdge(Graph.unknown(), Returned);
      for (Value Each : I.Arguments)
        Graph.addStore(nodeOf(Each), Graph.unknown());
    }
    return Returned;
  }
  Node nodeFor(const Closure &I) {
    bool Virtual = I.How == CallKind::Virtual;
    pass(I.Callee, Virtual, I.Bound);
    // A library may call it, with arguments of its own.
    for (const Function *Target : Flow.Code.of(I.Callee))
      for (const Instruction &Each : Target->Body)
        if (const auto *Given = std::get_if<Parameter>(&Each);
            Given && Given->Position >= I.Bound.size())
          Graph.addEdge(Graph.unknown(),
                        Graph.parameter(I.Callee, false, Given->Position));
    if (MethodRef Method =
            Virtual ? Flow.Classes.findMethod(I.Callee) : MethodRef())
      for (uint32_t Position = I.Bound.size(); Position <= Method.Is->Arity;
           ++Position)
        Graph.addEdge(Graph.unknown(),
                      Graph.parameter(I.Callee, true, Position));
    return Graph.addSource(FlowItem::Callable{&I});
  }
  Node nodeFor(const Invoke &I) {
    return Graph.addInvoke(nodeOf(I.Callable), nodesOf(I.Arguments));
  }
  Node nodeFor(const Spawn &I) {
    Graph.addInvoke(nodeOf(I.Callable), nodesOf(I.Arguments));
    return Graph.addSource(FlowItem::Thread{&F, Nodes.size()}, I.Loc);
  }
  Node nodeFor(const Return &I) {
    handOn(I.Result, Graph.result(F.Self, false));
    for (Id Method : Answered)
      handOn(I.Result, Graph.result(Method, true));
    return 0;
  }
  Node nodeFor(const auto &) { return 0; }

  ClassFlow &Flow;
  FlowGraph &Graph;
  const Function &F;
  llvm::BitVector Guarded;
  llvm::DenseMap<size_t, Value> SoleStores;
  bool Unseen;
  llvm::SmallSetVector<Id, 4> Answered;
  std::vector<Node> Nodes;
};

ClassFlow::ClassFlow(llvm::ArrayRef<const Facts *> FactSets,
                     const Scope &Limits, const Files &Known,
                     const Bodies &Code, const ObjectTypes &Types,
                     const Hierarchy &Classes, Openness &Open)
    : Limits(Limits), Known(Known), Code(Code), Classes(Classes), Open(Open),
      Graph(Types, Classes) {
  for (const Facts *Set : FactSets)
    for (const Variable &Each : Set->Variables)
      Variables[Each.Self].push_back(&Each);
  for (const Function *F : Code.all())
    Results[F] = FunctionReader(*this, *F).read();
  Graph.solve();
}

bool ClassFlow::isUsableElsewhere(const Visibility &Seen) {
  if (!Limits.WholeProgram)
    return true;
  bool Published = Seen.Exported || Known.isPublic(Seen.DeclaredIn);
  return (Published && !Limits.ClosedWorld) ||
         (Seen.DeclaredIn != Id::None && !Known.isProject(Seen.DeclaredIn)) ||
         (Seen.Name != Word::None && Open.uncompiled().mayName(Seen.Name));
}

bool ClassFlow::hasUnseenCallers(const Function &F) {
  // The standard library calls operators, and copies what it holds.
  return isUsableElsewhere(F.Seen) || F.Seen.Name == wordOf("") ||
         F.What == Function::Kind::CopyConstructor ||
         (Code.callsOf(F.Self).empty() && !Classes.findMethod(F.Self));
}

bool ClassFlow::isOpen(const MethodRef &M) {
  auto [Found, New] = OpenMethods.try_emplace(M.Is->Self);
  if (New)
    Found->second = bool(Open.aboutOverrides(M));
  return Found->second;
}

std::optional<uint32_t> ClassFlow::findReturnedParameter(Id Callee) {
  if (auto [Known, New] = Returned.try_emplace(Callee); !New)
    return Known->second;
  std::optional<uint32_t> Common;
  for (const Function *F : Code.of(Callee))
    for (auto [Index, Exit] : allOf<Return>(F->Body)) {
      Value V = Exit->Result;
      while (const auto *Inner = definitionOf<Call>(F->Body, V)) {
        std::optional<uint32_t> Position =
            Inner->How == CallKind::Virtual
                ? std::nullopt
                : findReturnedParameter(Inner->Callee);
        V = Position && *Position < Inner->Arguments.size()
                ? Inner->Arguments[*Position]
                : Value::None;
      }
      const auto *Given = definitionOf<Parameter>(F->Body, V);
      if (!Given || Given->Position != Common.value_or(Given->Position))
        return std::nullopt;
      Common = Given->Position;
    }
  return Returned[Callee] = Common;
}

ClassFlow::Node ClassFlow::cellOf(Id Variable) {
  auto [Found, New] = Cells.try_emplace(Variable);
  if (!New)
    return Found->second.Content;
  Node Content = Graph.addNode();
  Found->second = {Content, Graph.addSource(FlowItem::Cell{Content})};
  auto Records = lookUp(Variables, Variable);
  if (Records.empty() || llvm::any_of(Records, [&](const auto *Each) {
        return isUsableElsewhere(Each->Seen);
      }))
    Graph.addEdge(Graph.unknown(), Content);
  return Content;
}

ClassFlow::Node ClassFlow::addressOf(Id Variable) {
  cellOf(Variable);
  return Cells[Variable].Address;
}

Reaching ClassFlow::describe(Node N) const {
  Reaching Result;
  Graph.forEachItem(N, [&](const FlowItem::Any &Item) {
    std::visit(
        Overloaded{[&](const FlowItem::Object &Each) {
                     Result.Objects.push_back(Each);
                   },
                   [&](const FlowItem::Converted &Each) {
                     Result.ConvertedFrom.push_back(Each.Class);
                   },
                   [&](const FlowItem::Thread &Each) {
                     Result.Threads.push_back(Each);
                   },
                   [&](const FlowItem::Tested &) { Result.Tested = true; },
                   [&](const auto &) { Result.Complete = false; }},
        Item);
  });
  llvm::sort(Result.Objects);
  llvm::sort(Result.ConvertedFrom);
  return Result;
}

ClassFlow::Node ClassFlow::nodeOf(const Function &In, Value V) const {
  assert(Results.contains(&In) && "the function is not of this program");
  return V == Value::None ? 0 : Results.find(&In)->second[indexOf(V)];
}

Reaching ClassFlow::reaching(const Function &In, Value V) const {
  return describe(nodeOf(In, V));
}

Reaching ClassFlow::heldBy(Id Member) const {
  return describe(Cells.lookup(Member).Content);
}

std::optional<Location> ClassFlow::originOf(const Function &In, Value V,
                                            const FlowItem::Any &Item) const {
  return Graph.originOf(nodeOf(In, V), Item);
}

} // namespace vtidy

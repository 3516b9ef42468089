#include "program/flow/CallSearch.h"
#include "program/flow/Guards.h"
#include <queue>

namespace vtidy {

size_t countTests(CallChain Chain) {
  return llvm::count_if(Chain, [](const ObjectCall *Call) {
    return findGuarded(Call->In->Body).test(Call->Index);
  });
}

std::optional<CallSearch::SinkKey>
CallSearch::keyOf(const ObjectCall &Call) const {
  if (const ir::AccessBytes *Access = Call.access())
    return {{combine(idOf(Access->Function), Id(Access->How)), Call.Entry,
             nullptr}};
  Id Target = combine(combine(Call.Callee, Call.Class), Id(Call.How));
  if (IsSink && IsSink(Call))
    return {{Target, Call.Entry, &Call.In->Body[Call.Index]}};
  if (Call.dependsOnClass())
    return {{Target, Call.Entry, nullptr}};
  return std::nullopt;
}

CallSearch::Node &CallSearch::nodeOf(const Activation &Runs) {
  Node *&Found = ByActivation[&Runs];
  if (!Found) {
    Found = &Nodes.emplace_back();
    Found->Runs = &Runs;
  }
  return *Found;
}

const CallSearch::Node &CallSearch::solve(const Activation &Start) {
  size_t Solved = Nodes.size();
  const Node &Wanted = nodeOf(Start);
  std::queue<std::pair<Node *, SinkKey>> Changed;
  // Of two equally short routes the earlier call wins, so that no answer
  // depends on the order of the queries.
  auto Offer = [&](Node &To, const SinkKey &Sink, Route Way) {
    auto [Old, New] = To.Routes.try_emplace(Sink, Way);
    if (New || Way.Length < Old->second.Length)
      Changed.emplace(&To, Sink);
    if (std::tie(Way.Length, Way.Call) <
        std::tie(Old->second.Length, Old->second.Call))
      Old->second = Way;
  };
  for (size_t I = Solved; I < Nodes.size(); ++I)
    for (Node &Caller = Nodes[I]; const ObjectCall &Call : Caller.Runs->Calls) {
      if (std::optional<SinkKey> Sink = keyOf(Call)) {
        Offer(Caller, *Sink, {1, &Call, nullptr});
        continue;
      }
      for (const Activation *Runs : Flow.enter(Call)) {
        Node &Callee = nodeOf(*Runs);
        Callee.Callers.emplace_back(&Caller, &Call);
        if (&Callee != &Caller)
          for (const auto &[Sink, Way] : Callee.Routes)
            Offer(Caller, Sink, {Way.Length + 1, &Call, &Callee});
      }
    }
  for (; !Changed.empty(); Changed.pop()) {
    auto [Callee, Sink] = Changed.front();
    uint32_t Length = Callee->Routes.lookup(Sink).Length;
    for (auto [Caller, Call] : Callee->Callers)
      Offer(*Caller, Sink, {Length + 1, Call, Callee});
  }
  return Wanted;
}

void CallSearch::follow(const ObjectCall &First, Id DynamicClass,
                        llvm::function_ref<Next(CallChain)> Visit) {
  using Chain = std::vector<const ObjectCall *>;
  auto IsLater = [](const Chain &A, const Chain &B) {
    if (A.size() != B.size())
      return A.size() > B.size();
    return std::ranges::lexicographical_compare(B, A, {}, &ObjectCall::Index,
                                                &ObjectCall::Index);
  };
  std::priority_queue<Chain, std::vector<Chain>, decltype(IsLater)> Waiting(
      IsLater);
  llvm::SmallDenseSet<SinkKey> Visited;
  Waiting.push({&First});
  while (!Waiting.empty()) {
    Chain Calls = Waiting.top();
    Waiting.pop();
    if (std::optional<SinkKey> Sink = keyOf(*Calls.back())) {
      Next Choice = Visited.insert(*Sink).second ? Visit(Calls) : Next::Skip;
      if (Choice == Next::Stop)
        return;
      if (Choice == Next::Skip)
        continue;
    }
    for (const Activation *Runs : Flow.enter(*Calls.back(), DynamicClass))
      for (const Node &Start = solve(*Runs); const auto &Each : Start.Routes) {
        if (Visited.contains(Each.first))
          continue;
        Chain Longer = Calls;
        for (const Node *At = &Start; At;) {
          Route Way = At->Routes.lookup(Each.first);
          Longer.push_back(Way.Call);
          At = Way.Rest;
        }
        Waiting.push(std::move(Longer));
      }
  }
}

} // namespace vtidy

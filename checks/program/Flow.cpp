#include "program/Flow.h"
#include "facts/Limits.h"

namespace vtidy {

std::vector<const Arrival *> Arrival::chain() const {
  std::vector<const Arrival *> Chain;
  for (const Arrival *Link = this; Link; Link = Link->Previous)
    Chain.push_back(Link);
  std::reverse(Chain.begin(), Chain.end());
  return Chain;
}

/// Runs the steps of one function, with what is known on entry.
class Flow::Interpreter {
public:
  /// `Entry.To` is the slot of the object.
  Interpreter(Summaries &Effects, const Function &Body, const Arrival &Entry)
      : Effects(Effects), Body(Body), Entry(Entry), Members(Entry.Members),
        Truths(Body.Steps.size() + 1) {}

  template <class List> void run(const Arrival *Previous, List &Found);
  Arrival arrive(const Step &Call, const Binding &Passed) const;

private:
  std::optional<int64_t> valueOf(const Operand &Value) const;
  std::optional<bool> truthOf(Step::Number Condition) const {
    return Condition < Truths.size() ? Truths[Condition] : std::nullopt;
  }
  std::optional<bool> decide(const Step &Condition) const;
  void store(const Step &Assignment);
  void forgetStoredBy(const Arrival &Call);

  Summaries &Effects;
  const Function &Body;
  const Arrival &Entry;
  std::map<Id, int64_t> Members;
  std::vector<std::optional<bool>> Truths;
};

template <class Key>
static std::optional<int64_t> find(const std::map<Key, int64_t> &Map, Key K) {
  auto Found = Map.find(K);
  return Found == Map.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<int64_t> Flow::Interpreter::valueOf(const Operand &Value) const {
  if (Value.What == Operand::Kind::Literal)
    return Value.Value;
  if (Value.What == Operand::Kind::Parameter)
    return find(Entry.Arguments, Value.Slot);
  if (Value.What == Operand::Kind::Member && Value.Slot == Entry.To)
    return find(Members, Value.Field);
  return std::nullopt;
}

std::optional<bool> Flow::Interpreter::decide(const Step &Condition) const {
  if (Condition.What == Step::Kind::Equal ||
      Condition.What == Step::Kind::Less) {
    auto Left = valueOf(Condition.Left), Right = valueOf(Condition.Right);
    if (!Left || !Right)
      return std::nullopt;
    return Condition.What == Step::Kind::Equal ? *Left == *Right
                                               : *Left < *Right;
  }
  auto First = truthOf(Condition.First), Second = truthOf(Condition.Second);
  if (Condition.What == Step::Kind::Not)
    return First ? std::optional(!*First) : std::nullopt;
  bool Decisive = Condition.What == Step::Kind::Or;
  if (First == Decisive || Second == Decisive)
    return Decisive;
  return First && Second ? std::optional(!Decisive) : std::nullopt;
}

void Flow::Interpreter::store(const Step &Assignment) {
  if (Assignment.Left.Slot != Entry.To)
    return;
  std::optional<int64_t> Value = valueOf(Assignment.Right);
  if (Value && (!Assignment.Conditional || Value == valueOf(Assignment.Left)))
    Members[Assignment.Left.Field] = *Value;
  else
    Members.erase(Assignment.Left.Field);
}

void Flow::Interpreter::forgetStoredBy(const Arrival &Call) {
  auto Forget = [&](Id Function, uint32_t Slot) {
    if (Members.empty())
      return;
    const Summary &Callee = Effects.of(Function, Slot);
    std::erase_if(Members,
                  [&](auto &Known) { return Callee.mayStore(Known.first); });
  };
  Forget(Call.Target, Call.To);
  for (const Closure &Wrapper : Call.Wrappers)
    Forget(Wrapper.Callee, Wrapper.Slot);
}

Arrival Flow::Interpreter::arrive(const Step &Call,
                                  const Binding &Passed) const {
  Arrival A{.In = &Body,
            .At = &Call,
            .Target = Call.Target,
            .Class = Call.Class,
            .To = Passed.To,
            .Virtual = Call.What == Step::Kind::Dispatch,
            .Bytes = Passed.Bytes,
            .Async = Entry.Async || Call.Async,
            .Doubtful = Entry.Doubtful || Passed.Doubtful,
            .Wrappers = Entry.Wrappers,
            .Members = Members};
  llvm::append_range(A.Wrappers, Passed.Wrappers);
  for (const Argument &Each : Call.Arguments)
    if (std::optional<int64_t> Value = valueOf(Each.Value))
      A.Arguments[Each.To] = *Value;
  // Another thread may find the members in any state.
  if (Call.Async)
    A.Members.clear();
  if (Call.What != Step::Kind::Invoke || Passed.To != ThisSlot)
    return A;

  if (A.Wrappers.empty())
    return {};
  Closure Outermost = A.Wrappers.pop_back_val();
  A.Target = Call.Target == Id::None ? Outermost.Callee : Call.Target;
  A.Class = Outermost.DispatchesIn;
  A.To = Outermost.Slot;
  A.Virtual = Outermost.DispatchesIn != Id::None;
  return A;
}

template <class List>
void Flow::Interpreter::run(const Arrival *Previous, List &Found) {
  // Recursion that wraps the object again in each round must end somewhere.
  constexpr size_t MostWrappers = 6;
  for (auto [Index, S] : llvm::enumerate(Body.Steps)) {
    if (S.What < Step::Kind::Store)
      Truths[Index + 1] = decide(S);
    else if (truthOf(S.Guard) == false)
      continue;
    else if (S.What == Step::Kind::Store)
      store(S);
    for (const Binding &Passed : S.Bindings) {
      Arrival Call = Passed.From == Entry.To ? arrive(S, Passed) : Arrival();
      if (!Call.At || Call.Wrappers.size() > MostWrappers)
        continue;
      Call.Previous = Previous;
      Call.Length = Previous ? Previous->Length + 1 : 1;
      forgetStoredBy(Call);
      Found.push_back(std::move(Call));
    }
  }
}

std::vector<Arrival> Flow::callsOnThis(const Function &In) {
  std::vector<Arrival> Calls;
  Interpreter(Effects, In, {.To = ThisSlot}).run(nullptr, Calls);
  return Calls;
}

Arrival Flow::callExposing(const Function &In, const Step &At,
                           const Exposure &Object) {
  return Interpreter(Effects, In, {})
      .arrive(At, {.To = Object.To, .Bytes = true});
}

/// Whether entering a function with `Old` covers all that `New` would find.
static bool subsumes(const Arrival &Old, const Arrival &New) {
  auto Within = [](const auto &Less, const auto &More) {
    return std::includes(More.begin(), More.end(), Less.begin(), Less.end());
  };
  return Old.Wrappers == New.Wrappers && Old.Async <= New.Async &&
         Old.Doubtful <= New.Doubtful && Within(Old.Arguments, New.Arguments) &&
         Within(Old.Members, New.Members);
}

void Flow::follow(const Arrival &First, Effect Interest, Id DynamicClass,
                  llvm::function_ref<Next(const Arrival &)> Visit) {
  // Past this many sets of known values, a function is entered with none.
  constexpr size_t MostContexts = 16;
  std::deque<Arrival> Queue{First};
  llvm::DenseMap<std::pair<Id, uint32_t>, llvm::SmallVector<const Arrival *, 1>>
      Entered;
  for (size_t I = 0; I < Queue.size(); ++I) {
    Arrival &Call = Queue[I];
    Next Choice = Visit(Call);
    if (Choice == Next::Stop)
      return;
    if (Choice == Next::Skip)
      continue;
    if (Call.Length > MaxChainLength) {
      Overlong = First.In;
      return;
    }

    Id Callee = Call.Virtual && Call.At->What == Step::Kind::Dispatch
                    ? Effects.targetOf(*Call.At)
                    : Call.Target;
    if (Call.Virtual && Call.isOnObject())
      if (MethodRef Runs = Classes.finalOverrider(DynamicClass, Call.Target))
        Callee = Runs.Is->Self;
    if (!Effects.of(Callee, Call.To)
             .has(Call.Wrappers.empty() ? Interest : Effect::Invokes))
      continue;

    auto &Before = Entered[{Callee, Call.To}];
    if (Before.size() >= MostContexts) {
      Call.Arguments.clear();
      Call.Members.clear();
    }
    if (Before.size() >= 2 * MostContexts ||
        llvm::any_of(Before, [&](auto *Old) { return subsumes(*Old, Call); }))
      continue;
    Before.push_back(&Call);

    // Two programs may each define the function. The caller's own file wins.
    auto Bodies = Effects.bodiesOf(Callee);
    auto IsBeside = [&](const Function *Body) {
      return Body->Loc.File == Call.In->Loc.File;
    };
    bool AnyBeside = llvm::any_of(Bodies, IsBeside);
    for (const Function *Body : Bodies)
      if (!AnyBeside || IsBeside(Body))
        Interpreter(Effects, *Body, Call).run(&Call, Queue);
  }
}

} // namespace vtidy

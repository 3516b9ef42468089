#include "program/flow/Interpreter.h"

namespace vtidy {

using namespace ir;

Activation Interpreter::findCalls() {
  Found.emplace();
  run();
  return std::move(*Found);
}

std::optional<ExitState> Interpreter::findExit() {
  run();
  if (!Now)
    return std::nullopt;
  ExitState Exit{Result.value_or(Known()), std::move(*Now)};
  dropUnreachable(Paths, Exit);
  return Exit;
}

void Interpreter::run() {
  // Each round only forgets, so a few settle all but contrived loops.
  constexpr unsigned MostRounds = 8;
  for (unsigned Round = 0; Round < MostRounds; ++Round) {
    runOnce();
    if (!std::exchange(LoopChanged, false))
      return;
  }
}

void Interpreter::runOnce() {
  Now = Entry.Cells;
  Tested = false;
  Result.reset();
  if (Found)
    Found = Activation{&F};
  for (Index = 0;; ++Index) {
    if (!Ahead.empty() && Ahead.begin()->first == Index)
      joinInto(Now, *Ahead.extract(Ahead.begin()).mapped());
    if (auto Loop = Behind.find(Index); Loop != Behind.end())
      joinInto(Now, *Loop->second);
    if (Index == F.Body.size())
      return;
    if (!Now)
      continue;
    Values[Index] = valueAt(Index) == Source
                        ? pointerTo(Path::Followed, /*NonNull=*/true)
                        : std::visit([&](const auto &I) { return execute(I); },
                                     F.Body[Index]);
  }
}

void Interpreter::goTo(size_t Target) {
  if (Target > Index)
    joinInto(Ahead[Target], *Now);
  else
    LoopChanged |= joinInto(Behind[Target], *Now);
}

std::vector<Known> Interpreter::valuesOf(llvm::ArrayRef<Value> List) const {
  std::vector<Known> All;
  for (Value Each : List)
    All.push_back(valueOf(Each));
  return All;
}

std::optional<bool> Interpreter::truthOf(const Known &Condition) const {
  if (Condition.Number)
    return *Condition.Number != 0;
  return Condition.NonNull ? std::optional(true) : std::nullopt;
}

void Interpreter::forget(Path Within,
                         llvm::function_ref<bool(Path, const Known &)> Which) {
  std::erase_if(*Now, [&](const auto &Each) {
    return Paths.isWithin(Each.first, Within) && Which(Each.first, Each.second);
  });
}

void Interpreter::forgetNumbers(Path Within) {
  forget(Within,
         [&](Path Cell, const Known &Value) { return isFragile(Cell, Value); });
}

Known Interpreter::freshObject(bool NonNull) {
  Path Made = Paths.fresh(Index);
  // In a loop, the instruction has made another one before.
  if (!Behind.empty())
    forget(Made, [](Path, const Known &) { return true; });
  return pointerTo(Made, NonNull);
}

Known Interpreter::execute(const Parameter &I) {
  return I.Position < Entry.Arguments.size() &&
                 !Entry.Arguments[I.Position].isNothing()
             ? Entry.Arguments[I.Position]
             : pointerTo(Paths.argument(I.Position), I.Reference);
}

Known Interpreter::memberOf(Value Object, Id Member) {
  Known Outer = valueOf(Object);
  return {.To = Paths.member(Outer.To, Member), .Ambiguous = Outer.Ambiguous};
}

Known Interpreter::execute(const Offset &I) {
  Known Moved = valueOf(I.Start);
  if (!Entry.FollowsBytes || Moved.To != Path::Followed)
    return {};
  std::optional<int64_t> Bytes = valueOf(I.Bytes).Number;
  Moved.Offset =
      Moved.Offset && Bytes
          ? std::optional(int64_t(uint64_t(*Moved.Offset) + uint64_t(*Bytes)))
          : std::nullopt;
  return Moved;
}

Known Interpreter::execute(const Cast &I) {
  Known Operand = valueOf(I.Operand);
  if (Operand.To != Path::Followed)
    return I.How == Cast::Kind::Dynamic ? pointerTo(Operand.To) : Operand;
  // While the object is half built, this cast fails or finds a finished base.
  if (I.How == Cast::Kind::Dynamic)
    return {};
  // The bytes are an object again, and are followed from its own next cast.
  if (const ObjectType *To =
          Entry.FollowsBytes ? Flow.Types.find(I.To) : nullptr;
      To && To->holdsVtablePointer())
    return {};
  Operand.Downcast |= !I.yieldsBytes();
  return Operand;
}

Known Interpreter::load(const Known &Cell) {
  auto Stored = Now->find(Cell.To);
  if (Stored == Now->end())
    return {.To = Paths.target(Cell.To), .Ambiguous = Cell.Ambiguous};
  return Cell.Ambiguous ? join(Stored->second, Known()) : Stored->second;
}

Known Interpreter::execute(const Store &I) {
  Known Cell = valueOf(I.Cell), What = valueOf(I.What);
  if (Cell.Ambiguous)
    What = join(What, load(Cell));
  if (What.isNothing())
    Now->erase(Cell.To);
  else if (Cell.To != Path::None)
    (*Now)[Cell.To] = What;
  return {};
}

Known Interpreter::execute(const Modify &I) {
  // What a method does to a member object shows in the call that follows.
  if (!definitionOf<MemberObject>(F.Body, I.Place))
    forgetNumbers(valueOf(I.Place).To);
  return {};
}

Known Interpreter::execute(const Copy &I) {
  Path From = valueOf(I.From).To, To = valueOf(I.To).To;
  Memory Copied;
  for (const auto &[Cell, Value] : *Now)
    if (Paths.isWithin(Cell, From))
      Copied[Paths.rebase(Cell, From, To)] = Value;
  Copied.erase(Path::None);
  forget(To, [](Path, const Known &) { return true; });
  Now->merge(Copied);
  return {};
}

Known Interpreter::execute(const AccessBytes &I) {
  Known Bytes = valueOf(I.Bytes);
  if (!Entry.FollowsBytes && I.How != AccessBytes::Kind::Reads)
    forgetNumbers(Bytes.To);
  if (!Found || !Entry.FollowsBytes || Bytes.To != Path::Followed)
    return {};
  EntryState Size{.FollowsBytes = true};
  for (Value Factor : I.Size)
    Size.Arguments.push_back({.Number = valueOf(Factor).Number});
  Found->Calls.push_back({.In = &F,
                          .Index = Index,
                          .Loc = I.Loc,
                          .Entry = Flow.intern(std::move(Size)),
                          .Offset = Bytes.Offset});
  return {};
}

Known Interpreter::execute(const Compare &I) {
  Known Left = valueOf(I.Left), Right = valueOf(I.Right);
  if (Left.Number && Right.Number)
    return {.Number = holds(I.How, *Left.Number, *Right.Number)};
  if (I.How != Compare::Kind::Equal && I.How != Compare::Kind::Unequal)
    return {};
  // A pointer that may be the object is followed on the path where it is.
  if (Left.To == Path::Followed && Right.To == Path::Followed &&
      !Entry.FollowsBytes)
    return {.Number = I.How == Compare::Kind::Equal};
  if ((Left.NonNull && Right.Number == 0) ||
      (Right.NonNull && Left.Number == 0))
    return {.Number = I.How == Compare::Kind::Unequal};
  return {};
}

std::pair<Path, bool> Interpreter::findTestedMember(Value Condition) const {
  bool SetInThen = true;
  size_t Between = 0;
  if (const auto *Test = definitionOf<Compare>(F.Body, Condition);
      Test && constantOf(F.Body, Test->Right) == 0 &&
      Test->How <= Compare::Kind::Unequal) {
    SetInThen = Test->How == Compare::Kind::Unequal;
    Condition = Test->Left;
    Between = 2;
  }
  const auto *Read = definitionOf<Load>(F.Body, Condition);
  Known Cell = Read ? valueOf(Read->Cell) : Known();
  bool Fits = Read && indexOf(Condition) + Between + 1 == Index &&
              Paths.parentOf(Cell.To) == Path::Followed && !Cell.Ambiguous &&
              !Now->contains(Cell.To);
  return {Fits ? Cell.To : Path::None, SetInThen};
}

Known Interpreter::execute(const Branch &I) {
  std::optional<bool> Holds = truthOf(valueOf(I.Condition));
  auto [Cell, SetInThen] =
      Holds ? std::pair(Path::None, false) : findTestedMember(I.Condition);
  for (bool Then : {true, false}) {
    if (Holds == !Then)
      continue;
    // The arm of `if (Parent)` knows that the member is not null.
    bool Learns = Cell != Path::None && Then == SetInThen;
    if (Learns)
      (*Now)[Cell] = pointerTo(Paths.target(Cell), /*NonNull=*/true);
    goTo(indexOf(Then ? I.Then : I.Else));
    if (Learns)
      Now->erase(Cell);
  }
  Now.reset();
  return {};
}

Known Interpreter::execute(const Jump &I) {
  goTo(indexOf(I.To));
  Now.reset();
  return {};
}

Known Interpreter::execute(const Return &I) {
  Result = Result ? join(*Result, valueOf(I.Result)) : valueOf(I.Result);
  goTo(F.Body.size());
  Now.reset();
  return {};
}

Known Interpreter::execute(const Stop &) {
  Tested = true;
  Now.reset();
  return {};
}

} // namespace vtidy

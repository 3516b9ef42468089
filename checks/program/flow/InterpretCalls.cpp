// The part of the Interpreter that deals with calls.

#include "program/flow/Interpreter.h"

namespace vtidy {

using namespace ir;

Known Interpreter::execute(const Closure &I) {
  Known Made =
      I.Bound.empty() ? Known{.NonNull = true} : freshObject(/*NonNull=*/true);
  Made.Callable = &I;
  for (auto [Position, Each] : llvm::enumerate(I.Bound))
    if (Known Given = valueOf(Each); !Given.isNothing())
      (*Now)[Paths.bound(Made.To, Position)] = Given;
  return Made;
}

Known Interpreter::execute(const Call &I) {
  return call(
      {.Loc = I.Loc, .Callee = I.Callee, .How = I.How, .Class = I.Class},
      valuesOf(I.Arguments));
}

Known Interpreter::execute(const Invoke &I) {
  return invoke(I.Callable, I.Arguments, I.Loc, /*OnOtherThread=*/false);
}

Known Interpreter::execute(const Spawn &I) {
  invoke(I.Callable, I.Arguments, I.Loc, /*OnOtherThread=*/true);
  return {.NonNull = true};
}

Known Interpreter::invoke(Value Callable, llvm::ArrayRef<Value> Arguments,
                          const Location &Loc, bool OnOtherThread) {
  Known Target = valueOf(Callable);
  const Closure *Code = Target.Callable;
  if (!Code)
    return freshObject();
  std::vector<Known> All;
  for (size_t Position = 0; Position < Code->Bound.size(); ++Position)
    All.push_back(load(pointerTo(Paths.bound(Target.To, Position))));
  llvm::append_range(All, valuesOf(Arguments));
  return call({.Loc = Loc,
               .Callee = Code->Callee,
               .How = Code->How,
               .Class = Code->Class},
              All, OnOtherThread);
}

Handover Interpreter::handOver(Id Callee, llvm::ArrayRef<Known> Arguments) {
  Handover Given(Paths, Arguments, *Now, [&](Id Member) {
    return Flow.Effects.mayName(Callee, Member);
  });
  Given.Entry.FollowsBytes = Entry.FollowsBytes;
  return Given;
}

void Interpreter::record(ObjectCall Call, llvm::ArrayRef<Known> Arguments,
                         const Handover &Given, bool OnOtherThread) {
  if (!Given.reachesFollowed())
    return;
  // Another thread may find the members in any state.
  EntryState State = Given.Entry;
  if (OnOtherThread)
    State.Cells = State.withoutNumbers().Cells;
  State.OnOtherThread = Entry.OnOtherThread || OnOtherThread;
  State.Conditional = Entry.Conditional || (F.What == Function::Kind::Plain &&
                                            (Tested || !Ahead.empty()));
  Call.Entry = Flow.intern(std::move(State));
  Call.Offset = Given.offset();
  const Known *Object = llvm::find_if(
      Arguments, [](const Known &Each) { return Each.To == Path::Followed; });
  if (Object != Arguments.end())
    Call.Position = Object - Arguments.begin();

  if (Call.How == CallKind::Destructor && Call.Position == 0)
    return;
  if (Call.How != CallKind::InitializesBase || Call.Position != 0) {
    Found->Calls.push_back(Call);
    return;
  }
  // The base's constructor answers for its own `this`, but not for the object
  // that it gets as another argument.
  Found->BaseInitializers.push_back(Call);
  std::vector<Known> Others(Arguments.begin(), Arguments.end());
  Others[0] = {};
  Call.Position.reset();
  record(Call, Others, handOver(Call.Callee, Others), OnOtherThread);
}

/// Whether the function only gives the address of another, as a template does
/// that makes a callback of a method.
static bool yieldsCallable(Code Body) {
  return Body.size() == 2 && std::holds_alternative<Closure>(Body[0]) &&
         std::holds_alternative<Return>(Body[1]);
}

Known Interpreter::applyEffects(const ObjectCall &Call,
                                llvm::ArrayRef<Known> Arguments,
                                Handover &Given) {
  auto Bodies = Flow.Code.calledBy(F, Call.Callee);
  // A constructor sets up a helper that may get the object later.
  bool Matters =
      Given.reachesFollowed() || !Given.Entry.Cells.empty() ||
      (!Bodies.empty() && !Entry.FollowsBytes &&
       (Bodies[0]->isConstructor() || yieldsCallable(Bodies[0]->Body)));
  if (!Matters)
    return freshObject();
  if (Depth == 0 || Call.How == CallKind::Virtual || Bodies.empty()) {
    for (const Known &Each : Arguments)
      forget(Each.To, [&](Path Cell, const Known &Value) {
        Id Member = Paths.memberOf(Cell);
        return isFragile(Cell, Value) &&
               (Each.To != Path::Followed ||
                Flow.Effects.mayWrite(Call.Callee, Member));
      });
    return freshObject();
  }

  const EntryState *State = Flow.intern(Given.Entry);
  std::optional<Memory> Cells;
  std::optional<Known> Returned;
  for (const Function *Body : Bodies)
    if (const std::optional<ExitState> &Exit =
            Flow.exitOf(*Body, State, Depth - 1)) {
      joinInto(Cells, Exit->Cells);
      Returned = Returned ? join(*Returned, Exit->Result) : Exit->Result;
    }
  if (!Cells)
    return execute(Stop());
  Known Value = Given.takeBack({*Returned, std::move(*Cells)}, Index, *Now);
  return Value.isNothing() ? freshObject() : Value;
}

Known Interpreter::call(ObjectCall Call, llvm::ArrayRef<Known> Arguments,
                        bool OnOtherThread) {
  Call.In = &F;
  Call.Index = Index;
  Handover Given = handOver(Call.Callee, Arguments);
  if (Found)
    record(Call, Arguments, Given, OnOtherThread);
  return OnOtherThread ? Known() : applyEffects(Call, Arguments, Given);
}

} // namespace vtidy

#include "program/flow/ObjectFlow.h"
#include "facts/Limits.h"
#include "program/flow/Interpreter.h"

namespace vtidy {

/// What is left of MaxEntryStates for a function that many queries exhaust.
constexpr unsigned MinEntryStates = 2;

const Activation &ObjectFlow::activate(const Function &Body,
                                       const EntryState *Entry) {
  auto [Found, New] = Activations.try_emplace({&Body, Entry});
  if (New)
    Found->second =
        Interpreter(*this, Body, *Entry, MaxEffectDepth).findCalls();
  return Found->second;
}

const std::optional<ExitState> &ObjectFlow::exitOf(const Function &Body,
                                                   const EntryState *Entry,
                                                   unsigned Depth) {
  auto [Found, New] = Exits.try_emplace({&Body, Entry, Depth});
  if (New)
    Found->second = Interpreter(*this, Body, *Entry, Depth).findExit();
  return Found->second;
}

/// Where objects point at each other, as the widgets of a window do, nearly
/// every constructor would use up the same budgets again.
void ObjectFlow::startQuery() {
  for (auto [Body, Count] : Made)
    if (unsigned Budget = budgetOf(Body); Count > Budget)
      Budgets[Body] = std::max(Budget / 4, MinEntryStates);
  Made.shrink_and_clear();
}

unsigned ObjectFlow::budgetOf(const Function *Body) const {
  auto Found = Budgets.find(Body);
  return Found == Budgets.end() ? MaxEntryStates : Found->second;
}

static EntryState onlyThis() {
  return {.Arguments = {pointerTo(Path::Followed, /*NonNull=*/true)}};
}

const Activation &ObjectFlow::followThis(const Function &In,
                                         const EntryState *Built) {
  startQuery();
  return activate(In, Built ? Built : intern(onlyThis()));
}

const EntryState *ObjectFlow::stateAfter(const Function &Constructor) {
  const EntryState *Entry = intern(onlyThis());
  const std::optional<ExitState> &Exit =
      exitOf(Constructor, Entry, MaxEffectDepth);
  if (!Exit || llvm::none_of(Exit->Cells, [](const auto &Each) {
        return Each.second.To == Path::Followed;
      }))
    return nullptr;
  return intern(Handover(Paths, Entry->Arguments, Exit->Cells, [](Id) {
                  return true;
                }).Entry.withoutNumbers());
}

const Activation &ObjectFlow::followBytes(const Function &In, ir::Value Cast) {
  startQuery();
  auto [Found, New] = ByteActivations.try_emplace({&In, Cast});
  if (New)
    Found->second = Interpreter(*this, In, *intern({.FollowsBytes = true}),
                                MaxEffectDepth, Cast)
                        .findCalls();
  return Found->second;
}

Id ObjectFlow::targetOf(const ObjectCall &Call) const {
  MethodRef Named = Call.How == ir::CallKind::Virtual
                        ? Classes.findMethod(Call.Callee)
                        : MethodRef();
  if (!Named || !Named.Is->Pure)
    return Call.Callee;
  // An interface with one implementation leaves no doubt.
  auto Overriders = Classes.overridersOf(Named.Is->Pattern);
  bool Sole = !Overriders.empty() &&
              llvm::all_of(Overriders, [&](const MethodRef &Each) {
                return Each.Is->Self == Overriders.front().Is->Self;
              });
  return Sole ? Overriders.front().Is->Self : Call.Callee;
}

llvm::SmallVector<const Activation *, 1>
ObjectFlow::enter(const ObjectCall &Call, Id DynamicClass) {
  MethodRef Runs = Call.isVirtualOnObject()
                       ? Classes.finalOverrider(DynamicClass, Call.Callee)
                       : MethodRef();
  llvm::SmallVector<const Activation *, 1> Entered;
  for (const Function *Body :
       Code.calledBy(*Call.In, Runs ? Runs.Is->Self : targetOf(Call))) {
    const EntryState *Entry = Call.Entry;
    auto IsPast = [&](unsigned Times) {
      return !Activations.contains({Body, Entry}) &&
             ++Made[Body] > Times * budgetOf(Body);
    };
    if (IsPast(1)) {
      if (!Body->Name.empty())
        GivenUp.insert(Body->Name);
      Entry = intern(Entry->withoutNumbers());
      if (IsPast(4))
        continue;
    }
    Entered.push_back(&activate(*Body, Entry));
  }
  return Entered;
}

} // namespace vtidy

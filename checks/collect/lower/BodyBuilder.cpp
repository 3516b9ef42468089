#include "collect/lower/BodyBuilder.h"
#include "llvm/ADT/STLExtras.h"

namespace vtidy {

using namespace ir;

/// Where a loop that does nothing leads.
constexpr size_t Nowhere = ~size_t(0);

Value BodyBuilder::add(Instruction I, bool IsObject, Keep When) {
  Body.push_back(std::move(I));
  Notes.push_back({IsObject, When});
  return valueAt(Body.size() - 1);
}

Label BodyBuilder::newLabel() {
  LabelPlaces.push_back(Nowhere);
  return Label(LabelPlaces.size());
}

void BodyBuilder::place(Label L) { LabelPlaces[indexOf(L)] = Body.size(); }

template <class Function>
static void replaceLabels(Instruction &I, Function Replace) {
  auto Apply = [&](Label &L) { L = Label(Replace(indexOf(L)) + 1); };
  if (auto *Fork = std::get_if<Branch>(&I)) {
    Apply(Fork->Then);
    Apply(Fork->Else);
  } else if (auto *Goto = std::get_if<Jump>(&I)) {
    Apply(Goto->To);
  }
}

void BodyBuilder::resolveLabels() {
  for (Instruction &I : Body)
    replaceLabels(I, [&](size_t Number) {
      return std::min(LabelPlaces[Number], Body.size());
    });
}

/// A local that is set once, and then only read, is the value that it is set
/// to.
void BodyBuilder::promoteLocals() {
  enum class Usage : uint8_t { Unset, SetOnce, Other };
  std::vector<Usage> Usages(Body.size());
  for (const Instruction &I : Body) {
    auto Note = [&](Value V, Usage Before) {
      if (V != Value::None)
        Usages[indexOf(V)] =
            Usages[indexOf(V)] == Before ? Usage::SetOnce : Usage::Other;
    };
    if (const auto *Write = std::get_if<Store>(&I)) {
      Note(Write->Cell, Usage::Unset);
      if (Write->What != Value::None)
        Usages[indexOf(Write->What)] = Usage::Other;
    } else if (const auto *Read = std::get_if<Load>(&I)) {
      Note(Read->Cell, Usage::SetOnce);
    } else {
      forEachOperand(I, [&](Value V) { Usages[indexOf(V)] = Usage::Other; });
    }
  }

  auto IsPromoted = [&](Value Cell) {
    return definitionOf<Local>(Body, Cell) &&
           Usages[indexOf(Cell)] == Usage::SetOnce;
  };
  std::vector<Value> Contents(Body.size()), Replacements(Body.size());
  for (auto [Index, I] : llvm::enumerate(Body)) {
    replaceOperands(I, [&](Value V) { return Replacements[indexOf(V)]; });
    Replacements[Index] = valueAt(Index);
    if (auto *Write = std::get_if<Store>(&I); Write && IsPromoted(Write->Cell))
      Contents[indexOf(Write->Cell)] = Write->What;
    else if (auto *Read = std::get_if<Load>(&I); Read && IsPromoted(Read->Cell))
      Replacements[Index] = Contents[indexOf(Read->Cell)];
  }
}

void BodyBuilder::findReachable() {
  for (Instruction &I : Body)
    if (const auto *Fork = std::get_if<Branch>(&I))
      if (std::optional<int64_t> Known = constantOf(Body, Fork->Condition))
        I = Jump{*Known ? Fork->Then : Fork->Else};
  std::vector<size_t> Waiting{0};
  while (!Waiting.empty()) {
    size_t Index = Waiting.back();
    Waiting.pop_back();
    if (Index < Body.size() && !std::exchange(Notes[Index].Reachable, true))
      forEachSuccessor(Body, Index,
                       [&](size_t Next) { Waiting.push_back(Next); });
  }
}

bool BodyBuilder::isNeeded(size_t Index) const {
  const Instruction &I = Body[Index];
  Value Written = Value::None;
  if (const auto *Write = std::get_if<Store>(&I))
    Written = Write->Cell;
  else if (const auto *Change = std::get_if<Modify>(&I))
    Written = Change->Place;
  if (definitionOf<Local>(Body, Written))
    return Notes[indexOf(Written)].Live;
  if (definitionOf<Field>(Body, Written))
    return true;

  bool GivenObject = false;
  if (Notes[Index].When == Keep::IfGivenObject)
    forEachOperand(I, [&](Value V) { GivenObject |= isObject(V); });
  return GivenObject || Notes[Index].When == Keep::Always;
}

std::vector<size_t> BodyBuilder::findLive() {
  std::vector<size_t> LeadsTo(Body.size() + 1, Nowhere);
  LeadsTo.back() = Body.size();
  // A branch matters if its arms lead to different instructions. An arm that
  // only stops is passed over where nothing can tell which arm is taken.
  auto Follow = [&](size_t Index, const Branch &Fork) {
    size_t Then = LeadsTo[indexOf(Fork.Then)],
           Else = LeadsTo[indexOf(Fork.Else)];
    auto IsIdle = [&](size_t Arm) {
      return Arm == Nowhere ||
             (Fork.Condition == Value::None && Arm < Body.size() &&
              std::holds_alternative<Stop>(Body[Arm]));
    };
    if (Then == Else || IsIdle(Else))
      return Then == Nowhere ? Else : Then;
    return IsIdle(Then) ? Else : Index;
  };

  for (bool Changed = true; std::exchange(Changed, false);)
    for (size_t Index = Body.size(); Index-- > 0;) {
      Note &This = Notes[Index];
      if (!This.Reachable && !This.Live)
        continue;
      size_t Next = LeadsTo[Index + 1];
      if (This.Live || isNeeded(Index))
        Next = Index;
      else if (const auto *Goto = std::get_if<Jump>(&Body[Index]))
        Next = LeadsTo[indexOf(Goto->To)];
      else if (const auto *Fork = std::get_if<Branch>(&Body[Index]))
        Next = Follow(Index, *Fork);
      Changed |= std::exchange(LeadsTo[Index], Next) != Next;
      if (Next != Index)
        continue;
      This.Live = true;
      forEachOperand(Body[Index],
                     [&](Value V) { Notes[indexOf(V)].Live = true; });
    }
  return LeadsTo;
}

std::vector<Instruction> BodyBuilder::compact(llvm::ArrayRef<size_t> LeadsTo) {
  auto Resolve = [&](size_t Index) {
    return std::min(LeadsTo[Index], Body.size());
  };
  std::vector<Instruction> Kept;
  std::vector<size_t> Moved(Body.size() + 1);
  // Where the instruction before goes on, if it does.
  size_t Expected = Resolve(0);
  for (size_t Index = 0; Index <= Body.size(); ++Index) {
    if (Index < Body.size() && !Notes[Index].Live)
      continue;
    if (Expected != Nowhere && Expected != Index)
      Kept.emplace_back(Jump{Label(Expected + 1)});
    Moved[Index] = Kept.size();
    if (Index == Body.size())
      break;
    Instruction &I = Body[Index];
    Expected = std::holds_alternative<Branch>(I) ||
                       std::holds_alternative<Return>(I) ||
                       std::holds_alternative<Throw>(I) ||
                       std::holds_alternative<Stop>(I) ||
                       !Notes[Index].Reachable
                   ? Nowhere
                   : Resolve(Index + 1);
    replaceLabels(I, Resolve);
    replaceOperands(I, [&](Value V) { return valueAt(Moved[indexOf(V)]); });
    Kept.push_back(std::move(I));
  }
  for (Instruction &I : Kept)
    replaceLabels(I, [&](size_t Index) { return Moved[Index]; });
  return Kept;
}

std::vector<Instruction>
BodyBuilder::finish(llvm::function_ref<void(const Instruction &)> Unreachable) {
  resolveLabels();
  promoteLocals();
  findReachable();
  bool Matters = false;
  for (auto [Index, I] : llvm::enumerate(Body))
    if (!Notes[Index].Reachable)
      Unreachable(I);
    else if (!Matters && !std::holds_alternative<Stop>(I))
      Matters = isNeeded(Index);
  if (!Matters)
    return {};
  std::vector<Instruction> Result = compact(findLive());
  assert(isWellFormed(Result));
  return Result;
}

} // namespace vtidy

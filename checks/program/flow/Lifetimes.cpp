#include "program/flow/Lifetimes.h"
#include "facts/LibraryModels.h"
#include "facts/Limits.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"

namespace vtidy {

using namespace ir;

Id Lifetimes::keyOfCell(Value Cell) const {
  if (const auto *Member = definitionOf<Field>(F.Body, Cell))
    return Member->Member;
  if (const auto *Variable = definitionOf<Global>(F.Body, Cell))
    return Variable->Variable;
  if (const auto *Entry = definitionOf<Element>(F.Body, Cell))
    return keyOfCell(Entry->Array);
  return Id(Cell);
}

Lifetimes::Identity Lifetimes::identify(Value V) const {
  Identity Result;
  while (V != Value::None) {
    Result.Source = V;
    Result.Key = Id(V);
    auto Named = [&](Id Key) {
      Result.Key = Key;
      return Value::None;
    };
    V = std::visit(
        Overloaded{
            [](const Cast &I) { return I.Operand; },
            [](const Offset &I) { return I.Start; },
            [](const Construct &I) { return I.Storage; },
            [&](const Field &I) {
              return I.Object == Value::None ? Named(I.Member) : I.Object;
            },
            [&](const Element &I) {
              std::optional<int64_t> Index = constantOf(F.Body, I.Index);
              Result.Element = Index && Result.Element
                                   ? std::optional(*Index + *Result.Element)
                                   : std::nullopt;
              return I.Array;
            },
            [&](const Load &I) {
              // A cell holds what was last stored in it, in the order of the
              // text.
              for (size_t Index = indexOf(V); Index-- > 0;)
                if (const auto *Write = std::get_if<Store>(&F.Body[Index]);
                    Write && keyOfCell(Write->Cell) == keyOfCell(I.Cell) &&
                    Write->What != Value::None &&
                    !constantOf(F.Body, Write->What))
                  return Write->What;
              return Named(keyOfCell(I.Cell));
            },
            [&](const MemberObject &I) { return Named(I.Member); },
            // Two calls of one getter lead to one object.
            [&](const Call &I) { return Named(I.Callee); },
            [&](const Unknown &) { return Named(Id::None); },
            [&](const New &I) {
              return I.In == New::Storage::Static ? Named(I.Class)
                                                  : Value::None;
            },
            [](const auto &) { return Value::None; }},
        F.Body[indexOf(V)]);
  }
  return Result;
}

bool Lifetimes::returnsOnlyMalloc() const {
  bool Any = false;
  for (const Instruction &I : F.Body) {
    if (std::holds_alternative<Construct>(I))
      return false;
    const auto *Leave = std::get_if<Return>(&I);
    if (!Leave || constantOf(F.Body, Leave->Result))
      continue;
    std::optional<Allocation> Block = allocationOf(Leave->Result);
    if (!Block || !Block->FromMalloc)
      return false;
    Any = true;
  }
  return Any;
}

std::optional<Allocation> Lifetimes::asAllocation(Value V) const {
  if (const auto *Direct = definitionOf<Allocate>(F.Body, V)) {
    const LibraryFunction *Model = modelOfFunction(Direct->Function);
    return Allocation{V, Direct->Function, Direct->Loc,
                      Model && Model->Does == LibraryFunction::Kind::Allocates};
  }
  const auto *Wrapper = definitionOf<Call>(F.Body, V);
  llvm::StringRef Name = Wrapper ? Code.nameOf(Wrapper->Callee) : "";
  if (Name.empty())
    return std::nullopt;
  auto Variants = Code.calledBy(F, Wrapper->Callee);
  bool FromMalloc =
      Depth < MaxEffectDepth && !Variants.empty() &&
      Wrapper->How != CallKind::Virtual && !managesStorage(Name) &&
      llvm::all_of(
          Variants,
          [&](const Function *Each) {
            return Lifetimes(Code, *Each, Depth + 1).returnsOnlyMalloc();
          });
  if (!FromMalloc && !isNamedLikeAllocator(Name))
    return std::nullopt;
  return Allocation{V, Name, Wrapper->Loc, FromMalloc};
}

std::optional<Allocation> Lifetimes::allocationOf(Value V) const {
  return asAllocation(sourceOf(V));
}

/// What the function does last to the lifetime of an argument's object.
Lifetimes::Event Lifetimes::lastEventOn(uint32_t Position) const {
  for (auto [Index, Given] : allOf<Parameter>(F.Body))
    if (Given->Position == Position)
      return lastEventOn(identify(valueAt(Index)));
  return Event::None;
}

Lifetimes::Event Lifetimes::lastEventOn(const Identity &Storage) const {
  Event Last = Event::None;
  for (size_t At = F.Body.size(); Last == Event::None && At-- > 0;)
    Last = eventAt(At, Storage);
  return Last;
}

Lifetimes::Event Lifetimes::eventAt(size_t Index,
                                    const Identity &Storage) const {
  const Instruction &I = F.Body[Index];
  auto Is = [&](Value V) {
    return V != Value::None && identify(V).mayBe(Storage);
  };
  if (valueAt(Index) == Storage.Source) {
    const auto *Made = std::get_if<New>(&I);
    if (Made && Made->In >= New::Storage::Heap)
      return Event::Begins;
    return asAllocation(Storage.Source) ? Event::Ends : Event::None;
  }
  if (const auto *Placed = std::get_if<Construct>(&I))
    return Is(Placed->Storage) ? Event::Begins : Event::None;
  if (const auto *End = std::get_if<Destroy>(&I)) {
    // An object's members end with it.
    const auto *Member = definitionOf<MemberObject>(F.Body, Storage.Source);
    bool Owns = Member && identify(Member->Object).mayBe(identify(End->Object));
    return End->How == Destroy::Kind::InPlace && (Owns || Is(End->Object))
               ? Event::Ends
               : Event::None;
  }
  // A helper may do either. Each level multiplies the work, so two must do.
  constexpr unsigned MostHelpers = 2;
  if (const auto *Helper = std::get_if<Call>(&I); Helper && Depth < MostHelpers)
    for (auto [Position, Each] : llvm::enumerate(Helper->Arguments))
      for (const Function *Body : Code.calledBy(F, Helper->Callee)) {
        Lifetimes Inner(Code, *Body, Depth + 1);
        Event Last = Event::None;
        if (Is(Each))
          Last = Inner.lastEventOn(Position);
        else if (Position == 0 && Storage.Key != Id(Storage.Source) &&
                 definitionOf<Parameter>(F.Body, Each))
          Last = Inner.lastEventOn({Value::None, Storage.Key, Storage.Element});
        if (Last != Event::None)
          return Last;
      }
  return Event::None;
}

bool Lifetimes::mayBeEmpty(Value V, size_t At) const {
  Identity Storage = identify(V);
  std::vector<Event> Events;
  for (size_t Index = 0; Index < F.Body.size(); ++Index)
    Events.push_back(Index == At ? Event::None : eventAt(Index, Storage));

  // The instructions that can follow one of `Starts` with no event between.
  // The next round of a loop around `At` is about another element.
  auto Spread = [&](llvm::function_ref<bool(size_t)> Starts) {
    llvm::BitVector Reached(F.Body.size() + 1);
    std::vector<size_t> Waiting;
    llvm::copy_if(llvm::seq(F.Body.size()), std::back_inserter(Waiting),
                  Starts);
    while (!Waiting.empty()) {
      size_t Index = Waiting.back();
      Waiting.pop_back();
      forEachSuccessor(F.Body, Index, [&](size_t Next) {
        if (Reached[Next] || (Next <= At && At <= Index))
          return;
        Reached.set(Next);
        if (Next < F.Body.size() && Events[Next] == Event::None)
          Waiting.push_back(Next);
      });
    }
    return Reached;
  };
  auto Follows = [&](Event What) {
    return Spread([&](size_t Index) { return Events[Index] == What; }).test(At);
  };
  if (Follows(Event::Ends))
    return true;
  return !Follows(Event::Begins) &&
         llvm::any_of(
             Spread([&](size_t Index) { return Index == At; }).set_bits(),
             [&](size_t Index) {
               return Index < Events.size() && Events[Index] == Event::Begins;
             });
}

} // namespace vtidy

#include "program/flow/Handover.h"
#include "llvm/ADT/STLExtras.h"

namespace vtidy {

EntryState EntryState::withoutNumbers() const {
  EntryState Result = *this;
  for (Known &Each : Result.Arguments)
    Each.Number.reset();
  std::erase_if(Result.Cells, [](const auto &Each) {
    return Each.second.Number.has_value();
  });
  return Result;
}

void Handover::findHolders(const Memory &Before) {
  Holders.insert(Path::Followed);
  for (size_t Count = 0;
       std::exchange(Count, Holders.size()) != Holders.size();)
    for (const auto &[Cell, Value] : Before)
      if (Holders.contains(Value.To))
        for (Path P = Cell; P != Path::None && Holders.insert(P).second;)
          P = Paths.parentOf(P);
}

/// An object that has no name in the callee yet gets the suggested one.
Known Handover::rename(Known Value, Path Suggested) {
  if (Value.To == Path::Followed && !Offset)
    Offset = Value.Offset;
  Value.Offset = 0;
  if (Value.To == Path::None)
    return Value;
  auto *Outer = llvm::find_if(Renamed, [&](const auto &Each) {
    return Paths.isWithin(Value.To, Each.first);
  });
  if (Outer == Renamed.end())
    Outer = &Renamed.emplace_back(Value.To, Suggested);
  Value.To = Paths.rebase(Value.To, Outer->first, Outer->second);
  return Value;
}

Handover::Handover(PathTable &Paths, llvm::ArrayRef<Known> Arguments,
                   const Memory &Before, llvm::function_ref<bool(Id)> MayName)
    : Paths(Paths) {
  findHolders(Before);
  Reaches = llvm::any_of(
      Arguments, [&](const Known &Each) { return Holders.contains(Each.To); });
  size_t Done = 0;
  auto PassCells = [&] {
    for (; Done < Renamed.size(); ++Done)
      for (auto [From, To] = Renamed[Done];
           const auto &[Cell, Value] : Before) {
        if (!Paths.isWithin(Cell, From) || llvm::is_contained(Passed, Cell))
          continue;
        Id Member = Paths.memberOf(Cell);
        // A function pointer beside the object's address is its callback.
        bool IsCallback = Value.Callable &&
                          Paths.parentOf(Cell) != Path::Followed &&
                          Holders.contains(Paths.parentOf(Cell));
        if (!Holders.contains(Cell) && !IsCallback &&
            !(Value.isDecisive() && (Member == Id::None || MayName(Member))))
          continue;
        Passed.push_back(Cell);
        if (Path Name = Paths.rebase(Cell, From, To); Name != Path::None)
          Entry.Cells[Name] = rename(Value, Paths.target(Name));
      }
  };
  // The offset that counts is that of an argument, if there is such a one.
  for (const Known &Each : Arguments)
    if (Each.To == Path::Followed && !Offset)
      Offset = Each.Offset;
  if (Reaches)
    Renamed.emplace_back(Path::Followed, Path::Followed);
  PassCells();
  for (auto [Position, Each] : llvm::enumerate(Arguments)) {
    Known Given = rename(Each, Paths.argument(Position));
    // This is all that the callee assumes of an argument anyway.
    if (Given.To == Paths.argument(Position) && !Given.Callable)
      Given = pointerTo(Given.NonNull ? Given.To : Path::None, Given.NonNull);
    Entry.Arguments.push_back(Given);
    PassCells();
  }
  while (!Entry.Arguments.empty() && Entry.Arguments.back().isNothing())
    Entry.Arguments.pop_back();
}

Path Handover::renameBack(Path P, size_t Index, const Memory &Before) {
  if (P == Path::None)
    return P;
  for (auto [From, To] : Renamed)
    if (To == P)
      return From;
  if (Paths.parentOf(P) == Path::None)
    return Paths.fresh(Index, P);
  Path Parent = renameBack(Paths.parentOf(P), Index, Before);
  if (auto Stored = Before.find(Parent); Paths.isTarget(P) &&
                                         Stored != Before.end() &&
                                         Stored->second.To != Path::None)
    return Stored->second.To;
  return Paths.beside(Parent, P);
}

Known Handover::takeBack(const ExitState &Exit, size_t Index, Memory &Cells) {
  auto Back = [&](Known Value) {
    Value.To = renameBack(Value.To, Index, Cells);
    if (Value.To == Path::Followed)
      Value.Offset = Value.Offset && offset()
                         ? std::optional(*Value.Offset + *offset())
                         : std::nullopt;
    return Value;
  };
  Known Result = Back(Exit.Result);
  Memory Changed;
  for (const auto &[Cell, Value] : Exit.Cells)
    Changed[renameBack(Cell, Index, Cells)] = Back(Value);
  Changed.erase(Path::None);
  for (Path Cell : Passed)
    Cells.erase(Cell);
  Changed.merge(Cells);
  Cells = std::move(Changed);
  return Result;
}

void dropUnreachable(const PathTable &Paths, ExitState &Exit) {
  llvm::SmallDenseSet<Path, 8> Reached{Paths.rootOf(Exit.Result.To)};
  auto IsReached = [&](Path Cell) {
    return !Paths.isFresh(Cell) || Reached.contains(Paths.rootOf(Cell));
  };
  for (size_t Count = 0;
       std::exchange(Count, Reached.size()) != Reached.size();)
    for (const auto &[Cell, Value] : Exit.Cells)
      if (IsReached(Cell))
        Reached.insert(Paths.rootOf(Value.To));
  std::erase_if(Exit.Cells,
                [&](const auto &Each) { return !IsReached(Each.first); });
}

} // namespace vtidy

#include "program/flow/Memory.h"

namespace vtidy {

Path PathTable::intern(Path Parent, Id Step) {
  auto [Found, New] = Numbers.try_emplace({Parent, Step}, Path(Entries.size()));
  if (New)
    Entries.push_back({Parent, Step, entry(Parent).Length + 1});
  return Found->second;
}

Path PathTable::step(Path From, Id Step) {
  // A walk along a linked list must end somewhere.
  constexpr unsigned LongestPath = 10;
  return From == Path::None || entry(From).Length >= LongestPath
             ? Path::None
             : intern(From, Step);
}

Path PathTable::rootOf(Path P) const {
  while (parentOf(P) != Path::None)
    P = parentOf(P);
  return P;
}

bool PathTable::isFresh(Path P) const {
  return uint64_t(entry(rootOf(P)).Step) % 2 == 1;
}

Id PathTable::memberOf(Path P) const {
  // The other steps are small numbers, and a member's id is a hash.
  constexpr uint64_t OtherSteps = 1 << 16;
  return parentOf(P) != Path::None && uint64_t(entry(P).Step) >= OtherSteps
             ? entry(P).Step
             : Id::None;
}

bool PathTable::isWithin(Path P, Path Outer) const {
  while (P != Outer && P != Path::None)
    P = parentOf(P);
  return P != Path::None;
}

Path PathTable::rebase(Path P, Path From, Path To) {
  assert(isWithin(P, From));
  return P == From ? To : beside(rebase(parentOf(P), From, To), P);
}

Known join(const Known &A, const Known &B) {
  if (A == B)
    return A;
  auto Rank = [](const Known &Each) {
    return std::tuple(Each.To == Path::Followed, Each.Callable != nullptr,
                      Each.To != Path::None);
  };
  const Known &Other = Rank(A) < Rank(B) ? A : B;
  Known Result = Rank(A) < Rank(B) ? B : A;
  Result.Number.reset();
  Result.NonNull &= Other.NonNull;
  Result.Downcast |= Other.Downcast;
  if (Result.To != Path::None && Other.Number != 0)
    Result.Ambiguous |= Other.Ambiguous || Other.To != Result.To;
  return Result;
}

bool joinInto(std::optional<Memory> &Into, const Memory &Other) {
  if (!Into) {
    Into = Other;
    return true;
  }
  Memory Both;
  auto Add = [&](Path Cell, const Known &Value) {
    if (!Value.isNothing())
      Both.try_emplace(Cell, Value);
  };
  for (const auto &[Cell, Value] : *Into) {
    auto Found = Other.find(Cell);
    Add(Cell, join(Value, Found == Other.end() ? Known() : Found->second));
  }
  for (const auto &[Cell, Value] : Other)
    if (!Into->contains(Cell))
      Add(Cell, join(Value, Known()));
  return std::exchange(*Into, Both) != Both;
}

} // namespace vtidy

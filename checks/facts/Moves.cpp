#include "facts/Moves.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace vtidy {

std::vector<Move> guessMoves(llvm::StringRef Before, llvm::StringRef After) {
  using Lines = llvm::SmallVector<std::pair<int64_t, Range>, 1>;
  auto LinesOf = [](llvm::StringRef Text) {
    llvm::StringMap<Lines> ByText;
    int64_t Number = 0;
    for (llvm::StringRef Line : llvm::split(Text, '\n')) {
      auto Start = uint32_t(Line.data() - Text.data());
      ByText[Line.rtrim()].emplace_back(
          ++Number, Range{Start, uint32_t(Start + Line.size() + 1)});
    }
    return ByText;
  };
  llvm::StringMap<Lines> Now = LinesOf(After);
  std::vector<Move> Moves;
  for (const auto &Old : LinesOf(Before))
    if (const Lines &New = Now[Old.getKey()]; New.size() == Old.second.size())
      for (auto [From, To] : llvm::zip(Old.second, New))
        Moves.push_back({From.second,
                         int64_t(To.second.Begin) - From.second.Begin,
                         To.first - From.first});
  std::ranges::sort(Moves, {}, &Move::Before);
  return Moves;
}

const Move *Mover::find(Id File, uint32_t Offset) const {
  static const Move Stays;
  auto Listed = Moves.find(File);
  if (Listed == Moves.end())
    return &Stays;
  auto Next = llvm::partition_point(Listed->second, [&](const Move &Each) {
    return Each.Before.End <= Offset;
  });
  return Next != Listed->second.end() && Next->Before.contains(Offset)
             ? &*Next
             : nullptr;
}

void Mover::move(Location &Loc, Id) {
  const Move *Found = find(Loc.File, Loc.Offset);
  LostLocation |= !Found;
  if (!Found)
    return;
  Loc.Offset += Found->Bytes;
  Loc.Line += Found->Lines;
}

void Mover::moveOffset(uint32_t &Offset, Id File) {
  const Move *Found = find(File, Offset);
  LostOffset |= !Found;
  Offset += Found ? Found->Bytes : 0;
}

void Mover::move(Range &Bytes, Id File) {
  if (Bytes == Range())
    return;
  // The end goes with the last byte, which may be the last of a line. If
  // the next line moves otherwise, the end could belong to either.
  const Move *Next = find(File, Bytes.End), *Own = find(File, Bytes.End - 1);
  LostOffset |=
      Bytes.End > Bytes.Begin && Next && Own && Next->Bytes != Own->Bytes;
  uint32_t Last = Bytes.End > Bytes.Begin ? 1 : 0;
  moveOffset(Bytes.Begin, File);
  moveOffset(Bytes.End -= Last, File);
  Bytes.End += Last;
}

} // namespace vtidy

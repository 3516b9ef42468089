#include "scan/MovedFacts.h"
#include "collect/CodeLines.h"
#include "facts/Paths.h"

namespace vtidy {

std::optional<uint32_t> MovedFacts::follow(uint32_t Position) {
  auto [Found, New] = Successors.try_emplace(Position);
  if (!New)
    return Found->second;
  Input Old = Known.Inputs[Position];
  std::optional<CodeLines> Before = llvm::expectedToOptional(
      decode<CodeLines>(Known.Lines.lookup(Old.Digest), ""));
  if (Old.What != Input::Kind::Contents || !Before ||
      Before->Digest == Id::None)
    return std::nullopt;
  View.takeInputs();
  llvm::ErrorOr<llvm::StringRef> Text =
      View.read(absolutePath(Old.Path, View.Root));
  CodeLines After = Text ? findCodeLines(*Text) : CodeLines();
  std::vector<Input> Read = View.takeInputs();
  if (After.Digest != Before->Digest || Read.front().Target != Old.Target)
    return std::nullopt;
  Moves[Position] = movesBetween(*Before, After);
  return Found->second = Known.add(Read.front());
}

/// Whether no line changes its number, up to the last that the code asks for.
static bool keepsLineUses(const File &Record, llvm::ArrayRef<Move> Moves) {
  return !Record.LastLineUse || llvm::all_of(Moves, [&](const Move &Each) {
    return Each.Lines == 0 || Each.Before.Begin > Record.LastLineUse->Offset;
  });
}

std::optional<uint32_t>
MovedFacts::moveSet(uint32_t Position, const MovesByFile &Changed,
                    const llvm::DenseMap<Id, Id> &Contents) {
  llvm::StringRef Bytes = Known.FactSets[Position].Bytes;
  if (llvm::none_of(llvm::make_first_range(Changed),
                    [&](Id File) { return Bytes.contains(encode(File)); }))
    return Position;
  std::optional<Facts> Set = llvm::expectedToOptional(decode<Facts>(Bytes, ""));
  if (!Set)
    return std::nullopt;
  for (File &Record : Set->Files)
    if (Record.Entered && Changed.contains(Set->InFile)) {
      if (!keepsLineUses(Record, Changed.at(Set->InFile)))
        return std::nullopt;
      Record.Content = Contents.at(Set->InFile);
    }
  Mover Places(Changed);
  Places.move(*Set);
  if (Places.LostLocation || Places.LostOffset)
    return std::nullopt;
  UnitResult Encoded;
  Encoded.add(*Set);
  return Known.add(Encoded.Pieces.front());
}

std::optional<Unit> MovedFacts::update(const Unit &Old) {
  // A failure names a line, and refactorings ask about comments.
  if (!Old.Failure.empty() || Old.Level == Detail::Refactoring)
    return std::nullopt;
  Unit New = Old;
  MovesByFile Changed;
  llvm::DenseMap<Id, Id> Contents;
  Id Change = Id::None;
  for (uint32_t &Position : New.Inputs) {
    if (Known.holds(Position, View))
      continue;
    std::optional<uint32_t> Next = follow(Position);
    if (!Next)
      return std::nullopt;
    const Input &Now = Known.Inputs[*Next];
    Id File = idOf(Now.Target.empty() ? Now.Path : Now.Target);
    Changed[File] = Moves[Position];
    Contents[File] = Now.Digest;
    Change = combine(Change, Id(std::exchange(Position, *Next)));
  }
  if (Changed.empty() || llvm::any_of(Old.Inputs, [&](uint32_t Each) {
        return Known.Inputs[Each].AsksForLine;
      }))
    return std::nullopt;
  for (uint32_t &Position : New.FactSets) {
    auto [Moved, IsNew] = Sets.try_emplace({Change, Position});
    if (IsNew)
      Moved->second = moveSet(Position, Changed, Contents);
    std::optional<uint32_t> Next = Moved->second;
    if (!Next)
      return std::nullopt;
    Position = *Next;
  }
  Known.News = true;
  return New;
}

} // namespace vtidy

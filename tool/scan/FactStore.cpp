#include "scan/FactStore.h"
#include "facts/Paths.h"
#include "program/Files.h"
#include "llvm/ADT/BitVector.h"

namespace vtidy {

uint32_t FactStore::add(Input Observed) {
  auto [It, New] = InputsByKey.try_emplace(Observed.key(), Inputs.size());
  if (New) {
    Inputs.push_back(std::move(Observed));
    Holds.emplace_back();
  }
  return It->second;
}

uint32_t FactStore::add(EncodedFacts Encoded, bool Copy) {
  auto [It, New] = SetsByHash.try_emplace(Encoded.Self, FactSets.size());
  if (New) {
    if (Copy)
      Encoded.Bytes = Encoded.Bytes.copy(Memory);
    FactSets.push_back(Encoded);
    Decoded.emplace_back();
  }
  return It->second;
}

Unit FactStore::add(Unit Head, UnitResult Result) {
  News |= !Result.Inputs.empty();
  Head.Failure = std::move(Result.Failure);
  for (Input &Each : Result.Inputs)
    Head.Inputs.push_back(add(std::move(Each)));
  for (const UnitResult::Piece &Each : Result.Pieces)
    Head.FactSets.push_back(add(Each));
  Head.Text = std::move(Result.Text);
  return Head;
}

uint32_t FactStore::add(const UnitResult::Piece &Set) {
  return add({Set.InFile, Set.Level, Set.OfFile, idOf(Set.Bytes), Set.Bytes},
             /*Copy=*/true);
}

llvm::Expected<Index> FactStore::load(llvm::StringRef Path) {
  auto File = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!File)
    return llvm::createFileError(Path, File.getError());
  llvm::Expected<Index> Head = readIndex((*File)->getBuffer());
  llvm::Expected<Store> Rest = Head ? readStore(*Head) : Head.takeError();
  if (!Rest)
    return llvm::createFileError(Path, Rest.takeError());
  // Most runs decode few of the facts.
  (*File)->dontNeedIfMmap();
  Files.push_back(std::move(*File));
  SetsByHash.reserve(Rest->FactSets.size());

  for (const Unit &Each : Rest->Units)
    UnitFiles.insert(Each.File);
  std::vector<uint32_t> InputAt, SetAt;
  for (Input &Each : Rest->Inputs)
    InputAt.push_back(add(std::move(Each)));
  for (const EncodedFacts &Each : Rest->FactSets)
    SetAt.push_back(add(Each, /*Copy=*/false));
  for (Unit &Each : llvm::concat<Unit>(Rest->Units, Rest->Lexed, Rest->Spare)) {
    for (uint32_t &Position : Each.Inputs)
      Position = InputAt[Position];
    for (uint32_t &Position : Each.FactSets)
      Position = SetAt[Position];
  }
  for (std::vector<Unit> *List : {&Rest->Units, &Rest->Lexed, &Rest->Spare})
    for (Unit &Each : *List) {
      const Unit &Loaded = Candidates.emplace_back(std::move(Each));
      Known[Loaded.Key].push_back(&Loaded);
      if (List != &Rest->Lexed)
        Parsed.push_back(&Loaded);
      else if (Loaded.Text && !Loaded.Text->Lines.empty())
        for (uint32_t Position : Loaded.Inputs)
          Lines[Inputs[Position].Digest] = Loaded.Text->Lines;
      if (List == &Rest->Spare)
        Spare.insert(&Loaded);
    }
  return Head;
}

void FactStore::remember(const Unit &Result) {
  auto &Alike = Known[Result.Key];
  Alike.insert(Alike.begin(), &Candidates.emplace_back(Result));
}

std::vector<Unit> FactStore::findSpare(const Snapshot &State) const {
  constexpr int MostForEachCommand = 2;
  auto IdentityOf = [](const Unit &Each) {
    return combine(Each.Key, idOf(encode(Each.Inputs)));
  };
  llvm::StringMap<int> Room;
  llvm::DenseSet<Id> Seen;
  for (const Unit &Each : State.Units) {
    Room[Each.File] += MostForEachCommand;
    Seen.insert(IdentityOf(Each));
  }
  std::vector<Unit> Found;
  for (const Unit *Each : Parsed)
    if (!Each->Inputs.empty() && Seen.insert(IdentityOf(*Each)).second &&
        Room[Each->File]-- > 0)
      Found.push_back(*Each);
  return Found;
}

llvm::Error FactStore::save(llvm::StringRef Path, const Index &Head,
                            const Snapshot &State, bool Portable) const {
  Store Rest{.Units = State.Units, .Lexed = State.Lexed};
  auto Renumber = [](std::vector<uint32_t> &Positions, const auto &Old,
                     auto &New, std::vector<uint32_t> &Numbers) {
    for (uint32_t &Position : Positions) {
      if (Numbers[Position] == 0) {
        New.push_back(Old[Position]);
        Numbers[Position] = New.size();
      }
      Position = Numbers[Position] - 1;
    }
  };
  std::vector<uint32_t> InputNumbers(Inputs.size()),
      SetNumbers(FactSets.size());
  auto Keep = [&](Unit &Each) {
    Renumber(Each.Inputs, Inputs, Rest.Inputs, InputNumbers);
    Renumber(Each.FactSets, FactSets, Rest.FactSets, SetNumbers);
  };
  llvm::for_each(llvm::concat<Unit>(Rest.Units, Rest.Lexed), Keep);
  Rest.CurrentInputs = Rest.Inputs.size();
  Rest.CurrentFactSets = Rest.FactSets.size();
  if (!Portable)
    Rest.Spare = findSpare(State);
  llvm::for_each(Rest.Spare, Keep);
  if (Portable)
    for (Input &Each : Rest.Inputs)
      Each.Stamp = Id::None;
  return writeIndex(Path, Head, Rest);
}

const Unit *FactStore::find(Id Key) const {
  auto Found = Known.find(Key);
  return Found == Known.end() ? nullptr : Found->second.front();
}

void FactStore::refute(llvm::function_ref<bool(const Input &)> IsVoid) {
  for (auto [Position, Observed] : llvm::enumerate(Inputs))
    if (IsVoid(Observed))
      Refuted.insert(Position);
}

bool FactStore::holds(uint32_t Position, FileCache &View) {
  if (Refuted.contains(Position))
    return false;
  if (std::optional<bool> Edited = View.confirm(Inputs[Position]))
    return *Edited;
  std::optional<bool> &Valid = Holds[Position];
  if (!Valid) {
    Id Before = Inputs[Position].Stamp;
    Valid = confirm(Inputs[Position], Root);
    Renewed += size_t(Inputs[Position].Stamp != Before);
  }
  return *Valid;
}

bool FactStore::holds(const Unit &Result, FileCache &View) {
  return !Result.Inputs.empty() &&
         llvm::all_of(Result.Inputs,
                      [&](uint32_t Position) { return holds(Position, View); });
}

const Unit *FactStore::recall(Id Key, Detail Level, FileCache &View) {
  for (const Unit *Each : Known.lookup(Key))
    if (Each->Level >= Level && holds(*Each, View)) {
      // The module reads only what the index has as current.
      News |= View.Edited.empty() && Spare.contains(Each);
      return Each;
    }
  return nullptr;
}

std::string FactStore::explainMiss(const Unit &Old, Detail Level,
                                   FileCache &View) {
  if (Old.Inputs.empty())
    return "it failed before: " + Old.Failure;
  if (Old.Level < Level)
    return "this run needs more detail than the index has";
  auto Stale = llvm::find_if_not(
      Old.Inputs, [&](uint32_t Position) { return holds(Position, View); });
  if (Stale == Old.Inputs.end())
    return "it passed a shorter time limit before";
  const Input &Changed = Inputs[*Stale];
  if (Changed.What == Input::Kind::Absence)
    return "'" + Changed.Path + "' appeared";
  return "'" + Changed.Path +
         (View.exists(absolutePath(Changed.Path, Root)) ? "' changed"
                                                        : "' is gone");
}

const Input *FactStore::findChange(const Snapshot &State) {
  llvm::BitVector Seen(Inputs.size());
  for (const Unit &Each : llvm::concat<const Unit>(State.Units, State.Lexed))
    for (uint32_t Position : Each.Inputs)
      Seen.set(Position);
  for (uint32_t Position : Seen.set_bits())
    if (!confirm(Inputs[Position], Root))
      return &Inputs[Position];
  return nullptr;
}

bool FactStore::readsAny(const Unit &U,
                         const llvm::DenseSet<Id> &Wanted) const {
  return llvm::any_of(U.FactSets, [&](uint32_t Position) {
    return Wanted.contains(FactSets[Position].InFile);
  });
}

llvm::DenseSet<Id> FactStore::filesOf(llvm::ArrayRef<Unit> Units) const {
  llvm::DenseSet<Id> Found;
  for (const Unit &Each : Units) {
    Found.insert(idOf(Each.File));
    for (uint32_t Position : Each.FactSets)
      Found.insert(FactSets[Position].InFile);
  }
  return Found;
}

Id FactStore::digestOf(llvm::ArrayRef<Unit> Units) const {
  Id Digest = Id::None;
  for (const Unit &Each : Units) {
    // The order of a unit's sets says nothing.
    uint64_t Sum = 0;
    for (uint32_t Position : Each.FactSets)
      Sum += uint64_t(FactSets[Position].Self);
    Digest = combine(Digest, Id(Sum));
  }
  return Digest;
}

llvm::Expected<std::vector<const Facts *>>
FactStore::factsOf(llvm::ArrayRef<Unit> Units, Detail Level) {
  return decodeSets(
      Units, [&](const EncodedFacts &Set) { return Set.Level <= Level; });
}

llvm::Expected<std::vector<const Facts *>>
FactStore::fileRecordsOf(llvm::ArrayRef<Unit> Units) {
  return decodeSets(Units, std::mem_fn(&EncodedFacts::OfFile));
}

llvm::Expected<std::vector<const Facts *>>
FactStore::decodeSets(llvm::ArrayRef<Unit> Units,
                      llvm::function_ref<bool(const EncodedFacts &)> IsWanted) {
  llvm::BitVector Used(FactSets.size());
  for (const Unit &Each : Units)
    for (uint32_t Position : Each.FactSets)
      Used.set(Position);
  std::vector<const Facts *> All;
  for (uint32_t Position : Used.set_bits()) {
    if (!IsWanted(FactSets[Position]))
      continue;
    if (!Decoded[Position]) {
      auto Result =
          decode<Facts>(FactSets[Position].Bytes, "a fact set in the index");
      if (!Result)
        return Result.takeError();
      Decoded[Position] = std::make_unique<Facts>(std::move(*Result));
    }
    All.push_back(Decoded[Position].get());
  }
  for (const auto &File : Files)
    File->dontNeedIfMmap();
  return All;
}

std::vector<const Facts *> FactStore::describe(const Unit &U) const {
  std::vector<const Facts *> Found;
  for (uint32_t Position : U.FactSets)
    if (Decoded[Position] && describesUnit(*Decoded[Position]))
      Found.push_back(Decoded[Position].get());
  return Found;
}

} // namespace vtidy

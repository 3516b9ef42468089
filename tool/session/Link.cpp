#include "session/Link.h"
#include "facts/Paths.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Object/SymbolSize.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;

namespace {

struct Object {
  std::vector<const Symbol *> Symbols;
  bool HasMain = false;
  bool Linked = false;
};

} // namespace

/// The units that an entry names: by path, file name, stem, or target.
static llvm::Expected<std::vector<size_t>>
findEntry(const ScannedProject &Scanned, StringRef Entry) {
  std::string Path = storedPath(realPath(Entry), Scanned.Known->Root);
  std::vector<size_t> ByPath, ByName;
  for (auto [Position, U] : llvm::enumerate(Scanned.State.Units))
    if (U.File == Path ||
        llvm::is_contained(Scanned.Commands[Position].Targets, Entry))
      ByPath.push_back(Position);
    else if (StringRef("/" + U.File).ends_with(("/" + Entry).str()) ||
             llvm::sys::path::stem(U.File) == Entry)
      ByName.push_back(Position);
  if (ByPath.empty() && ByName.empty())
    return llvm::createStringError(
        "--entry: no source file or target is named '" + Entry + "'");
  return ByPath.empty() ? ByName : ByPath;
}

/// Links the first object that defines each name that the linked ones lack.
static void pullIn(std::vector<Object> &Objects) {
  llvm::DenseMap<Id, Object *> Definers;
  llvm::DenseMap<Id, const Symbol *> OnDemand;
  llvm::DenseSet<Id> Defined;
  std::vector<const Symbol *> Queue;
  auto Emit = [&](const Symbol *S) {
    if (Defined.insert(S->Self).second)
      Queue.push_back(S);
  };
  auto Link = [&](Object &Each) {
    Each.Linked = true;
    for (const Symbol *S : Each.Symbols)
      if (S->OnDemand)
        OnDemand.try_emplace(S->Self, S);
      else
        Emit(S);
  };
  for (Object &Each : Objects)
    if (Each.Linked)
      Link(Each);
  // An instantiation that one unit happens to make serves only as a last
  // resort.
  for (bool LastResort : {false, true})
    for (Object &Each : Objects)
      for (const Symbol *S : Each.Symbols)
        if (!Each.Linked && !Each.HasMain && S->OnDemand == LastResort)
          Definers.try_emplace(S->Self, &Each);
  auto Need = [&](Id Self) {
    if (Object *Definer = Defined.contains(Self) || OnDemand.contains(Self)
                              ? nullptr
                              : Definers.lookup(Self))
      Link(*Definer);
    if (const Symbol *Own = OnDemand.lookup(Self))
      Emit(Own);
  };
  for (size_t I = 0; I < Queue.size(); ++I) {
    llvm::for_each(Queue[I]->References, Need);
    if (Queue[I]->KeyFunction)
      Need(Queue[I]->Class);
    for (const Overrider &Slot : Queue[I]->Overriders)
      Need(Slot.Method);
  }
}

llvm::Expected<std::vector<const Facts *>>
selectUnits(const ScannedProject &Scanned,
            llvm::ArrayRef<std::string> Entries) {
  std::vector<Object> Objects(Scanned.Commands.size());
  for (auto [U, Each] : llvm::zip(Scanned.State.Units, Objects)) {
    auto FactSets = Scanned.Known->factsOf(U, Detail::Linking);
    if (!FactSets)
      return FactSets.takeError();
    for (const Facts *Set : *FactSets)
      llvm::append_range(Each.Symbols, llvm::make_pointer_range(Set->Symbols));
    Each.HasMain = llvm::any_of(Each.Symbols, [](const Symbol *Own) {
      return Own->What == Symbol::Kind::Main;
    });
  }

  llvm::StringSet<> Targets;
  for (const std::string &Entry : Entries) {
    llvm::Expected<std::vector<size_t>> Named = findEntry(Scanned, Entry);
    if (!Named)
      return Named.takeError();
    for (size_t Position : *Named) {
      Objects[Position].Linked = true;
      // A file that several targets share does not say which one is meant.
      if (const auto &Own = Scanned.Commands[Position].Targets; Own.size() == 1)
        Targets.insert(Own.front());
    }
  }
  if (llvm::none_of(Objects,
                    [](auto &Each) { return Each.Linked && Each.HasMain; }))
    return llvm::createStringError(
        "--entry names no file with a main; give that one too");
  for (auto [C, Each] : llvm::zip(Scanned.Commands, Objects))
    Each.Linked |=
        !Each.HasMain &&
        (C.Targets.empty() || llvm::any_of(C.Targets, [&](StringRef Target) {
           return Targets.contains(Target);
         }));
  pullIn(Objects);

  std::vector<Unit> Linked;
  for (auto [U, Each] : llvm::zip(Scanned.State.Units, Objects))
    if (Each.Linked)
      Linked.push_back(U);
  return Scanned.Known->factsOf(Linked, Detail::Linking);
}

llvm::Expected<SymbolSizes> SymbolSizes::read(StringRef Binary) {
  auto File = llvm::object::ObjectFile::createObjectFile(Binary);
  if (!File)
    return llvm::createFileError(Binary, File.takeError());
  SymbolSizes Sizes;
  for (const auto &[Entry, Size] :
       llvm::object::computeSymbolSizes(*File->getBinary())) {
    auto Name = llvm::expectedToOptional(Entry.getName());
    auto Address = llvm::expectedToOptional(Entry.getAddress());
    if (Name && Address && Size > 0)
      Sizes.ByName[*Name] = {*Address, Size};
  }
  if (File->getBinary()->symbols().empty())
    return llvm::createStringError("'" + Binary +
                                   "' has no symbol table; it is stripped");
  return Sizes;
}

uint64_t SymbolSizes::of(const Symbol &Function) const {
  // The variants of a constructor or destructor may share their code.
  std::map<uint64_t, uint64_t> Bodies;
  for (const std::string &Name : Function.LinkerNames)
    Bodies.insert(ByName.lookup(Name));
  uint64_t Bytes = 0;
  for (const auto &[Address, Size] : Bodies)
    Bytes += Size;
  return Bytes;
}

} // namespace vtidy

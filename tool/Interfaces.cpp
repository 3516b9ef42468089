// vtidy interfaces: across a shared-library boundary, the order of a vtable's
// slots is the contract.

#include "config/Records.h"
#include "rules/Context.h"
#include "session/Session.h"

namespace vtidy {

using llvm::formatv;
using llvm::StringRef;

/// The signature in each slot.
using Table = std::vector<std::string>;
/// From a class to its vtables, the primary one first.
using Interfaces = std::map<std::string, std::vector<Table>>;

constexpr RecordFormat SnapshotFormat{"interface snapshot", 1, "interfaces"};

/// Templates are left out: their instantiations come and go with their users.
static Interfaces interfacesOf(Program &P, bool OnlyOpen) {
  Interfaces Found;
  for (const SourceClass &Owner : P.hierarchy().sourceClasses()) {
    const Class &Written = Owner.written();
    auto Layouts = P.layoutsOf(Owner.Self);
    if (Layouts.empty() || !Written.Polymorphic ||
        P.openness().isConfined(Owner) ||
        !P.files().isProject(Written.Loc.File) ||
        (OnlyOpen && !P.openness().ofMethods(Owner)))
      continue;
    std::vector<Table> Tables;
    for (const Slot &Each : Layouts.front()->Slots) {
      if (Each.Index == 0)
        Tables.emplace_back();
      Tables.back().push_back(asUnicode(Each.Signature));
    }
    Found.try_emplace(asUnicode(Written.Name), std::move(Tables));
  }
  return Found;
}

static StringRef methodName(StringRef Signature) {
  StringRef Head = Signature.split('(').first;
  return Head.substr(Head.rfind(' ') + 1);
}

/// Prints how a table changed, and returns how many changes break callers.
static size_t compare(StringRef Class, const Table &Old, const Table &New) {
  size_t Breaks = 0;
  auto Break = [&](const llvm::Twine &What) {
    llvm::outs() << "error: " << Class << ": " << What << "\n";
    ++Breaks;
  };
  std::vector<bool> Matched(New.size());
  auto Match = [&](auto Fits) -> std::optional<size_t> {
    for (size_t I = 0; I < New.size(); ++I)
      if (!Matched[I] && Fits(New[I])) {
        Matched[I] = true;
        return I;
      }
    return std::nullopt;
  };
  for (const auto &Entry : llvm::enumerate(Old)) {
    const std::string &Was = Entry.value();
    size_t Slot = Entry.index();
    if (auto Same = Match([&](StringRef Now) { return Now == Was; })) {
      if (*Same != Slot)
        Break(
            formatv("'{0}' moved from slot {1} to slot {2}", Was, Slot, *Same));
    } else if (auto Changed = Match([&](StringRef Now) {
                 return methodName(Now) == methodName(Was) &&
                        !llvm::is_contained(Old, Now);
               })) {
      Break(formatv("slot {0} changed in signature, from '{1}' to '{2}'", Slot,
                    Was, New[*Changed]));
    } else {
      Break(formatv("'{0}' was removed from slot {1}", Was, Slot));
    }
  }
  for (size_t Slot = 0; Slot < New.size(); ++Slot)
    if (!Matched[Slot] &&
        (Slot < Old.size() || std::find(Matched.begin() + ptrdiff_t(Slot),
                                        Matched.end(), true) != Matched.end()))
      Break(formatv("'{0}' was inserted at slot {1}", New[Slot], Slot));
    else if (!Matched[Slot])
      llvm::outs() << formatv(
          "warning: {0}: '{1}' was appended at slot {2}, which "
          "breaks only outside subclasses\n",
          Class, New[Slot], Slot);
  return Breaks;
}

static size_t compare(const Interfaces &Old, const Interfaces &New) {
  size_t Breaks = 0;
  for (const auto &[Class, Tables] : Old) {
    auto Now = New.find(Class);
    if (Now == New.end()) {
      llvm::outs() << "error: " << Class
                   << ": the class was removed, or has no vtable\n";
      ++Breaks;
      continue;
    }
    for (auto [Number, Pair] :
         llvm::enumerate(llvm::zip_longest(Tables, Now->second)))
      Breaks += compare(
          Number ? formatv("{0}, vtable {1}", Class, Number + 1).str() : Class,
          std::get<0>(Pair).value_or(Table()),
          std::get<1>(Pair).value_or(Table()));
  }
  return Breaks;
}

llvm::Expected<Status> runInterfaces(const Options &Given) {
  if (Given.WriteInterfaces.empty() == Given.AgainstInterfaces.empty())
    return llvm::createStringError(
        "give either --write=FILE or --against=FILE");
  Interfaces Old;
  if (!Given.AgainstInterfaces.empty())
    if (llvm::Error Fault =
            readRecords<Interfaces>(Given.AgainstInterfaces, SnapshotFormat)
                .moveInto(Old))
      return Fault;
  auto W = openWorkspace(Given, Given.Operands, Detail::Linking);
  auto Scanned = W ? scanProject(*W) : W.takeError();
  auto P =
      Scanned ? mergeFacts(*W, *Scanned, Scanned->State) : Scanned.takeError();
  if (!P)
    return P.takeError();
  if (Scanned->Covered.Failed)
    return Status::Failed;

  if (!Given.AgainstInterfaces.empty()) {
    size_t Breaks = compare(Old, interfacesOf(**P, /*OnlyOpen=*/false));
    say() << count(Breaks, "breaking change") << " in "
          << count(Old.size(), "interface") << "\n";
    return Breaks > 0 ? Status::Findings : Status::Clean;
  }
  llvm::json::Object Entries;
  for (const auto &[Class, Tables] : interfacesOf(**P, /*OnlyOpen=*/true)) {
    llvm::json::Array List;
    for (const Table &Each : Tables)
      List.push_back(Each);
    Entries[Class] = std::move(List);
  }
  size_t Count = Entries.size();
  if (llvm::Error Fault = writeRecords(Given.WriteInterfaces, SnapshotFormat,
                                       std::move(Entries)))
    return Fault;
  say() << "wrote " << count(Count, "interface") << " to "
        << Given.WriteInterfaces << "\n";
  return Status::Clean;
}

} // namespace vtidy

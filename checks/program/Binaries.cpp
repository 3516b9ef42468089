#include "program/Binaries.h"
#include "llvm/ADT/Sequence.h"

namespace vtidy {

Binaries::Binaries(const Scope &Limits, llvm::ArrayRef<const FileWords *> Texts)
    : Graph(Limits.Layout.Graph), Code(Graph.Units.size()),
      Members(Graph.Targets.size()), Users(Graph.Targets.size()) {
  std::vector<size_t> Mains(
      Graph.Targets.size(),
      llvm::count_if(Texts, [](auto *File) { return File->DefinesMain; }));
  for (auto [Position, Unit, FactSets] :
       llvm::zip(llvm::seq<uint32_t>(Graph.Units.size()), Graph.Units,
                 Limits.UnitFacts)) {
    MainFiles[idOf(Unit.File)].push_back(Position);
    for (const Facts *Set : FactSets) {
      if (!Set->Files.empty())
        if (auto &List = Readers[Set->InFile];
            List.empty() || List.back() != Position)
          List.push_back(Position);
      for (const ObjectCode &Each : Set->Objects) {
        Code[Position].push_back(&Each);
        for (const Export &Defined : Each.Exports)
          Definers[Defined.Symbol].push_back(
              {Position, Defined.Hidden, Set->InFile});
      }
    }
    for (uint32_t Target : Unit.Targets) {
      Members[Target].push_back(Position);
      // A unit that did not parse may hold a `main` too.
      Mains[Target] +=
          FactSets.empty() ||
          llvm::any_of(Code[Position], std::mem_fn(&ObjectCode::HasMain));
    }
  }
  for (auto [Position, Each] : llvm::enumerate(Graph.Targets)) {
    if (isGuess(Position) && Mains[Position] > 1)
      Refuted.insert(Position);
    for (const Target::Link &Library : Each.Links)
      Users[Library.Library].try_emplace(Position, Library.Order);
  }
}

bool Binaries::isIn(uint32_t Unit, uint32_t Target) const {
  return llvm::is_contained(unit(Unit).Targets, Target) &&
         !Refuted.contains(Target);
}

bool Binaries::sharesTarget(uint32_t Unit, uint32_t Other) const {
  return llvm::any_of(unit(Unit).Targets,
                      [&](uint32_t Target) { return isIn(Other, Target); });
}

bool Binaries::areLinkedTogether(uint32_t Unit, uint32_t Other) {
  auto HoldsBoth = [&](uint32_t Binary) {
    Target::Kind What = Graph.Targets[Binary].What;
    return (What == Target::Kind::Executable ||
            What == Target::Kind::SharedLibrary) &&
           imageOf(Binary).Linked.contains(Unit) &&
           imageOf(Binary).Linked.contains(Other);
  };
  return sharesTarget(Unit, Other) ||
         llvm::any_of(unit(Unit).Targets, [&](uint32_t Own) {
           return HoldsBoth(Own) ||
                  llvm::any_of(llvm::make_first_range(Users[Own]), HoldsBoth);
         });
}

bool Binaries::imports(uint32_t Unit, Id Symbol) const {
  return llvm::any_of(Code[Unit], [&](const ObjectCode *Each) {
    return llvm::binary_search(Each->Imports, Symbol);
  });
}

std::vector<Id> Binaries::importsOf(uint32_t Unit) const {
  std::vector<Id> All;
  for (const ObjectCode *Each : Code[Unit])
    llvm::append_range(All, Each->Imports);
  llvm::sort(All);
  return All;
}

bool Binaries::initializesOnDemand(uint32_t Unit) const {
  return llvm::any_of(Code[Unit], std::mem_fn(&ObjectCode::HasInitializer)) &&
         llvm::none_of(Code[Unit], std::mem_fn(&ObjectCode::HasMain)) &&
         (unit(Unit).Targets.empty() ||
          llvm::any_of(unit(Unit).Targets, [&](uint32_t Own) {
            Target::Kind What = Graph.Targets[Own].What;
            return What == Target::Kind::Archive ||
                   (What == Target::Kind::Objects &&
                    (!isGuess(Own) || Refuted.contains(Own)));
          }));
}

std::optional<Binaries::Source>
Binaries::resolve(uint32_t Binary, const Image &In, Id Symbol, uint32_t Order) {
  llvm::ArrayRef<Definer> Candidates = definersOf(Symbol);
  for (const Definer &Each : Candidates)
    if (In.Linked.contains(Each.Unit))
      return Source{Each.Unit, nullptr};
  for (const Target::Link &Link : Graph.Targets[Binary].Links) {
    // With --as-needed, a shared library that comes too early is dropped too.
    if (Link.Order < Order && !In.NeededLibraries.contains(Link.Library))
      continue;
    const Target &Library = Graph.Targets[Link.Library];
    for (const Definer &Each : Candidates)
      if (Library.What == Target::Kind::Archive
              ? isIn(Each.Unit, Link.Library)
              : !Each.Hidden && !Library.HasExportList &&
                    imageOf(Link.Library).Linked.contains(Each.Unit))
        return Source{Each.Unit, &Link};
  }
  return std::nullopt;
}

std::optional<std::vector<uint32_t>>
Binaries::pull(uint32_t Binary, Image &Into,
               std::vector<std::pair<Id, uint32_t>> Wanted) {
  std::vector<uint32_t> Added;
  bool Complete = true;
  for (size_t I = 0; I < Wanted.size(); ++I) {
    auto [Symbol, Order] = Wanted[I];
    std::optional<Source> Found = resolve(Binary, Into, Symbol, Order);
    // A symbol that no unit defines comes from C code, or from another project.
    Complete &= Found || definersOf(Symbol).empty();
    if (!Found || !Found->From)
      continue;
    if (Graph.Targets[Found->From->Library].What != Target::Kind::Archive) {
      Into.NeededLibraries.insert(Found->From->Library);
      continue;
    }
    Into.Linked[Found->Unit] = Found->From->Order;
    Added.push_back(Found->Unit);
    for (const ObjectCode *Each : Code[Found->Unit])
      for (Id Import : Each->Imports)
        Wanted.emplace_back(Import, Found->From->Order);
  }
  return Complete ? std::optional(Added) : std::nullopt;
}

const Binaries::Image &Binaries::imageOf(uint32_t Binary) {
  auto [It, New] = Images.try_emplace(Binary);
  if (!New)
    return It->second;
  std::vector<std::pair<Id, uint32_t>> Wanted;
  for (uint32_t Unit : Members[Binary]) {
    It->second.Linked[Unit] = 0;
    for (const ObjectCode *Each : Code[Unit])
      for (Id Import : Each->Imports)
        Wanted.emplace_back(Import, 0);
  }
  // An archive may hold `main`, which the start-up code needs.
  for (const Target::Link &Link : Graph.Targets[Binary].Links)
    if (Graph.Targets[Link.Library].What == Target::Kind::Archive &&
        llvm::none_of(Members[Binary], [&](uint32_t Unit) {
          return llvm::any_of(Code[Unit], std::mem_fn(&ObjectCode::HasMain));
        }))
      for (uint32_t Unit : Members[Link.Library])
        for (const ObjectCode *Each : Code[Unit])
          if (Each->HasMain &&
              Graph.Targets[Binary].What == Target::Kind::Executable)
            for (const Export &Defined : Each->Exports)
              Wanted.emplace_back(Defined.Symbol, 0);
  pull(Binary, It->second, std::move(Wanted));
  return It->second;
}

/// The unit stands at `Order` on the binary's link line.
bool Binaries::links(uint32_t Binary, uint32_t Order, uint32_t Unit,
                     Id Symbol) {
  const Image &Today = imageOf(Binary);
  bool Linked = Today.Linked.contains(Unit);
  if (Linked)
    Order = Today.Linked.lookup(Unit);
  std::optional<Source> Found = resolve(Binary, Today, Symbol, Order);
  if (!Found || !Found->From || !Linked ||
      Graph.Targets[Found->From->Library].What != Target::Kind::Archive)
    return Found.has_value();
  // The call would pull in members that the binary does without. In a shared
  // library those would be second copies, if they link at all.
  Image After = Today;
  std::optional<std::vector<uint32_t>> Added =
      pull(Binary, After, {{Symbol, Order}});
  auto Clashes = [&](const Export &Defined) {
    return llvm::any_of(definersOf(Defined.Symbol), [&](const Definer &Each) {
      return Today.Linked.contains(Each.Unit);
    });
  };
  return Added && Graph.Targets[Binary].What == Target::Kind::Executable &&
         llvm::none_of(*Added, [&](uint32_t Each) {
           return llvm::any_of(Code[Each], [&](const ObjectCode *Theirs) {
             return Theirs->HasInitializer ||
                    llvm::any_of(Theirs->Exports, Clashes);
           });
         });
}

/// Whether a shared library keeps a copy to itself, while another binary can
/// take its own from the same archive.
bool Binaries::hasSecondCopy(const Definer &Provider) {
  for (uint32_t Own : unit(Provider.Unit).Targets)
    if (Graph.Targets[Own].What == Target::Kind::Archive &&
        Users[Own].size() > 1)
      for (uint32_t User : llvm::make_first_range(Users[Own]))
        // A library that nothing links may be a plugin.
        if (const Target &Library = Graph.Targets[User];
            Library.What == Target::Kind::SharedLibrary &&
            (Provider.Hidden || Library.HasExportList || Users[User].empty()) &&
            imageOf(User).Linked.contains(Provider.Unit))
          return true;
  return false;
}

/// The vtable leads to the definition in the object's binary, and a direct call
/// to the one that the caller's binary finds first.
std::string Binaries::findAmbiguity(uint32_t Unit, Id Symbol) {
  const Definer *First = nullptr;
  for (const Definer &Each : definersOf(Symbol)) {
    if (unit(Each.Unit).Database != unit(Unit).Database)
      continue;
    if (hasSecondCopy(Each))
      return "two binaries each take from '" + unit(Each.Unit).File + "'";
    if (First && First->File != Each.File)
      return "both '" + unit(First->Unit).File + "' and '" +
             unit(Each.Unit).File + "' define";
    First = &Each;
  }
  return "";
}

const llvm::DenseSet<uint32_t> &Binaries::dependenciesOf(uint32_t Target) {
  auto [It, New] = Dependencies.try_emplace(Target);
  if (!New)
    return It->second;
  It->second.insert(Target);
  for (uint32_t Unit : Members[Target])
    for (const ObjectCode *Each : Code[Unit])
      for (Id Import : Each->Imports) {
        // With two providers, either may be the one that is linked.
        auto Providers =
            llvm::make_filter_range(definersOf(Import), [&](const Definer &D) {
              return unit(D.Unit).Database == unit(Unit).Database;
            });
        if (llvm::hasSingleElement(Providers))
          for (uint32_t Provider : unit(Providers.begin()->Unit).Targets)
            It->second.insert(Provider);
      }
  return It->second;
}

bool Binaries::dependsOn(uint32_t User, uint32_t Provider) {
  return User == Provider ||
         llvm::any_of(unit(User).Targets, [&](uint32_t Target) {
           return isIn(Provider, Target) ||
                  (Graph.Targets[Target].What != vtidy::Target::Kind::Objects &&
                   llvm::any_of(unit(Provider).Targets, [&](uint32_t Other) {
                     return dependenciesOf(Target).contains(Other);
                   }));
         });
}

/// For a unit whose binaries the build does not show.
bool Binaries::reachesWithoutLinkLine(uint32_t Unit, Id Symbol) {
  return llvm::any_of(definersOf(Symbol), [&](const Definer &Each) {
    if (unit(Each.Unit).Database != unit(Unit).Database)
      return false;
    llvm::ArrayRef<uint32_t> Own = unit(Unit).Targets;
    if (!Own.empty() && llvm::all_of(Own, [&](uint32_t Target) {
          return isIn(Each.Unit, Target);
        }))
      return true;
    if (Each.Hidden ||
        llvm::any_of(unit(Each.Unit).Targets, [&](uint32_t Target) {
          return Graph.Targets[Target].HasExportList;
        }))
      return false;
    if (Own.size() == 1 && dependsOn(Unit, Each.Unit))
      return true;
    // An object file comes as a whole, so one symbol of it vouches for the
    // rest.
    return llvm::any_of(Code[Each.Unit], [&](const ObjectCode *Theirs) {
      return llvm::any_of(Theirs->Exports, [&](const Export &Other) {
        return imports(Unit, Other.Symbol) &&
               llvm::all_of(definersOf(Other.Symbol), [&](const Definer &D) {
                 return unit(D.Unit).File == unit(Each.Unit).File;
               });
      });
    });
  });
}

std::string Binaries::findGap(uint32_t Unit, Id Symbol) {
  if (std::string Twice = findAmbiguity(Unit, Symbol); !Twice.empty())
    return Twice;
  return imports(Unit, Symbol) ? "" : findGapInLink(Unit, Symbol);
}

std::string Binaries::findGapInLink(uint32_t Unit, Id Symbol) {
  llvm::ArrayRef<Definer> Candidates = definersOf(Symbol);
  if (llvm::any_of(Candidates,
                   [&](const Definer &Each) { return Each.Unit == Unit; }))
    return "";
  if (Candidates.empty())
    return "no unit defines";
  bool Unknown = unit(Unit).Targets.empty();
  for (uint32_t Own : unit(Unit).Targets) {
    Target::Kind What = Graph.Targets[Own].What;
    std::map<uint32_t, uint32_t> Itself{{Own, 0}};
    const auto &Linking =
        What == Target::Kind::Archive || What == Target::Kind::Objects
            ? Users[Own]
            : Itself;
    Unknown |= Linking.empty();
    for (auto [Binary, Order] : Linking)
      if (!links(Binary, Order, Unit, Symbol))
        return "target '" + Graph.Targets[Binary].Name +
               (Candidates.front().Hidden ? "' cannot see" : "' does not link");
  }
  // The same library is often built as a shared one too.
  if (llvm::none_of(Candidates, [&](const Definer &Each) {
        return !Each.Hidden || sharesTarget(Unit, Each.Unit);
      }))
    return "'" + unit(Candidates.front().Unit).File +
           "' hides from other targets";
  if (Unknown && !reachesWithoutLinkLine(Unit, Symbol))
    return "'" + unit(Unit).File + "' is not known to be linked with";
  return "";
}

bool Binaries::spanBinaries(llvm::ArrayRef<uint32_t> Units) const {
  // By database, the shared libraries that the first unit goes into.
  std::map<uint32_t, std::vector<uint64_t>> First;
  for (uint32_t Unit : Units) {
    std::vector<uint64_t> Libraries;
    bool MayBeShared = unit(Unit).PositionIndependent;
    if (MayBeShared && unit(Unit).Targets.empty())
      Libraries.push_back(Graph.Targets.size() + Unit);
    for (uint32_t Own : unit(Unit).Targets) {
      Target::Kind What = Graph.Targets[Own].What;
      if (What == Target::Kind::SharedLibrary ||
          (What != Target::Kind::Executable && Users[Own].empty() &&
           MayBeShared))
        Libraries.push_back(Own);
      for (uint32_t User : llvm::make_first_range(Users[Own]))
        if (What == Target::Kind::Archive &&
            Graph.Targets[User].What == Target::Kind::SharedLibrary)
          Libraries.push_back(User);
      // An archive in a library and in a program is there twice.
      if (What == Target::Kind::Archive && !Libraries.empty() &&
          Users[Own].size() > 1)
        return true;
    }
    if (Libraries.size() > 1 ||
        First.try_emplace(unit(Unit).Database, Libraries).first->second !=
            Libraries)
      return true;
  }
  return false;
}

} // namespace vtidy

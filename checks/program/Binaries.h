// Which binaries each unit goes into, and which symbols it can use there.
//
// It plays the linker: a binary holds its own objects, and from each archive on
// its link line the members that something before them needs. A unit is given
// by its position in the build graph.

#ifndef VTIDY_PROGRAM_BINARIES_H
#define VTIDY_PROGRAM_BINARIES_H

#include "program/Files.h"
#include "program/Variants.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

namespace vtidy {

class Binaries {
public:
  /// `Texts` tell of the C sources, which no unit stands for.
  Binaries(const Scope &Limits, llvm::ArrayRef<const FileWords *> Texts);

  const BuildUnit &unit(uint32_t Unit) const { return Graph.Units[Unit]; }
  /// The units that read a file; sorted.
  llvm::ArrayRef<uint32_t> readersOf(Id File) const {
    return lookUp(Readers, File);
  }
  /// Those whose main file it is.
  llvm::ArrayRef<uint32_t> unitsOf(Id File) const {
    return lookUp(MainFiles, File);
  }
  bool imports(uint32_t Unit, Id Symbol) const;
  std::vector<Id> importsOf(uint32_t Unit) const;
  bool sharesTarget(uint32_t Unit, uint32_t Other) const;

  /// Whether both are in one target, or the linker puts both into one binary.
  bool areLinkedTogether(uint32_t Unit, uint32_t Other);

  struct Definer {
    uint32_t Unit;
    bool Hidden;
    Id File;
  };
  llvm::ArrayRef<Definer> definersOf(Id Symbol) const {
    return lookUp(Definers, Symbol);
  }
  /// Whether whatever links `User` must link the target of `Provider` too.
  bool dependsOn(uint32_t User, uint32_t Provider);

  /// Whether the unit has a static initializer, and may be an archive's member.
  bool initializesOnDemand(uint32_t Unit) const;

  /// Empty if the unit can name the symbol in every binary that it goes into.
  /// Else it completes "would need a symbol that ...".
  std::string findGap(uint32_t Unit, Id Symbol);
  /// The same, without trusting that what the unit names today is linked.
  std::string findGapInLink(uint32_t Unit, Id Symbol);

  /// Whether one process may hold the units in two binaries, each with its own
  /// copy of inline functions and vtables.
  bool spanBinaries(llvm::ArrayRef<uint32_t> Units) const;

private:
  /// What the linker put into a binary.
  struct Image {
    /// From each unit to its place on the link line.
    llvm::DenseMap<uint32_t, uint32_t> Linked;
    llvm::DenseSet<uint32_t> NeededLibraries;
  };
  /// Where the linker finds a symbol.
  struct Source {
    uint32_t Unit;
    /// Null if it is part of the binary already.
    const Target::Link *From;
  };

  bool isIn(uint32_t Unit, uint32_t Target) const;
  bool isGuess(uint32_t Target) const {
    return Graph.Targets[Target].Name.empty();
  }
  const Image &imageOf(uint32_t Binary);
  std::optional<Source> resolve(uint32_t Binary, const Image &In, Id Symbol,
                                uint32_t Order);
  /// Returns the units that it adds, or nothing if a symbol is missing.
  std::optional<std::vector<uint32_t>>
  pull(uint32_t Binary, Image &Into,
       std::vector<std::pair<Id, uint32_t>> Wanted);
  bool links(uint32_t Binary, uint32_t Order, uint32_t Unit, Id Symbol);
  bool hasSecondCopy(const Definer &Provider);
  std::string findAmbiguity(uint32_t Unit, Id Symbol);
  bool reachesWithoutLinkLine(uint32_t Unit, Id Symbol);
  const llvm::DenseSet<uint32_t> &dependenciesOf(uint32_t Target);

  const BuildGraph &Graph;
  ListById<uint32_t> Readers, MainFiles;
  ListById<Definer> Definers;
  std::vector<std::vector<const ObjectCode *>> Code;
  /// By target: its units, and the binaries that link it, with its place there.
  std::vector<std::vector<uint32_t>> Members;
  std::vector<std::map<uint32_t, uint32_t>> Users;
  /// The guessed targets that hold more than one `main`, and so are none.
  llvm::DenseSet<uint32_t> Refuted;
  std::map<uint32_t, Image> Images;
  std::map<uint32_t, llvm::DenseSet<uint32_t>> Dependencies;
};

} // namespace vtidy

#endif

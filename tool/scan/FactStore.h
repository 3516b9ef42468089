// The facts in hand, and the index that they are kept in between runs. Units
// refer to inputs and fact sets by position, and share them.

#ifndef VTIDY_SCAN_FACTSTORE_H
#define VTIDY_SCAN_FACTSTORE_H

#include "facts/Index.h"
#include "scan/FileCache.h"
#include "scan/UnitResult.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/StringSaver.h"
#include <deque>

namespace vtidy {

/// One state of the whole project.
struct Snapshot {
  /// One for each command that was wanted, in the same order.
  std::vector<Unit> Units;
  std::vector<Unit> Lexed;
};

class FactStore {
public:
  explicit FactStore(std::string Root) : Root(std::move(Root)) {}

  /// Takes in an index file's units as candidates for recall().
  llvm::Expected<Index> load(llvm::StringRef Path);
  /// Writes `State`, and a few other results for each source. A portable file
  /// holds neither those nor stamps.
  llvm::Error save(llvm::StringRef Path, const Index &Head,
                   const Snapshot &State, bool Portable) const;

  /// A known result that holds for the files in `View`, or null.
  const Unit *recall(Id Key, Detail Level, FileCache &View);
  /// Whether all its inputs hold for the files in `View`.
  bool holds(const Unit &Result, FileCache &View);
  /// Takes the inputs that `IsVoid` as no longer holding, whatever the disk
  /// says.
  void refute(llvm::function_ref<bool(const Input &)> IsVoid);
  /// Why recall() has just failed, for a unit that find() gave.
  std::string explainMiss(const Unit &Old, Detail Level, FileCache &View);
  /// Whether a loaded index has a unit for the file, under whatever command.
  bool hadUnitFor(llvm::StringRef File) const {
    return UnitFiles.contains(File);
  }
  /// The latest known result, whether or not it holds.
  const Unit *find(Id Key) const;
  Unit add(Unit Head, UnitResult Result);
  /// Makes a result of this run a candidate for recall().
  void remember(const Unit &Result);
  /// The same for a compile command's result, which save() may keep as spare.
  void rememberParsed(const Unit &Result) {
    remember(Result);
    Parsed.push_front(&Candidates.back());
  }
  /// The first input of the state that has changed on disk by now, or null.
  const Input *findChange(const Snapshot &State);
  bool readsAny(const Unit &U, const llvm::DenseSet<Id> &Wanted) const;
  /// The units' main files, and the files that they gave facts about.
  llvm::DenseSet<Id> filesOf(llvm::ArrayRef<Unit> Units) const;

  /// Each fact set of the units once. Those above `Level` are left out.
  llvm::Expected<std::vector<const Facts *>> factsOf(llvm::ArrayRef<Unit> Units,
                                                     Detail Level);

  /// Only the sets with a File record.
  llvm::Expected<std::vector<const Facts *>>
  fileRecordsOf(llvm::ArrayRef<Unit> Units);
  /// A hash of which facts each unit has.
  Id digestOf(llvm::ArrayRef<Unit> Units) const;

  /// See Scope::UnitFacts. The facts must have been asked for with factsOf().
  std::vector<const Facts *> describe(const Unit &U) const;

  /// Whether it has results that the index lacks.
  bool hasNews() const { return News; }
  /// How many inputs had to be read to tell that they are as they were.
  size_t renewedStamps() const { return Renewed; }

  const std::string Root;

private:
  friend class MovedFacts;

  uint32_t add(const UnitResult::Piece &Set);
  uint32_t add(Input Observed);
  uint32_t add(EncodedFacts Encoded, bool Copy);
  bool holds(uint32_t Position, FileCache &View);
  std::vector<Unit> findSpare(const Snapshot &State) const;
  llvm::Expected<std::vector<const Facts *>>
  decodeSets(llvm::ArrayRef<Unit> Units,
             llvm::function_ref<bool(const EncodedFacts &)> IsWanted);

  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Files;
  llvm::BumpPtrAllocator Memory;
  std::vector<Input> Inputs;
  std::vector<std::optional<bool>> Holds;
  llvm::DenseSet<uint32_t> Refuted;
  std::vector<EncodedFacts> FactSets;
  std::vector<std::unique_ptr<Facts>> Decoded;
  llvm::DenseMap<Id, uint32_t> InputsByKey, SetsByHash;
  std::deque<Unit> Candidates;
  /// Both have the latest first.
  llvm::DenseMap<Id, llvm::SmallVector<const Unit *, 1>> Known;
  std::deque<const Unit *> Parsed;
  /// The spare results that were loaded.
  llvm::DenseSet<const Unit *> Spare;
  llvm::StringSet<> UnitFiles;
  /// The TextSummary::Lines that were loaded, by the hash of their text.
  llvm::DenseMap<Id, llvm::StringRef> Lines;
  bool News = false;
  size_t Renewed = 0;
};

} // namespace vtidy

#endif

// Parses a batch of units, with shared preambles wherever they are safe.

#include "facts/Paths.h"
#include "scan/Scanner.h"
#include "scan/preamble/Grouping.h"
#include "scan/preamble/IncludeScanner.h"
#include "scan/preamble/KeptPreambles.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Path.h"

namespace vtidy {
namespace {

struct ScanResult {
  IncludeScan Order;
  std::vector<Input> Inputs;

  VTIDY_FIELDS(Order, Inputs)
};

struct SharedPreamble {
  /// The units whose flags it was built with.
  Range Run;
  Group Plan;
  Preamble Built;
  /// Its `Preamble` is set if it is kept on disk.
  Unit Facts;
};

class Sharing {
public:
  Sharing(Scanner &Scan, llvm::ArrayRef<Command> Batch,
          const EditedFiles &Edited);

  /// Takes up the kept preambles that the units used last time.
  void loadPreambles();
  llvm::Error scanUnits();
  llvm::Error buildPreambles();
  /// Runs in a worker.
  UnitResult parseUnit(size_t Position);

  std::vector<SharedPreamble> Preambles;
  /// The inputs of each unit's include scan.
  std::vector<Unit> Lookups;

private:
  Scanner &Scan;
  llvm::ArrayRef<Command> Batch;
  std::vector<Range> Runs;
  std::vector<IncludeScan> Scans;
  /// The units that have their old preamble again.
  llvm::DenseSet<uint32_t> Served;
  llvm::IntrusiveRefCntPtr<FileCache> Files;
  ModuleBuilder Modules;
};

} // namespace

/// A worker that dies leaves the empty value, and its unit a plain parse.
template <class T> static T decodeOrEmpty(llvm::Expected<std::string> Reply) {
  return llvm::expectedToOptional(Reply ? decode<T>(*Reply, "")
                                        : Reply.takeError())
      .value_or(T());
}

Id sharingKey(const Command &C, llvm::StringRef Root) {
  // The extension can choose the language.
  bool Plain = llvm::is_contained({".cpp", ".cc", ".cxx"},
                                  llvm::sys::path::extension(C.File));
  return Plain ? C.flagsKey(Root) : C.key(Root);
}

static void unite(Unit &To, const Unit &From) {
  for (auto List : {&Unit::Inputs, &Unit::FactSets}) {
    llvm::append_range(To.*List, From.*List);
    llvm::sort(To.*List);
    (To.*List).erase(llvm::unique(To.*List), (To.*List).end());
  }
}

/// Runs of units with the same flags.
static std::vector<Range> findRuns(llvm::ArrayRef<Command> Batch,
                                   llvm::StringRef Root) {
  std::vector<Range> Runs;
  Id Last = Id::None;
  for (uint32_t I = 0; I < Batch.size(); ++I) {
    if (Id Key = sharingKey(Batch[I], Root); std::exchange(Last, Key) != Key)
      Runs.push_back({I, I});
    ++Runs.back().End;
  }
  return Runs;
}

Sharing::Sharing(Scanner &Scan, llvm::ArrayRef<Command> Batch,
                 const EditedFiles &Edited)
    : Lookups(Batch.size()), Scan(Scan), Batch(Batch),
      Runs(findRuns(Batch, Scan.Tree.Root)), Scans(Batch.size()),
      Files(llvm::makeIntrusiveRefCnt<FileCache>(Scan.Tree.Root, Edited)),
      Modules(Scan.Tree.Commands, Scan.Tree.Root, Edited) {}

void Sharing::loadPreambles() {
  FileCache View(Scan.Tree.Root, Files->Edited);
  for (Range Run : Runs) {
    llvm::DenseMap<Id, bool> Usable{{Id::None, false}};
    for (uint32_t Position : llvm::seq(Run.Begin, Run.End)) {
      const Unit *Old = Scan.Known.find(Batch[Position].key(Scan.Tree.Root));
      Id Name = Old ? Old->Preamble : Id::None;
      auto [Known, New] = Usable.try_emplace(Name);
      if (std::optional<Preamble> Kept =
              New ? loadPreamble(Name, Scan.Tree.Root) : std::nullopt) {
        Unit Facts =
            Scan.Known.add({.Preamble = Name}, std::move(Kept->Shared));
        Known->second = Scan.Known.holds(Facts, View);
        if (Known->second)
          Preambles.push_back({Run, {}, std::move(*Kept), std::move(Facts)});
      }
      if (Known->second)
        Served.insert(Position);
    }
  }
}

llvm::Error Sharing::scanUnits() {
  llvm::erase_if(Runs, [&](Range Run) {
    return Run.End - Run.Begin < SmallestGroup &&
           llvm::none_of(
               llvm::seq(Run.Begin, Run.End),
               [&](uint32_t Each) { return Served.contains(Each); });
  });
  std::vector<uint32_t> Sharers;
  for (Range Run : Runs)
    llvm::append_range(Sharers, llvm::seq(Run.Begin, Run.End));
  std::vector<std::string> Names;
  for (uint32_t Position : Sharers)
    Names.push_back(storedPath(Batch[Position].File, Scan.Tree.Root));
  return runJobs(
      Scan.Pool, "reading directives", Names,
      [&](size_t Job) {
        IncludeScan Order = scanIncludes(Batch[Sharers[Job]], *Files);
        return encode(ScanResult{std::move(Order), Files->takeInputs()});
      },
      [&](size_t Job, llvm::Expected<std::string> Reply) {
        auto Result = decodeOrEmpty<ScanResult>(std::move(Reply));
        Scans[Sharers[Job]] = std::move(Result.Order);
        Lookups[Sharers[Job]] =
            Scan.Known.add({}, {.Inputs = std::move(Result.Inputs)});
      });
}

llvm::Error Sharing::buildPreambles() {
  std::vector<SharedPreamble> Planned;
  for (Range Run : Runs) {
    std::vector<IncludeScan> Unserved(Run.End - Run.Begin);
    for (auto [Position, Each] :
         llvm::zip(llvm::seq(Run.Begin, Run.End), Unserved))
      if (!Served.contains(Position))
        Each = Scans[Position];
    for (Group &Each : groupUnits(Unserved))
      Planned.push_back({Run, std::move(Each)});
  }
  // The largest first, so that none is left to run alone at the end.
  llvm::sort(Planned, [](const SharedPreamble &A, const SharedPreamble &B) {
    return std::tie(B.Plan.Bytes, A.Plan.Includes) <
           std::tie(A.Plan.Bytes, B.Plan.Includes);
  });
  auto ModelOf = [&](const SharedPreamble &Each) -> const Command & {
    return Batch[Each.Run.Begin + Each.Plan.Model];
  };
  std::vector<std::string> Names;
  for (const SharedPreamble &Each : Planned)
    Names.push_back(storedPath(ModelOf(Each).File, Scan.Tree.Root));
  if (llvm::Error Fault = runJobs(
          Scan.Pool, "precompiling", Names,
          [&](size_t Job) {
            return encode(buildPreamble(ModelOf(Planned[Job]),
                                        Planned[Job].Plan.Includes, *Files));
          },
          [&](size_t Job, llvm::Expected<std::string> Reply) {
            SharedPreamble &Done = Planned[Job];
            Done.Built = decodeOrEmpty<Preamble>(std::move(Reply));
            Id Name = Scan.KeepsPreambles && !Done.Built.Bytes.empty()
                          ? keepPreamble(Done.Built, Scan.Tree.Root)
                          : Id::None;
            Done.Facts = Scan.Known.add({.Preamble = Name},
                                        std::move(Done.Built.Shared));
          }))
    return Fault;
  if (Scan.KeepsPreambles && !Planned.empty())
    prunePreambles(Scan.Tree.Root);
  llvm::move(Planned, std::back_inserter(Preambles));
  // Of those that suit a unit, the largest saves the most.
  llvm::sort(Preambles, [](const SharedPreamble &A, const SharedPreamble &B) {
    return std::tuple(B.Built.Bytes.size(), A.Built.Text) <
           std::tuple(A.Built.Bytes.size(), B.Built.Text);
  });
  return llvm::Error::success();
}

UnitResult Sharing::parseUnit(size_t Position) {
  std::string Why;
  for (auto [Number, Each] : llvm::enumerate(Preambles)) {
    if (!Each.Run.contains(Position) || Each.Built.Bytes.empty() ||
        !includesAll(Scans[Position], Each.Built.Log))
      continue;
    Why = findConflict(Scans[Position], Each.Built.Log, nullptr);
    if (!Why.empty())
      continue;
    UnitResult Result =
        parseAfter(Each.Built, Scans[Position], Batch[Position], *Files);
    Why = Result.Failure;
    if (!Why.empty())
      break;
    Result.Preamble = Number;
    return Result;
  }
  UnitResult Result = parse(Batch[Position], *Files, Modules, Scan.How);
  Result.WhyPlain = Why;
  return Result;
}

llvm::Error Scanner::parseSharing(llvm::ArrayRef<Command> Batch,
                                  const EditedFiles &Edited,
                                  llvm::function_ref<void(size_t, Unit)> Keep) {
  Sharing Shares(*this, Batch, Edited);
  if (KeepsPreambles)
    Shares.loadPreambles();
  if (llvm::Error Fault = Shares.scanUnits())
    return Fault;
  if (llvm::Error Fault = Shares.buildPreambles())
    return Fault;
  std::vector<Command> Crashed;
  std::vector<size_t> Places;
  if (llvm::Error Fault = forEachCommand(
          Batch, "parsing", [&](size_t I) { return Shares.parseUnit(I); },
          [&](size_t I, UnitResult Result) {
            if (Result.Died && !ranOutOfTime(Result.Failure)) {
              Crashed.push_back(Batch[I]);
              Places.push_back(I);
            }
            if (!Result.WhyPlain.empty())
              explainParse(Batch[I], "it cannot use a shared preamble: " +
                                         Result.WhyPlain);
            std::optional<uint32_t> Used = Result.Preamble;
            Unit Own = unitFor(Batch[I], std::move(Result));
            if (Used) {
              ++Shared;
              unite(Own, Shares.Lookups[I]);
              unite(Own, Shares.Preambles[*Used].Facts);
              Own.Preamble = Shares.Preambles[*Used].Facts.Preamble;
            }
            Keep(I, std::move(Own));
          }))
    return Fault;
  // A shortcut may have been to blame.
  for (const Command &C : Crashed)
    explainParse(C, "its worker died while shortcuts were on");
  return parseAll(Crashed, Edited, {.Shortcuts = false}, "parsing",
                  [&](size_t I, UnitResult Result) {
                    Keep(Places[I], unitFor(Crashed[I], std::move(Result)));
                  });
}

} // namespace vtidy

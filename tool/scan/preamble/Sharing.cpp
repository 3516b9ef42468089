// Parses a batch of units, with shared preambles wherever they are safe.

#include "facts/Paths.h"
#include "scan/Scanner.h"
#include "scan/preamble/Grouping.h"
#include "scan/preamble/IncludeScanner.h"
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
  Unit Facts;
};

class Sharing {
public:
  Sharing(Scanner &Scan, llvm::ArrayRef<Command> Batch);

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
  llvm::IntrusiveRefCntPtr<FileCache> Files;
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

/// Runs of units with the same flags that are long enough to share.
static std::vector<Range> findRuns(llvm::ArrayRef<Command> Batch,
                                   llvm::StringRef Root) {
  std::vector<Range> Runs;
  Id Last = Id::None;
  for (uint32_t I = 0; I < Batch.size(); ++I) {
    if (Id Key = sharingKey(Batch[I], Root); std::exchange(Last, Key) != Key)
      Runs.push_back({I, I});
    ++Runs.back().End;
  }
  llvm::erase_if(Runs,
                 [](Range Run) { return Run.End - Run.Begin < SmallestGroup; });
  return Runs;
}

Sharing::Sharing(Scanner &Scan, llvm::ArrayRef<Command> Batch)
    : Lookups(Batch.size()), Scan(Scan), Batch(Batch),
      Runs(findRuns(Batch, Scan.Tree.Root)), Scans(Batch.size()),
      Files(llvm::makeIntrusiveRefCnt<FileCache>(Scan.Tree.Root,
                                                 EditedTexts())) {}

llvm::Error Sharing::scanUnits() {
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
  for (Range Run : Runs)
    for (Group &Each : groupUnits(
             llvm::ArrayRef(Scans).slice(Run.Begin, Run.End - Run.Begin)))
      Preambles.push_back({Run, std::move(Each)});
  // The largest first. Of those that suit a unit, it also saves the most.
  llvm::sort(Preambles, [](const SharedPreamble &A, const SharedPreamble &B) {
    return std::tie(B.Plan.Bytes, A.Plan.Includes) <
           std::tie(A.Plan.Bytes, B.Plan.Includes);
  });
  std::vector<std::string> Names;
  for (const SharedPreamble &Each : Preambles)
    Names.push_back(storedPath(Batch[Each.Run.Begin + Each.Plan.Model].File,
                               Scan.Tree.Root));
  return runJobs(
      Scan.Pool, "precompiling", Names,
      [&](size_t Job) {
        const SharedPreamble &Next = Preambles[Job];
        return encode(buildPreamble(Batch[Next.Run.Begin + Next.Plan.Model],
                                    Next.Plan.Includes, *Files));
      },
      [&](size_t Job, llvm::Expected<std::string> Reply) {
        SharedPreamble &Done = Preambles[Job];
        Done.Built = decodeOrEmpty<Preamble>(std::move(Reply));
        Done.Facts = Scan.Known.add({}, std::move(Done.Built.Shared));
      });
}

UnitResult Sharing::parseUnit(size_t Position) {
  for (auto [Number, Each] : llvm::enumerate(Preambles)) {
    if (!Each.Run.contains(Position) || Each.Built.Bytes.empty() ||
        !findConflict(Scans[Position], Each.Built.Log, nullptr).empty())
      continue;
    UnitResult Result =
        parseAfter(Each.Built, Scans[Position], Batch[Position], *Files);
    if (!Result.Failure.empty())
      break;
    Result.Preamble = Number;
    return Result;
  }
  return parse(Batch[Position], *Files, Scan.How);
}

llvm::Error Scanner::parseSharing(llvm::ArrayRef<Command> Batch,
                                  llvm::function_ref<void(size_t, Unit)> Keep) {
  Sharing Shares(*this, Batch);
  if (llvm::Error Fault = Shares.scanUnits())
    return Fault;
  if (llvm::Error Fault = Shares.buildPreambles())
    return Fault;
  std::vector<Command> Crashed;
  std::vector<size_t> Places;
  if (llvm::Error Fault = forEachCommand(
          Batch, "parsing", [&](size_t I) { return Shares.parseUnit(I); },
          [&](size_t I, UnitResult Result) {
            if (Result.Died &&
                !llvm::StringRef(Result.Failure).contains("time limit")) {
              Crashed.push_back(Batch[I]);
              Places.push_back(I);
            }
            std::optional<uint32_t> Used = Result.Preamble;
            Unit Own = unitFor(Batch[I], std::move(Result));
            if (Used) {
              ++Shared;
              unite(Own, Shares.Lookups[I]);
              unite(Own, Shares.Preambles[*Used].Facts);
            }
            Keep(I, std::move(Own));
          }))
    return Fault;
  // A shortcut may have been to blame.
  for (const Command &C : Crashed)
    explainParse(C, "its worker died while shortcuts were on");
  return parseAll(Crashed, {}, {.Shortcuts = false}, "parsing",
                  [&](size_t I, UnitResult Result) {
                    Keep(Places[I], unitFor(Crashed[I], std::move(Result)));
                  });
}

} // namespace vtidy

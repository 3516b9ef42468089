#include "session/Results.h"
#include "facts/Paths.h"
#include "rules/StoredFindings.h"
#include "session/Merge.h"
#include "session/SaveIndex.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

namespace {

/// The members of a Selection that are about the whole project.
struct ProjectTotals {
  struct Reason {
    std::string Label;
    uint32_t Count = 0;

    VTIDY_FIELDS(Label, Count)
  };

  std::vector<Reason> LeftOut;
  std::vector<std::string> GivenUpOn;
  uint64_t Suppressed = 0;
  bool AssumesNoUsers = false;
  std::string UnmatchedGlob;

  VTIDY_FIELDS(LeftOut, GivenUpOn, Suppressed, AssumesNoUsers, UnmatchedGlob)
};

} // namespace

/// The file has the form of an index without units.
static std::string resultsPathOf(const Workspace &W, bool ClosedWorld) {
  return absolutePath(
      ClosedWorld ? "closed-world-findings" : "findings",
      absolutePath(llvm::sys::path::parent_path(IndexPath), W.Tree.Root));
}

/// All that decides the findings, but for the settings of each file.
static Id resultsKeyOf(const Workspace &W, const ScannedProject &Scanned) {
  Id Key = unitsKeyOf(Scanned.Layout, Scanned.State);
  for (Id Each : {Scanned.Known->digestOf(Scanned.State.Units),
                  Scanned.Known->digestOf(Scanned.State.Lexed),
                  W.settingsOf("").digest(), Id(W.How.Level)})
    Key = combine(Key, Each);
  return Key;
}

static std::optional<Selection> recallResults(const Workspace &W,
                                              const ScannedProject &Scanned,
                                              const ResultsRequest &Asked) {
  llvm::TimeTraceScope Span("loading the findings");
  auto File = llvm::MemoryBuffer::getFile(resultsPathOf(W, Asked.ClosedWorld),
                                          /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  std::optional<Index> Kept =
      File ? llvm::expectedToOptional(readIndex((*File)->getBuffer()))
           : std::nullopt;
  if (!Kept || Kept->UnitsKey != resultsKeyOf(W, Scanned))
    return std::nullopt;
  auto Totals =
      llvm::expectedToOptional(decode<ProjectTotals>(Kept->Totals, ""));
  if (!Totals)
    return std::nullopt;
  Selection R{.Texts = std::make_unique<Sources>(W.Tree.Root),
              .GivenUpOn = std::move(Totals->GivenUpOn),
              .Suppressed = Totals->Suppressed,
              .AssumesNoUsers = Totals->AssumesNoUsers,
              .UnmatchedGlob = std::move(Totals->UnmatchedGlob),
              .GraphIsInferred = Scanned.Layout.Graph.Inferred};
  for (const auto &[Label, Count] : Totals->LeftOut)
    R.LeftOut[Label] = Count;
  SettingsDigests Digests;
  for (const FileFindings &Each : Kept->ByFile) {
    if (Each.Checks == ForeignFile)
      continue;
    if (Digests.of(W.settingsOf(Each.Path)) !=
        std::pair(Each.Options, Each.Checks))
      return std::nullopt;
    if (Asked.OnlyNamed && !W.isNamed(Each.Path))
      continue;
    std::optional<std::vector<Finding>> Own = loadFindings(*Kept, Each);
    if (!Own)
      return std::nullopt;
    llvm::move(*Own, std::back_inserter(R.Findings));
  }
  return R;
}

static void keepResults(const Workspace &W, const ScannedProject &Scanned,
                        const Selection &R, bool ClosedWorld) {
  llvm::TimeTraceScope Span("saving the findings");
  ProjectTotals Totals{
      {}, R.GivenUpOn, R.Suppressed, R.AssumesNoUsers, R.UnmatchedGlob};
  for (const auto &[Label, Count] : R.LeftOut)
    Totals.LeftOut.push_back({Label, Count});
  std::string Encoded;
  Index Head{.UnitsKey = resultsKeyOf(W, Scanned),
             .ByFile = listByFile(
                 R.Whole->files(), R.Findings,
                 [&](llvm::StringRef Path) { return &W.settingsOf(Path); },
                 Encoded),
             .Totals = encode(Totals)};
  Head.Findings = Encoded;
  // If the folder cannot be written, saving the index has said so.
  llvm::consumeError(writeIndex(resultsPathOf(W, ClosedWorld), Head, {}));
}

llvm::Expected<Selection> resultsOf(const Workspace &W,
                                    const ScannedProject &Scanned,
                                    ResultsRequest Asked) {
  bool Saves = Asked.SavesIndex && Scanned.hasNews();
  if (W.UsesIndex && !Asked.NeedsProgram && !Saves)
    if (std::optional<Selection> R = recallResults(W, Scanned, Asked)) {
      if (llvm::Error Fault = W.checkConfiguration())
        return Fault;
      if (Asked.SavesIndex)
        tryToSaveStamps(W, Scanned);
      return std::move(*R);
    }
  if (Asked.Spent)
    Asked.Spent->closeWorld();
  auto P = Asked.Spent
               ? std::move(Asked.Spent)
               : mergeFacts(W, Scanned, Scanned.State, Asked.ClosedWorld);
  llvm::Expected<Selection> R =
      P ? runChecks(W, std::move(*P), EditedFiles::none()) : P.takeError();
  if (!R)
    return R;
  if (Saves)
    tryToSaveIndex(W, Scanned, *R);
  else if (Asked.SavesIndex)
    tryToSaveStamps(W, Scanned);
  removeSuppressed(*R);
  // The warning is to come again.
  if (W.UsesIndex && !R->Texts->hasWarned())
    keepResults(W, Scanned, *R, Asked.ClosedWorld);
  return R;
}

} // namespace vtidy

#include "session/Scan.h"
#include "Messages.h"
#include "build/Database.h"
#include "build/Graph.h"
#include "facts/Paths.h"
#include "session/SaveIndex.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

Scanner scannerFor(const Workspace &W, FactStore &Known) {
  return {.Tree = W.Tree,
          .Known = Known,
          .Pool = W.Pool,
          .How = W.How,
          .Verbose = W.Verbose,
          .KeepsPreambles = W.UsesIndex};
}

static Index loadIndex(const Workspace &W, Scanner &Scan) {
  if (!W.UsesIndex)
    return {};
  llvm::TimeTraceScope Span("loading the index");
  std::string Path = absolutePath(IndexPath, W.Tree.Root);
  llvm::Expected<Index> Old = Scan.Known.load(Path);
  if (Old) {
    Scan.WhyUnknown = "it is not in the index";
    return std::move(*Old);
  }
  std::string Fault = toString(Old.takeError());
  Scan.WhyUnknown = llvm::sys::fs::exists(Path)
                        ? "the index cannot be used: " + Fault
                        : "there is no index";
  return {};
}

/// A named file that no unit reads is new, and gets its neighbours' flags.
/// Sources go first, since they may well include the new headers.
static llvm::Error borrowFlags(const Workspace &W, Scanner &Scan,
                               ScannedProject &Into) {
  if (W.Named.empty())
    return llvm::Error::success();
  for (auto *IsOfKind : {isSourceFile, isHeaderFile}) {
    llvm::DenseSet<Id> Read = Scan.Known.filesOf(Into.State.Units);
    std::vector<Command> Borrowed;
    for (const std::string &Path : W.Named) {
      std::string File = absolutePath(Path, W.Tree.Root);
      if (IsOfKind(Path) && !Read.contains(idOf(Path)) &&
          llvm::sys::fs::is_regular_file(File))
        Borrowed.push_back(borrowCommand(File, W.Tree.Commands));
    }
    llvm::Expected<std::vector<Unit>> Units = Scan.update(Borrowed);
    if (!Units)
      return Units.takeError();
    llvm::append_range(Into.Commands, Borrowed);
    llvm::append_range(Into.State.Units, *Units);
  }
  return llvm::Error::success();
}

static void completeLayout(const Project &Tree, ScannedProject &Into) {
  llvm::TimeTraceScope Span("reading the checkout");
  Into.Layout.Graph = makeGraph(Into.Commands, Tree.Links, Tree.Root);
  std::vector<std::string> Files;
  for (const BuildUnit &Each : Into.Layout.Graph.Units)
    Files.push_back(absolutePath(Each.File, Tree.Root));
  Into.Around = readCheckout(Tree.Root, Files, Into.Layout);
}

static bool hasFailed(const Workspace &W, const ScannedProject &Scanned) {
  bool AnyParsed = false;
  for (auto [C, U] : llvm::zip(Scanned.Commands, Scanned.State.Units)) {
    AnyParsed |= U.Failure.empty();
    // A guess at the flags may be wrong, as for another platform's file.
    if (!U.Failure.empty() && !C.Borrowed && W.Named.contains(U.File))
      return true;
  }
  return !AnyParsed || (W.Strict && !Scanned.Covered.Unparsed.empty());
}

/// Of the project's own units, most did not parse, or many and a quarter; or
/// many and most are gone.
static bool isSparse(const Workspace &W, const ScannedProject &Scanned) {
  constexpr size_t Many = 5;
  Scope Limits = llvm::cantFail(W.settingsOf("").scope());
  size_t Own = 0, Unparsed = 0;
  for (auto [C, U] : llvm::zip(Scanned.Commands, Scanned.State.Units))
    if (!C.Borrowed && !Limits.Exclude.match(U.File)) {
      ++Own;
      Unparsed += size_t(!U.Failure.empty());
    }
  size_t Gone = llvm::count_if(W.Tree.Missing, [&](const Command &C) {
    std::string Path = storedPath(C.File, W.Tree.Root);
    return !Limits.Exclude.match(Path) &&
           !isWithinAny(Path, Scanned.Layout.Folders);
  });
  return Unparsed * (Unparsed >= Many ? 4 : 2) > Own ||
         (Gone >= Many && Gone > Own);
}

static llvm::Error collectFacts(const Workspace &W, Scanner &Scan,
                                ScannedProject &Into) {
  Snapshot &State = Into.State;
  if (llvm::Error Fault = Scan.update(Into.Commands).moveInto(State.Units))
    return Fault;
  if (llvm::Error Fault = borrowFlags(W, Scan, Into))
    return Fault;
  completeLayout(W.Tree, Into);
  if (llvm::Error Fault =
          Scan.lex(State.Units, Into.Around, {}).moveInto(State.Lexed))
    return Fault;
  for (const Unit &Each : State.Lexed)
    if (!Each.Failure.empty())
      Into.Layout.Unread.push_back({Each.File, "cannot be read"});
  Into.Covered = {.Units = State.Units.size(),
                  .Parsed = Scan.Parsed,
                  .Shared = Scan.Shared,
                  .Unparsed = findUnparsed(State)};
  Into.Covered.Failed = hasFailed(W, Into);
  Into.Covered.Sparse = isSparse(W, Into);
  return llvm::Error::success();
}

bool ScannedProject::hasNews() const {
  return Known->hasNews() || unitsKeyOf(Layout, State) != Loaded.UnitsKey;
}

llvm::Expected<ScannedProject> scanProject(const Workspace &W,
                                           ScanRequest Request) {
  ScannedProject Scanned{
      .Known = Request.Known ? std::move(Request.Known)
                             : std::make_unique<FactStore>(W.Tree.Root),
      .Commands = W.Commands,
      .Layout = W.Tree.Layout};
  Scanner Scan = scannerFor(W, *Scanned.Known);
  Scanned.Loaded = loadIndex(W, Scan);
  if (llvm::Error Fault = collectFacts(W, Scan, Scanned))
    return Fault;
  warnOfUnparsed(Scanned.Covered.Unparsed, W.Verbose);

  if (Request.Saves == ScanRequest::Saving::Always) {
    if (llvm::Error Fault = saveIndex(W, Scanned, Scanned.State))
      return Fault;
  } else if (Request.Saves == ScanRequest::Saving::IfStale) {
    if (Scanned.hasNews())
      tryToSaveIndex(W, Scanned, Scanned.State);
    else
      tryToSaveStamps(W, Scanned);
  }
  return Scanned;
}

} // namespace vtidy

#include "session/SaveIndex.h"
#include "Messages.h"
#include "facts/Paths.h"
#include "facts/Version.h"
#include "facts/Writer.h"
#include "rules/StoredFindings.h"
#include "session/Merge.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

using llvm::StringRef;

Id unitsKeyOf(const Build &Layout, const Snapshot &State) {
  Id Sum = combine(idOf(rulesDigest()), idOf(encode(Layout)));
  for (const Unit &Each : llvm::concat<const Unit>(State.Units, State.Lexed))
    Sum = combine(Sum, Each.Key);
  return Sum;
}

std::vector<FileFindings> listByFile(const Files &Read,
                                     llvm::ArrayRef<Finding> Findings,
                                     SettingsFor Configure,
                                     std::string &Encoded) {
  std::vector<FileFindings> ByFile;
  SettingsDigests Digests;
  for (StringRef Path : Read.read()) {
    auto Own = std::ranges::equal_range(
        Findings, Path, {}, [](const Finding &F) { return StringRef(F.Path); });
    bool Ours = Read.isProject(idOf(Path));
    auto [Options, Checks] = Digests.of(*Configure(Ours ? Path : ""));
    storeFindings(
        {Own.begin(), Own.end()},
        ByFile.emplace_back(FileFindings{Path.str(), Read.content(idOf(Path)),
                                         Read.skipped(idOf(Path)), Options,
                                         Ours ? Checks : ForeignFile}),
        Encoded);
  }
  return ByFile;
}

/// `Findings` are what the rules gave under the settings of `Configure`.
static llvm::Error save(const Workspace &W, const ScannedProject &Scanned,
                        const Snapshot &State, const Files &Read,
                        llvm::ArrayRef<Finding> Findings,
                        SettingsFor Configure) {
  llvm::TimeTraceScope Span("saving the index");
  std::string Encoded;
  Index Head{.Layout = Scanned.Layout,
             .Databases = W.Tree.Databases,
             .UnitsKey = unitsKeyOf(Scanned.Layout, State),
             .Level = W.How.Level,
             .ByFile = listByFile(Read, Findings, Configure, Encoded)};
  Head.Findings = Encoded;
  std::string Path = absolutePath(IndexPath, W.Tree.Root);
  if (llvm::Error Fault = createCacheFolder(llvm::sys::path::parent_path(Path)))
    return Fault;
  return Scanned.Known->save(Path, Head, State, /*Portable=*/false);
}

llvm::Error saveIndex(const Workspace &W, const ScannedProject &Scanned,
                      const Snapshot &State) {
  llvm::DenseMap<const Settings *, std::unique_ptr<Settings>> Widened;
  auto Widen = [&](StringRef Path) {
    auto &All = Widened[&W.settingsOf(Path)];
    if (!All) {
      All = std::make_unique<Settings>(W.settingsOf(Path));
      for (const Rule &Each : rules())
        if (Each.Needs <= W.How.Level)
          All->Checks.insert(Each.Name);
    }
    return All.get();
  };
  auto P = mergeFacts(W, Scanned, State);
  auto Results = P ? runRules(**P, Widen) : P.takeError();
  return Results
             ? save(W, Scanned, State, (*P)->files(), Results->Findings, Widen)
             : Results.takeError();
}

static void warnIfUnsaved(llvm::Error Fault) {
  if (Fault)
    warn() << "could not save the index: " << toString(std::move(Fault))
           << "\n";
}

void tryToSaveIndex(const Workspace &W, const ScannedProject &Scanned,
                    const Snapshot &State) {
  if (W.UsesIndex)
    warnIfUnsaved(saveIndex(W, Scanned, State));
}

void tryToSaveStamps(const Workspace &W, const ScannedProject &Scanned) {
  // Reading a few files again costs less than writing the index.
  constexpr size_t LeastShare = 20;
  if (W.UsesIndex &&
      Scanned.Known->renewedStamps() * LeastShare > Scanned.State.Lexed.size())
    warnIfUnsaved(Scanned.Known->save(absolutePath(IndexPath, W.Tree.Root),
                                      Scanned.Loaded, Scanned.State,
                                      /*Portable=*/false));
}

void tryToSaveIndex(const Workspace &W, const ScannedProject &Scanned,
                    const Selection &Found) {
  if (W.UsesIndex)
    warnIfUnsaved(save(W, Scanned, Scanned.State, Found.Whole->files(),
                       Found.Findings,
                       [&](StringRef Path) { return &W.settingsOf(Path); }));
}

} // namespace vtidy

#include "session/SaveIndex.h"
#include "Messages.h"
#include "facts/Paths.h"
#include "facts/Version.h"
#include "facts/Writer.h"
#include "rules/Rules.h"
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

/// `Findings` are what the rules gave under the settings of `Configure`.
static llvm::Error save(const Workspace &W, const ScannedProject &Scanned,
                        const Snapshot &State, const Files &Read,
                        llvm::ArrayRef<Finding> Findings,
                        SettingsFor Configure) {
  llvm::TimeTraceScope Span("saving the index");
  Index Head{.Layout = Scanned.Layout,
             .Databases = W.Tree.Databases,
             .UnitsKey = unitsKeyOf(Scanned.Layout, State),
             .Level = W.How.Level};
  llvm::BumpPtrAllocator Memory;
  for (StringRef Path : Read.read()) {
    auto Own = std::ranges::equal_range(
        Findings, Path, {}, [](const Finding &F) { return StringRef(F.Path); });
    bool Ours = Read.isProject(idOf(Path));
    const Settings &Used = *Configure(Ours ? Path : "");
    Head.ByFile.push_back(
        {Path.str(), Read.content(idOf(Path)), Read.skipped(idOf(Path)),
         Used.digest(), Ours ? checkBitsOf(Used) : ~uint64_t(0),
         StringRef(encode(std::vector(Own.begin(), Own.end()))).copy(Memory)});
  }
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

void tryToSaveIndex(const Workspace &W, const ScannedProject &Scanned,
                    const Selection &Found) {
  if (W.UsesIndex)
    warnIfUnsaved(save(W, Scanned, Scanned.State, Found.Whole->files(),
                       Found.Findings,
                       [&](StringRef Path) { return &W.settingsOf(Path); }));
}

} // namespace vtidy

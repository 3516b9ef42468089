#include "session/SaveIndex.h"
#include "facts/Paths.h"
#include "facts/Writer.h"
#include "rules/Rules.h"
#include "session/Merge.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

using llvm::StringRef;

Id unitsKeyOf(const ScannedProject &Scanned) {
  Id Sum = idOf(encode(Scanned.Layout));
  for (const Unit &Each :
       llvm::concat<const Unit>(Scanned.State.Units, Scanned.State.Lexed))
    Sum = combine(Sum, Each.Key);
  return Sum;
}

/// The module may have other checks on than this run has.
static llvm::Expected<RuleResults> runEveryRule(const Workspace &W,
                                                Program &P) {
  llvm::DenseMap<const Settings *, std::unique_ptr<Settings>> Widened;
  return runRules(P, [&](StringRef Path) {
    auto &All = Widened[&W.settingsOf(Path)];
    if (!All) {
      All = std::make_unique<Settings>(W.settingsOf(Path));
      for (const Rule &Each : rules())
        if (Each.Needs <= W.How.Level)
          All->Checks.insert(Each.Name);
    }
    return All.get();
  });
}

llvm::Error saveIndex(const Workspace &W, const ScannedProject &Scanned) {
  llvm::TimeTraceScope Span("saving the index");
  auto P = mergeFacts(W, Scanned, Scanned.State);
  auto Results = P ? runEveryRule(W, **P) : P.takeError();
  if (!Results)
    return Results.takeError();
  llvm::StringMap<std::vector<Finding>> ByPath;
  for (Finding &F : Results->Findings)
    ByPath[F.Path].push_back(std::move(F));

  Index Head{.Layout = Scanned.Layout,
             .Databases = W.Tree.Databases,
             .UnitsKey = unitsKeyOf(Scanned),
             .Level = W.How.Level};
  llvm::BumpPtrAllocator Memory;
  const Files &Read = (*P)->files();
  for (StringRef Path : Read.read())
    Head.ByFile.push_back(
        {Path.str(), Read.content(idOf(Path)), Read.skipped(idOf(Path)),
         W.settingsOf(Read.isProject(idOf(Path)) ? Path : "").digest(),
         StringRef(encode(ByPath[Path])).copy(Memory)});

  std::string Path = absolutePath(IndexPath, W.Tree.Root);
  if (llvm::Error Fault = createCacheFolder(llvm::sys::path::parent_path(Path)))
    return Fault;
  return Scanned.Known->save(Path, Head, Scanned.State, /*Portable=*/false);
}

} // namespace vtidy

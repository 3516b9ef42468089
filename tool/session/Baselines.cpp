#include "session/Baselines.h"
#include "facts/Paths.h"
#include "rules/Context.h"
#include "session/Results.h"
#include "session/Session.h"
#include "llvm/Support/FileSystem.h"

namespace vtidy {

llvm::Error recordBaseline(const Workspace &W, const Options &Given,
                           const ScannedProject &Scanned,
                           llvm::StringRef Path) {
  if (Scanned.Covered.Failed)
    return llvm::createStringError(
        "too much did not parse, so the baseline was not written");
  Baseline Entries;
  if (!W.Named.empty() && !Given.Project.Flags &&
      llvm::sys::fs::is_regular_file(Path))
    if (llvm::Error Fault = readBaseline(Path).moveInto(Entries))
      return Fault;
  llvm::Expected<Selection> R = resultsOf(W, Scanned);
  if (!R)
    return R.takeError();
  Baseline Now = describe(R->Findings, R->Texts->lines());
  Partners Listed = pairUp(Entries, Now);
  for (auto [Position, F] : llvm::enumerate(R->Findings))
    if (!Listed[Position] && isWanted(W, Given, F))
      Entries.push_back(Now[Position]);
  if (llvm::Error Fault = writeBaseline(Path, Entries))
    return Fault;
  say() << "wrote " << count(Entries.size(), "finding") << " to " << Path
        << "\n";
  return llvm::Error::success();
}

llvm::Error pruneBaseline(const Workspace &W, const ScannedProject &Scanned) {
  if (!Scanned.Covered.Unparsed.empty())
    return llvm::createStringError(
        "the entries of what did not parse would look stale, so the baseline "
        "was not pruned");
  llvm::Expected<Baseline> Old = readBaseline(W.baselinePath());
  llvm::Expected<Selection> R = Old ? resultsOf(W, Scanned) : Old.takeError();
  if (!R)
    return R.takeError();
  Baseline Now = describe(R->Findings, R->Texts->lines()), Kept;
  Partners Listed = pairUp(*Old, Now);
  for (auto [F, Entry] : llvm::zip(Now, Listed))
    if (Entry)
      Kept.push_back(F);
  for (const KnownFinding &Entry : withoutPartner(*Old, Listed))
    if (!W.settingsOf("").Checks.contains(Entry.Check))
      Kept.push_back(Entry);
  if (llvm::Error Fault = writeBaseline(W.baselinePath(), Kept))
    return Fault;
  say() << "dropped " << Old->size() - Kept.size() << " of " << Old->size()
        << " from "
        << R->Texts->shown(storedPath(W.baselinePath(), W.Tree.Root)) << "\n";
  return llvm::Error::success();
}

} // namespace vtidy

#include "session/Merge.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

llvm::Expected<std::unique_ptr<Program>>
mergeFacts(const Workspace &W, const ScannedProject &Scanned,
           const Snapshot &State, bool ClosedWorld) {
  llvm::TimeTraceScope Span("merging");
  FactStore &Known = *Scanned.Known;
  auto FactSets = Known.factsOf(State.Units, W.How.Level);
  auto Words =
      FactSets ? Known.factsOf(State.Lexed, W.How.Level) : FactSets.takeError();
  llvm::Expected<Scope> Limits =
      Words ? W.settingsOf("").scope() : Words.takeError();
  if (!Limits)
    return Limits.takeError();
  llvm::append_range(*FactSets, *Words);
  Limits->WholeProgram = true;
  Limits->ClosedWorld |= ClosedWorld;
  Limits->Layout = Scanned.Layout;
  for (const Unit &Each : State.Units)
    Limits->UnitFacts.push_back(Known.describe(Each));
  return std::make_unique<Program>(std::move(*FactSets), std::move(*Limits));
}

} // namespace vtidy

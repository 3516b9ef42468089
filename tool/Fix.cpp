// vtidy fix

#include "change/Editing.h"
#include "report/Report.h"
#include "session/Session.h"

namespace vtidy {

namespace {

/// What there is to report once the fixes are chosen.
struct Outcome {
  Selection Left;
  Totals Counts;
};

} // namespace

static llvm::Expected<Outcome> choose(const Options &Given,
                                      const Coverage &Covered, Fixer &Rounds) {
  llvm::Expected<Selection> Left = Rounds.run();
  llvm::Expected<Totals> Counts =
      Left ? totalsOf(Given, *Left, Covered,
                      [&] { return Rounds.select(/*ClosedWorld=*/true); })
           : Left.takeError();
  if (!Counts)
    return Counts.takeError();
  return Outcome{std::move(*Left), std::move(*Counts)};
}

llvm::Expected<Status> runFix(const Options &Given) {
  llvm::Expected<Workspace> W = openWorkspace(Given, Given.Operands);
  if (!W)
    return W.takeError();
  Editing Run(*W, Given);
  llvm::Expected<ScannedProject> Scanned = Run.scan();
  if (!Scanned)
    return Scanned.takeError();
  Fixer Rounds(*W, Given, *Scanned,
               [&](std::unique_ptr<Program> P, const EditedFiles &Edited) {
                 return selectFindings(*W, Given, std::move(P), Edited);
               });
  std::optional<Outcome> Result;
  llvm::Expected<bool> Written = Run.chooseAndWrite(
      Rounds, Editing::Unwritable::SkipsItsFixes,
      [&]() -> llvm::Expected<const Selection *> {
        if (llvm::Error Fault =
                choose(Given, Scanned->Covered, Rounds).moveInto(Result))
          return Fault;
        return &Result->Left;
      });
  if (!Written)
    return Written.takeError();
  auto &[Left, Counts] = *Result;

  Plan &Chosen = Rounds.Chosen;
  if (!Given.ExportFixes.empty())
    if (llvm::Error Fault =
            exportFixes(Chosen, W->Tree.Root, Given.ExportFixes))
      return Fault;
  Counts.Applied = Chosen.Fixed.size();
  Counts.FilesChanged = Chosen.Files.size();
  Counts.Dropped = Rounds.Dropped;
  if (Left.Whole->scope().ClosedWorld)
    Counts.InInstalledHeaders = llvm::count_if(
        Chosen.Fixed, [&Known = Left.Whole->files()](const Finding &F) {
          return Known.isInstalled(F.Loc.File);
        });
  if (llvm::Error Fault = Given.Diff
                              ? printDiff(Chosen, *Left.Texts, Given.OutputFile)
                              : printFindings(Given, Left, Counts))
    return Fault;
  printSummary(Given, Left, Counts);
  if (!*Written)
    return Status::Failed;
  return Run.isDryRun() && statusFor(*W, Chosen.Fixed) == Status::Findings
             ? Status::Findings
             : Scanned->Covered.concludeReport(statusFor(*W, Left.Findings));
}

} // namespace vtidy

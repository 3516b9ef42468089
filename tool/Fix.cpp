// vtidy fix

#include "change/CommandVerifier.h"
#include "report/Report.h"
#include "session/Session.h"
#include "llvm/Support/WithColor.h"
#include <csignal>
#include <unistd.h>

namespace vtidy {

static void onInterrupt(int Signal) {
  constexpr llvm::StringLiteral Message =
      "\nvtidy: interrupted; no file was written\n";
  std::ignore = ::write(STDERR_FILENO, Message.data(), Message.size());
  std::signal(Signal, SIG_DFL);
  std::raise(Signal);
}

/// Returns whether every file was written. Those that were not leave the plan.
static llvm::Expected<bool> write(Fixer &Rounds, const Sources &Texts) {
  Plan &Done = Rounds.Chosen;
  if (Done.Files.empty())
    return true;
  if (llvm::Error Fault = Rounds.checkInputs())
    return Fault;
  HeldInterrupts Interrupts;
  Journal Changes(Texts.root());
  if (llvm::Error Fault = Changes.open(/*Required=*/false))
    return Fault;
  // Every fix lies within one file, so the other files build without it.
  Journal::Failures Unwritten = Changes.write(Done);
  if (llvm::Error Fault = Changes.commit())
    return Fault;
  Interrupts.holdUntilExit();
  for (const auto &[Path, Reason] : Unwritten) {
    llvm::WithColor::error(llvm::errs(), "vtidy")
        << "did not write " << Texts.shown(Path) << ": " << Reason << "\n";
    Done.Files.erase(Path);
  }
  llvm::erase_if(Done.Fixed,
                 [&](auto &F) { return Unwritten.contains(F.Repair.Path); });
  if (!Unwritten.empty())
    for (const auto &[Path, File] : Done.Files)
      say() << "wrote " << Texts.shown(Path) << "\n";
  return Unwritten.empty();
}

namespace {

/// What there is to report once the fixes are chosen.
struct Outcome {
  Selection Left;
  Totals Counts;
};

} // namespace

static llvm::Expected<Outcome> choose(const Coverage &Covered, Fixer &Rounds) {
  llvm::Expected<Selection> Left = Rounds.run();
  llvm::Expected<Totals> Counts =
      Left ? totalsOf(*Left, Covered,
                      [&] { return Rounds.select(/*ClosedWorld=*/true); })
           : Left.takeError();
  if (!Counts)
    return Counts.takeError();
  // Texts are looked up by inode, and writing hands the inodes round.
  for (const auto &[Path, File] : Rounds.Chosen.Files)
    std::ignore = Left->Texts->text(Path);
  return Outcome{std::move(*Left), std::move(*Counts)};
}

/// Each failure drops a fix, and with no fix at all the command has passed.
static llvm::Expected<Outcome>
chooseAndKeep(const Coverage &Covered, Fixer &Rounds, CommandVerifier &Build) {
  while (true) {
    llvm::Expected<Outcome> Result = choose(Covered, Rounds);
    llvm::Expected<bool> Kept =
        Result ? Build.tryToKeep(Rounds, Result->Left.Whole->files())
               : Result.takeError();
    if (!Kept)
      return Kept.takeError();
    if (*Kept)
      return Result;
  }
}

llvm::Expected<Status> runFix(const Options &Given) {
  std::signal(SIGINT, onInterrupt);
  std::signal(SIGTERM, onInterrupt);
  llvm::Expected<Workspace> W = openWorkspace(Given, Given.Operands);
  if (!W)
    return W.takeError();
  bool DryRun = Given.Diff || !Given.ExportFixes.empty();
  if (!DryRun && !W->Tree.OtherCheckout.empty())
    return llvm::createStringError(
        "the project '" + W->Tree.Root + "' is not part of this checkout, '" +
        W->Tree.OtherCheckout +
        "'; to fix it, run vtidy there or give --project-root");
  bool Builds = !Given.VerifyWith.empty();
  CommandVerifier Build(Given.VerifyWith, W->Tree.Root);
  if (Builds)
    if (llvm::Error Fault = Build.checkOriginal())
      return Fault;
  llvm::Expected<ScannedProject> Scanned = scanProject(*W);
  if (!Scanned)
    return Scanned.takeError();
  const Coverage &Covered = Scanned->Covered;
  if (Covered.Failed)
    return llvm::createStringError("a unit did not parse; no file was written");
  Fixer Rounds(*W, Given, *Scanned);
  llvm::Expected<Outcome> Result =
      Builds ? chooseAndKeep(Covered, Rounds, Build) : choose(Covered, Rounds);
  if (!Result)
    return Result.takeError();
  auto &[Left, Counts] = *Result;

  Plan &Chosen = Rounds.Chosen;
  if (!Given.ExportFixes.empty())
    if (llvm::Error Fault =
            exportFixes(Chosen, W->Tree.Root, Given.ExportFixes))
      return Fault;
  llvm::Expected<bool> Written = DryRun || Builds ? !Build.metUnwritableFile()
                                                  : write(Rounds, *Left.Texts);
  if (!Written)
    return Written.takeError();
  Counts.Applied = Chosen.Fixed.size();
  Counts.FilesChanged = Chosen.Files.size();
  Counts.Dropped = Rounds.Dropped;
  if (Left.Whole->scope().ClosedWorld)
    Counts.InInstalledHeaders = llvm::count_if(
        Chosen.Fixed, [&Known = Left.Whole->files()](const Finding &F) {
          return Known.isInstalled(F.Loc.File);
        });
  if (Given.Diff)
    for (const auto &[Path, File] : Chosen.Files)
      File.Edits.printDiff(Path, File.Original, llvm::outs());
  else
    printFindings(Given, Left, Counts, llvm::outs());
  printSummary(Given, Left, Counts);
  if (!*Written)
    return Status::Failed;
  return Left.Findings.empty() && (!DryRun || Chosen.Fixed.empty())
             ? Status::Clean
             : Status::Findings;
}

} // namespace vtidy

// vtidy fix

#include "change/Fixer.h"
#include "report/Report.h"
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

/// Returns whether every file was written. Those that were not leave `Done`.
static llvm::Expected<bool> write(Session &S, Plan &Done,
                                  const Sources &Texts) {
  // Any changed file may hold the subclass that makes a fix wrong.
  if (const Input *Changed =
          Done.Files.empty() ? nullptr : S.Known.findChange(S.State))
    return changedMeanwhile(Changed->Path.empty() ? "." : Changed->Path);
  std::map<std::string, std::string> Unwritten = writeFiles(Done, S.Tree.Root);
  for (const auto &[Path, Reason] : Unwritten) {
    llvm::WithColor::error(llvm::errs(), "vtidy")
        << "did not write " << Texts.shown(Path) << ": " << Reason << "\n";
    Done.Files.erase(Path);
  }
  llvm::erase_if(Done.Fixed,
                 [&](auto &F) { return Unwritten.contains(F.Path); });
  if (!Unwritten.empty())
    for (const auto &[Path, File] : Done.Files)
      say() << "wrote " << Texts.shown(Path) << "\n";
  return Unwritten.empty();
}

llvm::Expected<Status> runFix(const Options &Given) {
  std::signal(SIGINT, onInterrupt);
  std::signal(SIGTERM, onInterrupt);
  auto Opened = Session::openAndScan(Given, Given.Operands);
  if (!Opened)
    return Opened.takeError();
  Session &S = **Opened;
  if (S.failed())
    return llvm::createStringError("a unit did not parse; no file was written");
  Fixer Rounds(S);
  llvm::Expected<Selection> Left = Rounds.run();
  llvm::Expected<Totals> Counts =
      Left ? totalsOf(S, *Left, Rounds.State, Rounds.Edited) : Left.takeError();
  if (!Counts)
    return Counts.takeError();

  Plan &Chosen = Rounds.Chosen;
  bool DryRun = Given.Diff || !Given.ExportFixes.empty();
  if (!Given.ExportFixes.empty())
    if (llvm::Error Fault = exportFixes(Chosen, S.Tree.Root, Given.ExportFixes))
      return Fault;
  llvm::Expected<bool> Written = DryRun ? true : write(S, Chosen, *Left->Texts);
  if (!Written)
    return Written.takeError();
  Counts->Applied = Chosen.Fixed.size();
  Counts->FilesChanged = Chosen.Files.size();
  Counts->Dropped = Rounds.Dropped;
  if (Given.Diff)
    for (const auto &[Path, File] : Chosen.Files)
      File.Edits.printDiff(Path, File.Original, llvm::outs());
  else
    printFindings(S, *Left, *Counts, llvm::outs());
  printSummary(S, *Left, *Counts);
  if (!*Written)
    return Status::Failed;
  return Left->Findings.empty() && (!DryRun || Chosen.Fixed.empty())
             ? Status::Clean
             : Status::Findings;
}

} // namespace vtidy

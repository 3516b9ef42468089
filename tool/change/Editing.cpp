#include "change/Editing.h"
#include "Messages.h"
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

Editing::Editing(const Workspace &W, const Options &Given)
    : W(W), Given(Given), Build(Given.VerifyWith, W.Tree.Root) {
  std::signal(SIGINT, onInterrupt);
  std::signal(SIGTERM, onInterrupt);
}

llvm::Expected<ScannedProject> Editing::scan() {
  if (!isDryRun() && !W.Tree.OtherCheckout.empty())
    return llvm::createStringError(
        "the project '" + W.Tree.Root + "' is not part of this checkout, '" +
        W.Tree.OtherCheckout +
        "'; to fix it, run vtidy there or give --project-root");
  if (!Given.VerifyWith.empty())
    if (llvm::Error Fault = Build.checkOriginal())
      return Fault;
  llvm::Expected<ScannedProject> Scanned = scanProject(W);
  if (Scanned && Scanned->Covered.Failed)
    return llvm::createStringError("a unit did not parse; no file was written");
  return Scanned;
}

static llvm::Expected<bool> writeChosen(Fixer &Rounds, const Sources &Texts,
                                        Editing::Unwritable Policy) {
  Plan &Done = Rounds.Chosen;
  if (Done.Files.empty())
    return true;
  if (llvm::Error Fault = Rounds.checkInputs())
    return Fault;
  bool AllOrNone = Policy == Editing::Unwritable::StopsAll;
  HeldInterrupts Interrupts;
  Journal Changes(Texts.root());
  if (llvm::Error Fault = Changes.open(/*Required=*/AllOrNone))
    return Fault;
  Journal::Failures Unwritten = Changes.write(Done);
  if (AllOrNone && !Unwritten.empty())
    return llvm::createStringError(
        "could not write '" + Texts.shown(Unwritten.begin()->first) +
        "': " + Unwritten.begin()->second + "; no file was changed");
  if (llvm::Error Fault = Changes.commit())
    return Fault;
  Interrupts.holdUntilExit();
  if (Unwritten.empty())
    Rounds.updateIndex();
  // A check's fix lies within one file, so the other files build without it.
  for (const auto &[Path, Reason] : Unwritten) {
    llvm::WithColor::error(llvm::errs(), "vtidy")
        << "did not write " << Texts.shown(Path) << ": " << Reason << "\n";
    Done.Files.erase(Path);
  }
  llvm::erase_if(Done.Fixed, [&](const Finding &F) {
    return Unwritten.contains(F.Repair.Paths.front());
  });
  if (!Unwritten.empty())
    for (const auto &[Path, File] : Done.Files)
      say() << "wrote " << Texts.shown(Path) << "\n";
  return Unwritten.empty();
}

llvm::Expected<bool> Editing::chooseAndWrite(
    Fixer &Rounds, Unwritable Policy,
    llvm::function_ref<llvm::Expected<const Selection *>()> Choose) {
  // Each failure drops a fix, and with no fix at all the command has passed.
  while (true) {
    llvm::Expected<const Selection *> Left = Choose();
    if (!Left)
      return Left.takeError();
    // Texts are looked up by inode, and writing hands the inodes round.
    for (const auto &[Path, File] : Rounds.Chosen.Files)
      std::ignore = (*Left)->Texts->text(Path);
    if (Given.VerifyWith.empty())
      return isDryRun() ? true : writeChosen(Rounds, *(*Left)->Texts, Policy);
    llvm::Expected<bool> Kept =
        Build.tryToKeep(Rounds, (*Left)->Whole->files());
    if (!Kept)
      return Kept;
    if (*Kept)
      return !Build.metUnwritableFile();
  }
}

} // namespace vtidy

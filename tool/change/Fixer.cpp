#include "change/Fixer.h"
#include "Messages.h"
#include "change/Layout.h"
#include "session/Merge.h"
#include "session/SaveIndex.h"

namespace vtidy {

static llvm::Error changedMeanwhile(llvm::StringRef Path) {
  return llvm::createStringError(
      "'" + Path + "' changed while vtidy ran; no file was written");
}

llvm::Error Fixer::checkInputs() {
  // Any changed file may hold the subclass that makes a fix wrong.
  const Input *Changed = Scan.Known.findChange(Original.State);
  return Changed ? changedMeanwhile(Changed->Path.empty() ? "." : Changed->Path)
                 : llvm::Error::success();
}

void Fixer::updateIndex() const {
  if (!Edited.empty() && Chosen.texts() == Edited.Texts)
    tryToSaveIndex(W, Original, State);
}

llvm::Expected<Selection> Fixer::select(bool ClosedWorld) const {
  auto P = mergeFacts(W, Original, State, ClosedWorld);
  return P ? Propose(std::move(*P), Edited) : P.takeError();
}

void Fixer::drop(const Finding &F, llvm::StringRef Reason,
                 llvm::StringRef Detail) {
  if (!Refused.insert(keyOf(F)).second)
    return;
  ++Dropped[Reason.str()];
  std::string Why = (Reason + (Detail.empty() ? "" : ": ") + Detail).str();
  if (OnDrop)
    return OnDrop(F, Why);
  say() << Originals.shown(F.Path) << ":" << F.Loc.Line
        << ": dropped the fix for '" << F.Subject << "': " << Why << "\n";
}

/// Returns false if the edits touch text that an earlier round wrote.
static bool rebase(const Plan &Earlier, Finding &F) {
  for (const std::string &Path : F.Repair.Paths) {
    auto File = Earlier.Files.find(Path);
    if (File == Earlier.Files.end())
      continue;
    for (Edit &Each : F.Repair.Edits) {
      std::optional<Edit> Rebased =
          Each.File == idOf(Path) ? File->second.Edits.rebase(Each) : Each;
      if (!Rebased)
        return false;
      Each = *Rebased;
    }
  }
  return true;
}

static llvm::DenseSet<Id> settledBy(llvm::ArrayRef<Finding> Fixes) {
  llvm::DenseSet<Id> Settled;
  for (const Finding &F : Fixes)
    Settled.insert(F.Repair.Settles.begin(), F.Repair.Settles.end());
  return Settled;
}

static bool isMoot(const Finding &F, const llvm::DenseSet<Id> &Settled) {
  return llvm::any_of(F.Repair.SettledBy,
                      [&](Id Each) { return Settled.contains(Each); });
}

llvm::Expected<std::vector<Finding>> Fixer::choose(Selection &R) {
  std::vector<Finding> Candidates;
  for (Finding F : R.Findings) {
    if (!F.Repair.exists() || (!F.Repair.isSafe() && !Given.UnsafeFixes))
      continue;
    // Offsets mean nothing in another text than the one that was parsed.
    for (const std::string &Path : F.Repair.Paths)
      if (llvm::ErrorOr<llvm::StringRef> Text = R.Texts->text(Path);
          !Text || !Originals.text(Path) ||
          idOf(*Text) != R.Whole->files().content(idOf(Path)))
        return changedMeanwhile(Path);
    if (!rebase(Chosen, F))
      drop(F, "it conflicts with another fix", "");
    else if (!Refused.contains(keyOf(F)))
      Candidates.push_back(std::move(F));
  }

  // A fix that conflicts waits for the next round, where it may well be moot.
  Plan Trial = Chosen;
  llvm::DenseSet<Id> Settled = settledBy(Candidates);
  llvm::erase_if(Candidates, [&](const Finding &F) {
    return isMoot(F, Settled) || !Trial.add(F, Originals);
  });
  return Candidates;
}

Plan Fixer::with(llvm::ArrayRef<Finding> Fixes) {
  Plan Result = Chosen;
  for (const Finding &F : Fixes)
    Result.add(F, Originals);
  return Result;
}

/// Adds those of the fixes that pass verification to the plan.
llvm::Error Fixer::settle(std::vector<Finding> Fixes) {
  Plan Trial = with(Fixes);
  Snapshot Next = State;
  auto Objections = Check.verify(Trial, filesEditedBy(Fixes), Next);
  if (!Objections)
    return Objections.takeError();
  if (Objections->empty()) {
    Chosen = std::move(Trial);
    RoundEnds.push_back(Chosen.Fixed.size());
    Edited.Texts = Chosen.texts();
    State = std::move(Next);
    return Scan.lex(State.Units, Original.Around, Edited).moveInto(State.Lexed);
  }

  // Many units may object to the same thing. The next round tries the rest.
  size_t Before = Refused.size();
  std::set<std::string> Reported;
  for (const auto &[Unit, Reason] : *Objections) {
    if (!Reported.insert(Reason).second)
      continue;
    llvm::Expected<Verifier::Blame> Guilty =
        Check.blame(Unit, Chosen, Fixes, Originals);
    if (!Guilty)
      return Guilty.takeError();
    for (const auto &[Position, Diagnostic] : llvm::reverse(*Guilty)) {
      drop(Fixes[Position], "it fails verification", Diagnostic);
      Fixes.erase(Fixes.begin() + ptrdiff_t(Position));
    }
  }
  if (Refused.size() > Before)
    return llvm::Error::success();
  return llvm::createStringError("verification fails, though for no one fix (" +
                                 *Reported.begin() + "); no file was written");
}

/// Without new facts, what is left is whatever was not fixed.
static void removeFixed(llvm::ArrayRef<Finding> Fixes, Selection &R) {
  std::set<std::pair<Location, std::string>> Places;
  for (const Finding &F : Fixes)
    Places.emplace(F.Loc, F.Check);
  llvm::DenseSet<Id> Settled = settledBy(Fixes);
  llvm::erase_if(R.Findings, [&](const Finding &F) {
    return Places.contains({F.Loc, F.Check}) || isMoot(F, Settled);
  });
}

/// Lays out the chosen fixes. That can move the findings that are left in the
/// same files, so those files are parsed once more.
llvm::Expected<Selection> Fixer::finish(Selection Left) {
  Plan Tidy = layOut(Chosen, W.Tree.Root);
  EditedTexts Texts = Tidy.texts();
  llvm::DenseSet<Id> Moved;
  for (const auto &[Path, Text] : Texts)
    if (Text != Edited.Texts[Path])
      Moved.insert(idOf(Path));
  auto HasMoved = [&](const auto &Each) {
    return Moved.contains(Each.Loc.File);
  };
  if (llvm::none_of(Left.Findings, [&](const Finding &F) {
        return HasMoved(F) || llvm::any_of(F.Notes, HasMoved) ||
               llvm::any_of(F.Repair.Obstacles, [&](const Obstacle &Each) {
                 return Moved.contains(idOf(Each.Path));
               });
      })) {
    Chosen = std::move(Tidy);
    return Left;
  }

  Snapshot Next = State;
  auto Objections = Check.verify(Tidy, Moved, Next);
  if (!Objections)
    return Objections.takeError();
  if (!Objections->empty())
    return Left;
  Chosen = std::move(Tidy);
  Edited.Texts = std::move(Texts);
  State = std::move(Next);
  if (llvm::Error Fault =
          Scan.lex(State.Units, Original.Around, Edited).moveInto(State.Lexed))
    return Fault;
  return select();
}

llvm::Expected<Selection> Fixer::run() {
  Chosen = {};
  State = Original.State;
  Edited = {};
  RoundEnds.clear();
  // Each round adds an edit or refuses one, so the rounds end.
  while (true) {
    llvm::Expected<Selection> R = select();
    llvm::Expected<std::vector<Finding>> Fixes = R ? choose(*R) : R.takeError();
    if (!Fixes)
      return Fixes.takeError();
    if (with(*Fixes).texts() == Edited.Texts)
      return finish(std::move(*R));
    if (Given.NoVerify) {
      Chosen = layOut(with(*Fixes), W.Tree.Root);
      removeFixed(*Fixes, *R);
      return R;
    }
    if (llvm::Error Fault = settle(std::move(*Fixes)))
      return Fault;
  }
}

} // namespace vtidy

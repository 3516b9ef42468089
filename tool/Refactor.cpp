// vtidy refactor

#include "change/Editing.h"
#include "facts/Paths.h"
#include "refactor/Refactoring.h"
#include "rules/Context.h"
#include "session/Session.h"
#include "llvm/Support/Format.h"

namespace vtidy {

using llvm::StringRef;

static constexpr const Refactoring *Refactorings[] = {
    &refactoring::AddOverride, &refactoring::MakeVirtual,
    &refactoring::RemoveDead, &refactoring::DropVtable};

static std::string usageOf(const Refactoring &Each) {
  static constexpr StringRef Operands[] = {"[PATH...]", "CLASS::METHOD",
                                           "[CLASS...]"};
  return (Each.Name + " " + Operands[size_t(Each.Operands)]).str();
}

static llvm::Expected<const Refactoring *> findRefactoring(StringRef Name) {
  std::vector<StringRef> Names;
  for (const Refactoring *Each : Refactorings) {
    if (Each->Name == Name)
      return Each;
    Names.push_back(Each->Name);
  }
  return llvm::createStringError("no refactoring is named '" + Name + "'" +
                                 suggest(Name, Names) +
                                 "\n`vtidy refactor` lists them");
}

/// Fills in the paths of the steps, and declines those that leave the project.
static void place(const Refactoring &Chosen, const ProjectState &Now,
                  std::vector<Finding> &Steps) {
  for (Finding &Step : Steps) {
    Step.Check = Chosen.Name;
    Step.Path = Now.P.files().path(Step.Loc.File);
    Fix &Whole = Step.Repair;
    llvm::sort(Whole.Edits);
    Whole.Edits.erase(llvm::unique(Whole.Edits), Whole.Edits.end());
    for (const Edit &Each : Whole.Edits) {
      StringRef Path = Now.P.files().path(Each.File);
      if (Whole.Paths.empty() || Whole.Paths.back() != Path)
        Whole.Paths.push_back(Path.str());
      if (Whole.isSafe() && !Now.mayEdit(Each.File))
        Whole.Caveat = ("'" + Path + "' is not the project's to edit").str();
    }
  }
  llvm::sort(Steps, [](const Finding &A, const Finding &B) {
    return std::tie(A.Path, A.Loc, A.Subject) <
           std::tie(B.Path, B.Loc, B.Subject);
  });
}

namespace {

/// Remembers the steps across rounds, to tell of those that are left.
class Declines {
public:
  /// `Steps` are those of the text on disk.
  void noteOriginal(llvm::ArrayRef<Finding> Steps) {
    Original.clear();
    for (const Finding &Step : Steps)
      Original[keyOf(Step)].push_back(Step);
  }
  void noteDropped(const Finding &Step, const std::string &Why) {
    Dropped[keyOf(Step)] = Why;
  }
  /// Returns how many count as declined.
  size_t print(const ProjectState &After, llvm::ArrayRef<Finding> Left,
               bool Written, llvm::raw_ostream &Out);

private:
  using Key = std::pair<std::string, std::string>;
  static Key keyOf(const Finding &Step) { return {Step.Path, Step.Subject}; }

  std::map<Key, std::deque<Finding>> Original;
  std::map<Key, std::string> Dropped;
};

} // namespace

size_t Declines::print(const ProjectState &After, llvm::ArrayRef<Finding> Left,
                       bool Written, llvm::raw_ostream &Out) {
  size_t Declined = 0;
  for (Finding Step : Left) {
    // Unless the edits were written, the old lines are those to look at.
    std::deque<Finding> &Old = Original[keyOf(Step)];
    while (!Old.empty() && Old.front().Repair.isSafe() && !Step.Repair.isSafe())
      Old.pop_front();
    if (!Written && !Old.empty()) {
      Step = std::move(Old.front());
      Old.pop_front();
    }
    Declined += Step.Level != Severity::Remark;
    if (Step.Level != Severity::Remark || Step.Repair.isSafe())
      Out << After.shown(Step.Loc) << ": declined '" << Step.Subject << "': "
          << (Step.Repair.isSafe() ? Dropped[keyOf(Step)] : Step.Repair.Caveat)
          << "\n";
  }
  return Declined;
}

static llvm::Expected<Status> refactor(const Refactoring &Chosen,
                                       const Options &Given, const Workspace &W,
                                       llvm::ArrayRef<std::string> Names) {
  Editing Run(W, Given);
  llvm::Expected<ScannedProject> Scanned = Run.scan();
  auto Original =
      Scanned ? mergeFacts(W, *Scanned, Scanned->State) : Scanned.takeError();
  if (!Original)
    return Original.takeError();
  if (llvm::Error Fault = (*Original)->checkLimits())
    return Fault;
  Sources OldTexts(W.Tree.Root);
  ProjectState Before{**Original, OldTexts, W, Names};

  Declines Told;
  Fixer Rounds(W, Given, *Scanned,
               [&](std::unique_ptr<Program> P,
                   const EditedFiles &Edited) -> llvm::Expected<Selection> {
                 Selection R{std::move(P),
                             std::make_unique<Sources>(W.Tree.Root, Edited)};
                 ProjectState Now{*R.Whole, *R.Texts, W, Names};
                 if (llvm::Error Fault =
                         Chosen.Propose(Now).moveInto(R.Findings))
                   return Fault;
                 place(Chosen, Now, R.Findings);
                 if (Edited.empty())
                   Told.noteOriginal(R.Findings);
                 if (llvm::Error Fault = W.checkConfiguration())
                   return Fault;
                 return R;
               });
  Rounds.OnDrop = std::bind_front(&Declines::noteDropped, &Told);
  Selection Left;
  auto After = [&] { return ProjectState{*Left.Whole, *Left.Texts, W, Names}; };
  llvm::Expected<bool> Written = Run.chooseAndWrite(
      Rounds, Editing::Unwritable::StopsAll,
      [&]() -> llvm::Expected<const Selection *> {
        while (true) {
          if (llvm::Error Fault = Rounds.run().moveInto(Left))
            return Fault;
          MaybeGap Wrong = Chosen.Review && !Rounds.Chosen.Fixed.empty()
                               ? Chosen.Review(Before, After())
                               : std::nullopt;
          if (!Wrong)
            return &Left;
          Rounds.drop(Rounds.Chosen.Fixed.front(), Wrong->explain(), "");
        }
      });
  if (!Written)
    return Written.takeError();

  const Plan &Done = Rounds.Chosen;
  if (Given.Diff)
    if (llvm::Error Fault = printDiff(Done, OldTexts, ""))
      return Fault;
  llvm::outs().flush();
  llvm::raw_ostream &Out = Given.Diff ? llvm::errs() : llvm::outs();
  std::string Gained =
      Done.Fixed.empty() ? "" : Chosen.Report(Before, After(), Done, Out);
  size_t Declined = Told.print(After(), Left.Findings, !Given.Diff, Out);
  if (Done.Fixed.empty())
    say() << (Declined ? "nothing changed" : "nothing to do");
  else
    say() << Gained << (Given.Diff ? "; it would change " : "; changed ")
          << count(Done.Files.size(), "file");
  llvm::errs() << (Declined ? "; declined " + std::to_string(Declined) : "")
               << "\n";
  if (!*Written)
    return Status::Failed;
  return Declined ? Status::Findings : Status::Clean;
}

llvm::Expected<Status> runRefactor(const Options &Given) {
  if (Given.Operands.empty()) {
    for (const Refactoring *Each : Refactorings)
      llvm::outs() << llvm::left_justify(usageOf(*Each), 28) << Each->Summary
                   << "\n";
    return Status::Clean;
  }
  llvm::Expected<const Refactoring *> Chosen =
      findRefactoring(Given.Operands[0]);
  if (!Chosen)
    return Chosen.takeError();
  std::vector<std::string> Paths, Names;
  for (const std::string &Each : llvm::drop_begin(Given.Operands))
    ((*Chosen)->Operands == Refactoring::Takes::Paths ||
             (Given.Project.Flags && isSourceFile(Each))
         ? Paths
         : Names)
        .push_back(Each);
  if ((*Chosen)->Operands == Refactoring::Takes::OneMethod && Names.size() != 1)
    return llvm::createStringError("name one method: vtidy refactor " +
                                   usageOf(**Chosen));
  llvm::Expected<Workspace> W =
      openWorkspace(Given, Paths, Detail::Refactoring);
  return W ? refactor(**Chosen, Given, *W, Names) : W.takeError();
}

} // namespace vtidy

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

/// Returns how many there are. The Fixer has told of those that it dropped.
static size_t printDeclined(const ProjectState &After,
                            llvm::ArrayRef<Finding> Steps,
                            llvm::raw_ostream &Out) {
  size_t Declined = 0;
  for (const Finding &Step : Steps) {
    if (Step.Level == Severity::Remark)
      continue;
    ++Declined;
    if (!Step.Repair.isSafe())
      Out << After.shown(Step.Loc) << ": declined '" << Step.Subject
          << "': " << Step.Repair.Caveat << "\n";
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
  const EditedTexts NoEdits;
  Sources OldTexts(W.Tree.Root, NoEdits);
  ProjectState Before{**Original, OldTexts, W, Names};

  Fixer Rounds(W, Given, *Scanned,
               [&](std::unique_ptr<Program> P,
                   const EditedTexts &Edited) -> llvm::Expected<Selection> {
                 Selection R{std::move(P),
                             std::make_unique<Sources>(W.Tree.Root, Edited)};
                 ProjectState Now{*R.Whole, *R.Texts, W, Names};
                 if (llvm::Error Fault =
                         Chosen.Propose(Now).moveInto(R.Findings))
                   return Fault;
                 place(Chosen, Now, R.Findings);
                 if (llvm::Error Fault = W.Configuration->check())
                   return Fault;
                 return R;
               });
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
    for (const auto &[Path, File] : Done.Files)
      File.Edits.printDiff(Path, File.Original, llvm::outs());
  llvm::outs().flush();
  llvm::raw_ostream &Out = Given.Diff ? llvm::errs() : llvm::outs();
  std::string Gained =
      Done.Fixed.empty() ? "" : Chosen.Report(Before, After(), Done, Out);
  size_t Declined = printDeclined(After(), Left.Findings, Out);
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

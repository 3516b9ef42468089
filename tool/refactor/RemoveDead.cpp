// vtidy refactor remove-dead; see docs/refactoring.md.

#include "refactor/DeadCode.h"
#include "rules/Context.h"

namespace vtidy {

static llvm::Expected<std::vector<Finding>>
proposeRemovals(const ProjectState &Now) {
  Settings OnlyDead;
  OnlyDead.Checks.insert(check::DeadVirtual.Name);
  llvm::Expected<RuleResults> Found =
      runRules(Now.P, [&](llvm::StringRef Path) {
        return Now.isWanted(idOf(Path)) ? &OnlyDead : nullptr;
      });
  if (!Found)
    return Found.takeError();
  std::set<std::pair<Location, Id>> Reported;
  for (const Finding &F : Found->Findings)
    if (!Now.Texts.isSuppressed(F))
      Reported.emplace(F.Loc, F.Distinction);
  std::vector<MethodRef> Dead;
  for (const SourceClass &Each : Now.P.hierarchy().sourceClasses())
    for (const Class *Record : Each.Records)
      for (const Method &M : Record->Methods)
        if (Reported.erase({M.Loc, idOf(M.Name)}))
          Dead.push_back({Record, &M});
  return planRemovals(Now, Dead);
}

static std::string reportRemovals(const ProjectState &, const ProjectState &,
                                  const Plan &Done, llvm::raw_ostream &Out) {
  size_t Methods = 0, Lines = 0;
  for (const Finding &Step : Done.Fixed)
    for (const Note &Each : Step.Notes) {
      Out << "removed '" << Each.Text << "'\n";
      ++Methods;
    }
  for (const auto &[Path, File] : Done.Files)
    for (const Edit &Each : File.Edits.edits())
      Lines +=
          File.Original.slice(Each.Bytes.Begin, Each.Bytes.End).count('\n');
  return count(Methods, "method") + " and " + count(Lines, "line") + " removed";
}

const Refactoring refactoring::RemoveDead{
    .Name = "remove-dead",
    .Operands = Refactoring::Takes::Paths,
    .Summary = "Delete the virtual methods that are never called",
    .Propose = proposeRemovals,
    .Report = reportRemovals};

} // namespace vtidy

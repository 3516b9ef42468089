// vtidy refactor add-override; see docs/refactoring.md.

#include "edit/AddOverride.h"
#include "refactor/Refactoring.h"
#include "rules/Context.h"

namespace vtidy {

static void markClass(Program &P, Safety &Judge, const SourceClass &Owner,
                      std::vector<Finding> &Steps) {
  const Class &Written = Owner.written();
  Fix Whole;
  llvm::SmallDenseSet<Id> Marked;
  for (const MethodSignature *M : P.declarations().methodsOf(Owner.Self)) {
    if (!overrides(P.hierarchy(), *M))
      continue;
    Fix Mark = Judge.assess(AddOverride{M});
    if (Mark.isSafe()) {
      Whole.append(Mark);
      Marked.insert(M->Self);
    } else if (!isMarked(P.hierarchy(), *M)) {
      Steps.push_back(stepAt(M->Loc, Written.Name + "::" + M->Name, Mark));
    }
  }
  if (!Whole.exists())
    return;
  if (llvm::any_of(Whole.Edits, [](const Edit &E) { return !E.Text.empty(); }))
    withhold(Whole, Condition::Warnings, findLeftUnmarked(P, Owner, Marked));
  Steps.push_back(stepAt(Written.Loc, Written.Name, Whole));
}

static llvm::Expected<std::vector<Finding>>
proposeOverrides(const ProjectState &Now) {
  Safety Judge = safetyFor(Now.P);
  std::vector<Finding> Steps;
  for (const SourceClass &Each : Now.P.hierarchy().sourceClasses())
    if (Now.isWanted(Each.written().Loc.File))
      markClass(Now.P, Judge, Each, Steps);
  return Steps;
}

static std::string reportOverrides(const ProjectState &, const ProjectState &,
                                   const Plan &Done, llvm::raw_ostream &) {
  size_t Added = 0, Dropped = 0;
  for (const Finding &Step : Done.Fixed)
    for (const Edit &Each : Step.Repair.Edits)
      ++(Each.Text.empty() ? Dropped : Added);
  return llvm::formatv("'override' added to {0}, 'virtual' dropped from {1}",
                       count(Added, "method"), Dropped);
}

const Refactoring refactoring::AddOverride{
    .Name = "add-override",
    .Operands = Refactoring::Takes::Paths,
    .Summary = "Put `override` on every overrider",
    .Propose = proposeOverrides,
    .Report = reportOverrides};

} // namespace vtidy

// vtidy refactor drop-vtable; see docs/refactoring.md.

#include "refactor/Refactoring.h"
#include "rules/Context.h"

namespace vtidy {

/// The classes that are linked to this one by a vtable.
static ClassSet findWholeHierarchy(const SourceClass &Start) {
  ClassSet Found;
  Found.insert(&Start);
  for (size_t I = 0; I < Found.size(); ++I) {
    for (const SourceClass *Base : Found[I]->Bases)
      if (Base->any(&Class::Polymorphic))
        Found.insert(Base);
    Found.insert(Found[I]->Subclasses.begin(), Found[I]->Subclasses.end());
  }
  return Found;
}

static llvm::Expected<std::vector<const SourceClass *>>
findStarts(const ProjectState &Now) {
  std::vector<const SourceClass *> Starts;
  for (const std::string &Name : Now.Names) {
    std::vector<const SourceClass *> Found = findClassesNamed(Now.P, Name);
    if (Found.empty())
      return unknownClass(Now.P, Name);
    std::vector<std::string> Candidates;
    for (const SourceClass *Each : Found)
      Candidates.push_back("::" + Each->written().Name + "  (" +
                           Now.shown(Each->written().Loc) + ")");
    if (Found.size() > 1)
      return ambiguous(Name, Candidates);
    Starts.push_back(Found.front());
  }
  if (Now.Names.empty())
    for (const SourceClass &Each : Now.P.hierarchy().sourceClasses())
      if (Now.mayEdit(Each.written().Loc.File))
        Starts.push_back(&Each);
  return Starts;
}

static llvm::Expected<std::vector<Finding>>
proposeNoVtable(const ProjectState &Now) {
  auto Starts = findStarts(Now);
  if (!Starts)
    return Starts.takeError();
  Safety Judge = safetyFor(Now.P);
  std::vector<Finding> Steps;
  llvm::DenseSet<const SourceClass *> Seen;
  for (const SourceClass *Start : *Starts) {
    if (!Start->any(&Class::Polymorphic) || Seen.contains(Start))
      continue;
    Finding Step = stepAt(Start->written().Loc, Start->written().Name, {});
    ClassSet Whole = findWholeHierarchy(*Start);
    Seen.insert(Whole.begin(), Whole.end());
    // That some class needs dispatch says more than any other obstacle.
    for (const SourceClass *Each : Whole)
      if (MaybeGap Needed = Step.Repair.Caveat.empty()
                                ? showNoDispatch(Now.P, *Each)
                                : std::nullopt)
        Step.Repair.Caveat = Needed->explain();
    for (const SourceClass *Each : Whole)
      if (Step.Repair.Caveat.empty())
        Step.Repair.append(Judge.assess(DropVtable{Each}));
    if (Now.Names.empty())
      Step.Level = Severity::Remark;
    Steps.push_back(std::move(Step));
  }
  return Steps;
}

static std::string reportNoVtable(const ProjectState &Before,
                                  const ProjectState &After, const Plan &,
                                  llvm::raw_ostream &Out) {
  // The id of a local class holds its offset, so classes are matched by name.
  auto Describe = [](const Class &Record) {
    return std::pair(Record.Loc.File, Record.Name);
  };
  std::map<std::pair<Id, std::string>, const Class *> Plain;
  for (const SourceClass &Each : After.P.hierarchy().sourceClasses())
    for (const Class *Record : Each.Records)
      if (!Record->Polymorphic)
        Plain.emplace(Describe(*Record), Record);
  size_t Classes = 0;
  for (const SourceClass &Each : Before.P.hierarchy().sourceClasses())
    for (const Class *Old : Each.Records) {
      auto New = Plain.find(Describe(*Old));
      if (!Old->Polymorphic || New == Plain.end())
        continue;
      auto Was = Before.P.layoutsOf(Old->Self);
      auto Is = After.P.layoutsOf(New->second->Self);
      if (!Was.empty() && !Is.empty())
        Out << llvm::formatv("{0}: '{1}' shrinks from {2} to {3}\n",
                             After.shown(New->second->Loc), Old->Name,
                             Was.front()->Size,
                             count(Is.front()->Size, "byte"));
      Classes += Old->Self == Each.Self;
      Plain.erase(New);
    }
  return count(Classes, "vtable") + " dropped";
}

const Refactoring refactoring::DropVtable{
    .Name = "drop-vtable",
    .Operands = Refactoring::Takes::Classes,
    .Summary = "Remove `virtual` from hierarchies that need no dispatch",
    .Propose = proposeNoVtable,
    .Report = reportNoVtable};

} // namespace vtidy

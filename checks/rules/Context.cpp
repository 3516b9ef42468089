#include "rules/Context.h"

namespace vtidy {

const Settings *Context::at(const Location &Loc) const {
  const Settings *Here = Wanted.lookup(Loc.File);
  return Here && Here->Checks.contains(Running.Name) ? Here : nullptr;
}

bool Context::reportsIn(const Function &F) const {
  // A default member initializer may lie in another file than its constructor.
  return at(F.Loc) || (F.isConstructor() &&
                       llvm::any_of(F.Body, [&](const ir::Instruction &I) {
                         return ir::locationOf(I) && at(*ir::locationOf(I));
                       }));
}

void Context::report(Finding F) {
  if (!at(F.Loc))
    return;
  F.Check = Running.Name;
  F.Path = P.files().path(F.Loc.File);
  for (Note &Each : F.Notes)
    Each.Path = P.files().path(Each.Loc.File);
  if (F.Repair.exists()) {
    // Only a fix that gets a review may lie in another file than its finding.
    Id File = F.Repair.isSafe() ? F.Loc.File : F.Repair.Edits.front().File;
    F.Repair.Paths = {P.files().path(File).str()};
    if (!at({File}) || llvm::any_of(F.Repair.Edits, [&](const Edit &E) {
          return E.File != File;
        }))
      F.Repair = {.Caveat = "the text to change is in another file"};
  }
  Result.Findings.push_back(std::move(F));
}

bool Context::leaveOut(const OpenReason &Why) {
  if (Why)
    ++Result.LeftOut[Why.label()];
  return bool(Why);
}

std::string count(size_t Number, llvm::StringRef Noun) {
  return llvm::formatv("{0} {1}{2}", Number, Noun, Number == 1 ? "" : "s");
}

void addChain(CallChain Chain, llvm::StringRef Callee, Finding &F) {
  // Both ends of a long chain say more than its middle.
  constexpr size_t AtEachEnd = 16;
  for (size_t I = 1; I < Chain.size(); ++I) {
    const ObjectCall &Link = *Chain[I];
    size_t Left = Chain.size() - 1 - I;
    std::string Text =
        llvm::formatv("'{0}' calls '{1}'", Link.In->Name,
                      Left == 0 ? Callee : Chain[I + 1]->In->Name);
    if (I == AtEachEnd && Left > AtEachEnd) {
      Text += ", and " + count(Left - AtEachEnd, "more call") + " follow";
      I += Left - AtEachEnd;
    }
    F.Notes.push_back({Link.Loc, std::move(Text)});
  }
  F.ChainLength = F.Notes.size();
}

void sortByName(const ObjectTypes &Types,
                std::vector<FlowItem::Object> &Objects) {
  std::ranges::sort(Objects, {}, [&](const FlowItem::Object &Each) {
    return std::pair(Types.nameOf(Each.Class), Each);
  });
}

void addOrigin(Program &P, const Function &In, ir::Value V,
               const FlowItem::Object &Object, Finding &F) {
  if (std::optional<Location> Made = P.classFlow().originOf(In, V, Object))
    F.Notes.push_back(
        {*Made, "the '" + P.types().nameOf(Object.Class) + "' is made here"});
}

std::vector<Location> findProjectPlaces(Program &P, const Function &In,
                                        const Location &Loc) {
  if (P.files().isProject(Loc.File) || !In.Instantiation)
    return {Loc};
  std::vector<Location> Places;
  llvm::SmallSetVector<Id, 4> Callees;
  Callees.insert(In.Self);
  for (size_t I = 0; I < Callees.size(); ++I)
    for (auto [Caller, Call] : P.bodies().callsOf(Callees[I]))
      if (Call && P.files().isProject(Call->Loc.File))
        Places.push_back(Call->Loc);
      else if (Call && Caller->Instantiation)
        Callees.insert(Caller->Self);
  return Places;
}

void addExamples(llvm::ArrayRef<const Use *> Uses, const llvm::Twine &Text,
                 Finding &F) {
  for (const Use *Each : Uses.take_front(MostExamples))
    F.Notes.push_back({Each->Loc, Text.str()});
}

} // namespace vtidy

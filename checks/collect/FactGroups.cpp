#include "collect/FactGroups.h"

using namespace clang;

namespace vtidy {

Facts &FactGroups::group(Id Key, Id InFile) {
  Facts &Group = Groups[Key];
  Group.InFile = InFile;
  return Group;
}

/// What only some of a file's users collect stands alone, so that the file's
/// own facts are the same for all of them.
Id FactGroups::groupOf(const Decl *Owner) {
  bool OnDemand =
      isInstantiated(Owner) || isPrecompiled(Owner) || Files.isForeign(Owner) ||
      (isa<FunctionDecl>(Owner) && cast<FunctionDecl>(Owner)->isDefaulted());
  return OnDemand ? Ids.of(Owner) : Files.fileOf(Owner->getLocation());
}

Facts &FactGroups::factsOf(const Decl *Owner) {
  Facts &Group = group(groupOf(Owner), Files.fileOf(Owner->getLocation()));
  if (isInstantiated(Owner))
    Group.Instantiation = Ids.of(Owner);
  return Group;
}

Facts &FactGroups::factsApart(const Decl *Owner) {
  return group(Ids.of(Owner), Files.fileOf(Owner->getLocation()));
}

Facts &FactGroups::factsAt(Detail Level, const Decl *Owner) {
  Facts &Group = group(combine(groupOf(Owner), Id(Level)),
                       Files.fileOf(Owner->getLocation()));
  Group.Level = Level;
  return Group;
}

std::vector<Facts> FactGroups::finish(const SkippedRanges &Skipped) {
  for (const MacroToken &Each : Files.macroTokens())
    group(combine(Each.Loc.File, idOf("macros")), Each.Loc.File)
        .MacroTokens.push_back(Each);
  // Apart from the file's other facts, which vary less from unit to unit.
  for (auto &[Self, Record] : Files.describe(Skipped))
    group(combine(Self, Self), Self).Files.push_back(std::move(Record));
  std::vector<Facts> Result;
  Result.reserve(Groups.size());
  for (auto &[Key, Group] : Groups) {
    llvm::sort(Group.Values);
    Group.Values.erase(llvm::unique(Group.Values), Group.Values.end());
    llvm::sort(Group.Names, [](auto &A, auto &B) { return A.Self < B.Self; });
    Group.Names.erase(
        llvm::unique(Group.Names,
                     [](auto &A, auto &B) { return A.Self == B.Self; }),
        Group.Names.end());
    Result.push_back(std::move(Group));
  }
  return Result;
}

} // namespace vtidy

#include "program/Bodies.h"

namespace vtidy {

Bodies::Bodies(llvm::ArrayRef<const Facts *> FactSets) {
  size_t Count = 0;
  for (const Facts *Set : FactSets)
    Count += Set->Functions.size();
  BySelf.reserve(Count);
  for (const Facts *Set : FactSets) {
    for (const Function &Each : Set->Functions)
      addVariant(BySelf[Each.Self], Each);
    for (const EntityName &Each : Set->Names)
      Names[Each.Self] = Each.Name;
  }
  for (const auto &[Self, Variants] : BySelf)
    llvm::append_range(All, Variants);
  // No answer may depend on the order of the facts.
  llvm::sort(All, [](const Function *A, const Function *B) {
    return std::tuple(A->Loc, A->Self, A->Body.size()) <
           std::tuple(B->Loc, B->Self, B->Body.size());
  });
  for (const Function *Each : All)
    if (Each->What != Function::Kind::Plain)
      Structors[Each->Class].push_back(Each);
}

llvm::SmallVector<const Function *, 1> Bodies::calledBy(const Function &Caller,
                                                        Id Callee) const {
  llvm::SmallVector<const Function *, 1> Near(of(Callee));
  auto IsElsewhere = [&](const Function *Body) {
    return Body->Loc.File != Caller.Loc.File;
  };
  if (!llvm::all_of(Near, IsElsewhere))
    llvm::erase_if(Near, IsElsewhere);
  return Near;
}

const Bodies::References &Bodies::references() const {
  if (Found)
    return *Found;
  References &Result = Found.emplace();
  for (const Function *In : All) {
    for (auto [Index, I] : llvm::enumerate(In->Body)) {
      auto Creates = [&, Object = ir::valueAt(Index)](Id Class) {
        Result.Creations[Class].push_back({In, Object});
      };
      std::visit(
          Overloaded{[&](const ir::Call &Each) {
                       Result.Calls[Each.Callee].push_back({In, &Each});
                     },
                     [&](const ir::Closure &Each) {
                       Result.Closures.insert(Each.Callee);
                     },
                     [&](const ir::New &Each) { Creates(Each.Class); },
                     [&](const ir::Construct &Each) { Creates(Each.Class); },
                     [&](const ir::MemberObject &Each) { Creates(Each.Class); },
                     [](const auto &) {}},
          I);
    }
    for (Id Dead : In->DeadCalls)
      Result.Calls[Dead].push_back({In, nullptr});
  }
  return Result;
}

llvm::ArrayRef<Bodies::CallSite> Bodies::callsOf(Id Callee) const {
  return lookUp(references().Calls, Callee);
}

bool Bodies::isNamed(Id Function) const {
  return !callsOf(Function).empty() || isMadeCallable(Function);
}

llvm::ArrayRef<Bodies::Creation> Bodies::creationsOf(Id Class) const {
  return lookUp(references().Creations, Class);
}

} // namespace vtidy

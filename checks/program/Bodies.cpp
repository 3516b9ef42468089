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
  llvm::SmallVector<const Function *, 1> Found(of(Callee));
  auto IsElsewhere = [&](const Function *Body) {
    return Body->Loc.File != Caller.Loc.File;
  };
  if (!llvm::all_of(Found, IsElsewhere))
    llvm::erase_if(Found, IsElsewhere);
  return Found;
}

llvm::ArrayRef<Bodies::CallSite> Bodies::callsOf(Id Callee) const {
  if (!Callers) {
    Callers.emplace();
    for (const Function *In : All) {
      for (const ir::Instruction &I : In->Body)
        if (const auto *Call = std::get_if<ir::Call>(&I))
          (*Callers)[Call->Callee].push_back({In, Call});
      for (Id Dead : In->DeadCalls)
        (*Callers)[Dead].push_back({In, nullptr});
    }
  }
  return lookUp(*Callers, Callee);
}

} // namespace vtidy

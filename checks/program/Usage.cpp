#include "program/Usage.h"

namespace vtidy {

Usage::Usage(llvm::ArrayRef<const Facts *> FactSets) {
  for (const Facts *Set : FactSets) {
    for (const Use &Each : Set->Uses) {
      ByTarget[Each.Target].push_back(&Each);
      if (Each.What == Use::Kind::VirtualCall)
        ByClass[Each.Other].push_back(&Each);
    }
    for (const Definition &Each : Set->Definitions)
      Definitions[Each.Method].push_back(&Each);
  }
  // No answer may depend on the order of the facts.
  for (auto &[Method, Variants] : Definitions)
    llvm::sort(Variants,
               [](auto *A, auto *B) { return A->fields() < B->fields(); });
}

std::vector<const Use *> Usage::of(Id Target, Use::Kind Kind) const {
  std::vector<const Use *> Found;
  llvm::copy_if(lookUp(ByTarget, Target), std::back_inserter(Found),
                [&](const Use *Each) { return Each->What == Kind; });
  llvm::sort(Found, [](auto *A, auto *B) {
    return std::tie(A->Loc, A->Other) < std::tie(B->Loc, B->Other);
  });
  Found.erase(
      llvm::unique(Found,
                   [](auto *A, auto *B) { return A->fields() == B->fields(); }),
      Found.end());
  return Found;
}

bool Usage::has(Id Target, Use::Kind Kind) const {
  return llvm::any_of(lookUp(ByTarget, Target),
                      [&](const Use *Each) { return Each->What == Kind; });
}

std::vector<const Use *> Usage::of(const Hierarchy &H, const Method &M,
                                   Use::Kind Kind) const {
  std::vector<const Use *> Uses;
  for (const MethodRef &Each : H.instancesOf(M.Pattern))
    llvm::append_range(Uses, of(Each.Is->Self, Kind));
  return Uses;
}

bool Usage::isUsed(Id Method) const {
  return has(Method, Use::Kind::VirtualCall) ||
         has(Method, Use::Kind::DirectCall) ||
         has(Method, Use::Kind::AddressTaken);
}

llvm::ArrayRef<const Definition *> Usage::definitionsOf(const Hierarchy &H,
                                                        const Method &M) const {
  llvm::ArrayRef<MethodRef> Instances = H.instancesOf(M.Pattern);
  if (Instances.size() == 1)
    return definitionsOf(Instances.front().Is->Self);
  auto [All, New] = ByPattern.try_emplace(M.Pattern);
  if (New)
    for (const MethodRef &Each : Instances)
      llvm::append_range(All->second, definitionsOf(Each.Is->Self));
  return All->second;
}

void keepOnePerPlace(std::vector<const Use *> &Uses) {
  llvm::sort(Uses, [](auto *A, auto *B) { return A->Loc < B->Loc; });
  Uses.erase(
      llvm::unique(Uses, [](auto *A, auto *B) { return A->Loc == B->Loc; }),
      Uses.end());
}

} // namespace vtidy

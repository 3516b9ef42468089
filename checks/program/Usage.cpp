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

} // namespace vtidy

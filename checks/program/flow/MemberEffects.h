// Which data members a function can name or write, through calls of any depth.
// Conditions are ignored, so each answer errs towards "can".

#ifndef VTIDY_PROGRAM_FLOW_MEMBEREFFECTS_H
#define VTIDY_PROGRAM_FLOW_MEMBEREFFECTS_H

#include "program/Bodies.h"
#include "program/Hierarchy.h"
#include <bitset>

namespace vtidy {

class MemberEffects {
public:
  MemberEffects(const Bodies &Code, const Hierarchy &Classes)
      : Code(Code), Classes(Classes) {}

  /// On any object. For a virtual method, its overrides count too.
  bool mayName(Id Function, Id Member) {
    return solve(Function).Named[bitOf(Member)];
  }
  /// On an object that the function is given.
  bool mayWrite(Id Function, Id Member) {
    return solve(Function).Written[bitOf(Member)];
  }

private:
  /// Members share bits, which keeps a summary small and quick to merge.
  static constexpr size_t Bits = 2048;
  static size_t bitOf(Id Member) { return size_t(Member) % Bits; }

  struct Summary {
    Id Function;
    std::bitset<Bits> Named, Written;
    /// Each with whether it passes on an object that it was given.
    llvm::SmallVector<std::pair<Summary *, bool>, 1> Callers;
    bool Waiting = false;
  };

  /// Solves all that the function leads to, on first demand.
  const Summary &solve(Id Function);
  Summary &summaryOf(Id Function);
  void expand(Summary &Caller);

  const Bodies &Code;
  const Hierarchy &Classes;
  std::deque<Summary> Summaries;
  llvm::DenseMap<Id, Summary *> ByFunction;
};

} // namespace vtidy

#endif

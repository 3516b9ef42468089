// What a rule reads from, and reports to.

#ifndef VTIDY_RULES_CONTEXT_H
#define VTIDY_RULES_CONTEXT_H

#include "edit/Safety.h"
#include "rules/Rules.h"
#include "llvm/Support/FormatVariadic.h"

namespace vtidy {

class Context {
public:
  /// Without `Fixes`, the findings have none.
  Context(Program &P, const Rule &Running,
          const llvm::DenseMap<Id, const Settings *> &Wanted, Safety *Fixes,
          RuleResults &Result)
      : P(P), Running(Running), Wanted(Wanted), Fixes(Fixes), Result(Result) {}

  Program &P;

  /// The settings at a place; null where this check reports nothing.
  const Settings *at(const Location &Loc) const;
  void report(Finding F);
  /// The fix for a change, safe or not.
  Fix propose(const Change &Proposed) {
    return Fixes ? Fixes->assess(Proposed) : Fix();
  }
  /// Counts a claim that is not made, and returns whether there is a doubt.
  bool leaveOut(const OpenReason &Why);

private:
  const Rule &Running;
  const llvm::DenseMap<Id, const Settings *> &Wanted;
  Safety *Fixes;
  RuleResults &Result;
};

/// "1 call", "2 calls"
std::string count(size_t Number, llvm::StringRef Noun);

/// Adds a note for each call after the first that leads to `End`.
void addChain(const Arrival &End, llvm::StringRef Callee, Finding &F);

/// Adds a note at each of the first few places.
void addExamples(llvm::ArrayRef<const Use *> Uses, const llvm::Twine &Text,
                 Finding &F);

void checkCallInCtor(Context &C);
void checkCouldBeFinal(Context &C);
void checkDeadVirtual(Context &C);
void checkHiddenMember(Context &C);
void checkNeverOverridden(Context &C);
void checkQualifiedCall(Context &C);
void checkRawMemory(Context &C);

} // namespace vtidy

#endif

// What a rule reads from, and reports to.

#ifndef VTIDY_RULES_CONTEXT_H
#define VTIDY_RULES_CONTEXT_H

#include "edit/CallEdits.h"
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
  /// Whether it reports in the file of the function, or of any of its calls.
  bool reportsIn(const Function &F) const;
  void report(Finding F);
  /// The fix for a change, safe or not.
  Fix propose(const Change &Proposed) {
    return Fixes ? Fixes->assess(Proposed) : Fix();
  }
  /// Counts a claim that is not made, and returns whether there is a doubt.
  bool leaveOut(const OpenReason &Why);
  /// The same for a reason of the check's own, which completes "left out: 2".
  void leaveOut(llvm::StringLiteral Label) { ++Result.LeftOut[Label]; }

private:
  const Rule &Running;
  const llvm::DenseMap<Id, const Settings *> &Wanted;
  Safety *Fixes;
  RuleResults &Result;
};

/// How many places of one kind get a note.
constexpr size_t MostExamples = 3;

/// "1 call", "2 calls"
std::string count(size_t Number, llvm::StringRef Noun);

/// Adds a note for each call after the first of the chain, which ends in
/// `Callee`.
void addChain(CallChain Chain, llvm::StringRef Callee, Finding &F);

/// Ids depend on the paths of libraries, so no message may follow their order.
void sortByName(const ObjectTypes &Types,
                std::vector<FlowItem::Object> &Objects);

/// Adds a note at the `new` or the variable that an object comes from.
void addOrigin(Program &P, const Function &In, ir::Value V,
               const FlowItem::Object &Object, Finding &F);

/// Where to report an instruction: at `Loc`, or if that lies in a library's
/// template, at each of the project's calls that lead there.
std::vector<Location> findProjectPlaces(Program &P, const Function &In,
                                        const Location &Loc);

/// Adds a note at each of the first few places.
void addExamples(llvm::ArrayRef<const Use *> Uses, const llvm::Twine &Text,
                 Finding &F);

namespace check {
#define VTIDY_CHECK(Name) extern const Rule Name;
#include "rules/Checks.def"
} // namespace check

} // namespace vtidy

#endif

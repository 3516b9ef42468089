// Turns the tests in a function body into condition steps.

#ifndef VTIDY_COLLECT_CONDITIONS_H
#define VTIDY_COLLECT_CONDITIONS_H

#include "collect/Aliases.h"

namespace vtidy {

/// A condition: decided already, or the value of a step.
struct Truth {
  std::optional<bool> Constant;
  /// 0 where nothing can decide it.
  Step::Number Number = 0;

  bool is(bool Value) const { return Constant == Value; }
  bool operator==(const Truth &) const = default;
};

class Conditions {
public:
  Conditions(Recorder &R, const clang::FunctionDecl *Function,
             const Aliases &Objects, std::vector<Step> &Steps);

  Operand operand(const clang::Expr *E) const;
  /// A scalar member of a followed object, as a place to store to.
  Operand member(const clang::Expr *E) const;

  Truth test(const clang::Expr *E);
  Truth equal(const Operand &Left, const Operand &Right);
  Truth both(Truth A, Truth B) { return join(Step::Kind::And, A, B); }
  Truth either(Truth A, Truth B) { return join(Step::Kind::Or, A, B); }
  Truth negate(Truth A);

  /// Remembers the value of a local that never changes.
  void declare(const clang::VarDecl *Variable);
  /// Tests a loop's condition with its counter at the initial value.
  Truth testFirstRound(const clang::Stmt *Init, const clang::Expr *Condition);

private:
  Truth add(Step S);
  Truth join(Step::Kind Kind, Truth A, Truth B);
  Truth compare(const clang::BinaryOperator *Comparison);
  void findChanged(const clang::Stmt *S);

  Recorder &R;
  const Aliases &Objects;
  std::vector<Step> &Steps;
  llvm::DenseMap<const clang::ValueDecl *, Operand> Values;
  llvm::DenseMap<const clang::ValueDecl *, Truth> Flags;
  llvm::SmallPtrSet<const clang::ValueDecl *, 16> Changed;
};

/// Drops the conditions that guard nothing.
void pruneConditions(std::vector<Step> &Steps);

} // namespace vtidy

#endif

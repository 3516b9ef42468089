// Tells which of a function's slots (see facts/Functions.h) an expression
// stands for. A pointer, a reference and the object count as the same.

#ifndef VTIDY_COLLECT_ALIASES_H
#define VTIDY_COLLECT_ALIASES_H

#include "collect/Recorder.h"

namespace vtidy {

/// The objects that a value is or holds. `To` is not set yet.
using Bindings = llvm::SmallVector<Binding, 1>;

/// Strips parentheses, and the nodes that only manage temporaries or defaults.
const clang::Expr *unwrap(const clang::Expr *E);

/// `void *`, or a pointer to a byte type.
bool isBytePointer(clang::QualType Type);

/// `std::move`, `std::ref` and the like, which return what they are given.
bool isPassThrough(const clang::FunctionDecl *Callee);

/// Whether an argument of this type can be, or hold, an object worth following.
bool isFollowed(clang::QualType Type);

/// The function that a callable expression names, or a closure's operator.
const clang::FunctionDecl *calleeOf(const clang::Expr *Callable);

class Aliases {
public:
  using Variables = llvm::SmallDenseMap<const clang::ValueDecl *, Bindings, 8>;

  /// `Function` is null for default member initializers.
  Aliases(Recorder &R, const clang::FunctionDecl *Function);

  Bindings resolve(const clang::Expr *E) const;

  /// The closures that calling `Callable(Arguments...)` would enter, as
  /// `std::invoke` and `std::bind` do.
  Bindings bind(const clang::Expr *Callable,
                llvm::ArrayRef<const clang::Expr *> Arguments) const;

  /// `Target` is a local variable, or a member of `this`.
  void assign(const clang::ValueDecl *Target, const clang::Expr *Value);

  const Variables &save() const { return Known; }
  void restore(Variables Saved) { Known = std::move(Saved); }
  /// Where two paths meet, a variable may be what it is on either.
  void merge(const Variables &Other);

  /// Set while the code that is read runs only under some condition.
  bool UnderCondition = false;

private:
  Bindings resolveCast(const clang::CastExpr *Cast) const;
  Bindings resolveCall(const clang::CallExpr *Call) const;
  Bindings resolveLambda(const clang::LambdaExpr *Lambda) const;

  Recorder &R;
  Bindings This;
  Variables Known;
};

} // namespace vtidy

#endif

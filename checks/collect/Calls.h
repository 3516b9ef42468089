// Describes a call or a construction as a step.

#ifndef VTIDY_COLLECT_CALLS_H
#define VTIDY_COLLECT_CALLS_H

#include "collect/Storage.h"

namespace vtidy {

/// The parts of a call of a known function, whatever its syntax.
struct CallParts {
  const clang::FunctionDecl *Callee = nullptr;
  /// Null unless the callee is a non-static member that is called on one.
  const clang::Expr *Object = nullptr;
  /// Null for an operator.
  const clang::MemberExpr *Access = nullptr;
  llvm::ArrayRef<const clang::Expr *> Arguments;

  /// Whether the call goes through the vtable, as far as its syntax tells.
  bool isVirtual() const;
  /// The class of the object, before its conversion to the callee's class.
  const clang::CXXRecordDecl *staticClass() const;
};

/// `E` is a call or a construction; `Callee` stays null for anything else.
CallParts dissectCall(const clang::Expr *E);

class CallDescriber {
public:
  CallDescriber(Recorder &R, const clang::NamedDecl *Owner,
                const Aliases &Objects, const Conditions &Scalars,
                Storage &Memory)
      : R(R), Owner(Owner), Objects(Objects), Scalars(Scalars), Memory(Memory) {
  }

  /// The step for `E`, if it hands on an object. `Index` is the place that the
  /// step will take.
  std::optional<Step> describe(const clang::Expr *E, size_t Index);

  /// Set while the statements of the function's own body are read.
  bool InBody = false;
  /// The expression whose value is not used.
  const clang::Expr *Discarded = nullptr;

private:
  std::optional<Step> describeInvocation(const CallParts &Call) const;
  void bindArguments(const CallParts &Call, size_t Index, Step &S);
  void describeMemberCall(const CallParts &Call, Step &S) const;
  bool shouldFollow(const clang::FunctionDecl *Callee) const;

  Recorder &R;
  const clang::NamedDecl *Owner;
  const Aliases &Objects;
  const Conditions &Scalars;
  Storage &Memory;
};

} // namespace vtidy

#endif

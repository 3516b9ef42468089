#include "collect/Conditions.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace vtidy {

static Operand literal(int64_t Value) {
  return {.What = Operand::Kind::Literal, .Value = Value};
}

static bool isScalar(QualType Type) {
  return Type->isIntegralOrEnumerationType() || Type->isPointerType() ||
         Type->isNullPtrType() || Type->isMemberPointerType();
}

Conditions::Conditions(Recorder &R, const FunctionDecl *Function,
                       const Aliases &Objects, std::vector<Step> &Steps)
    : R(R), Objects(Objects), Steps(Steps) {
  if (!Function)
    return;
  findChanged(Function->getBody());
  for (auto [Index, Parameter] : llvm::enumerate(Function->parameters()))
    if (isScalar(Parameter->getType().getNonReferenceType()) &&
        !Changed.contains(Parameter))
      Values[Parameter] = {.What = Operand::Kind::Parameter,
                           .Slot = uint32_t(Index + 1)};
}

/// A variable may change wherever it is more than read.
void Conditions::findChanged(const Stmt *S) {
  if (!S)
    return;
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
      Cast && isa<DeclRefExpr>(Cast->getSubExpr()->IgnoreParens()) &&
      (Cast->isPRValue() || Cast->getType().isConstQualified()))
    return;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(S);
      Reference && !Reference->getType().isConstQualified())
    Changed.insert(Reference->getDecl());
  for (const Stmt *Child : S->children())
    findChanged(Child);
}

Operand Conditions::member(const Expr *E) const {
  const auto *Access = dyn_cast<MemberExpr>(E->IgnoreParens());
  const auto *Field =
      Access ? dyn_cast<FieldDecl>(Access->getMemberDecl()) : nullptr;
  if (!Field || !isScalar(Field->getType()) ||
      Field->getType().isVolatileQualified())
    return {};
  Bindings Owners = Objects.resolve(Access->getBase());
  if (Owners.size() != 1 || !Owners[0].Wrappers.empty())
    return {};
  return {.What = Operand::Kind::Member,
          .Slot = Owners[0].From,
          .Field = R.id(Field)};
}

Operand Conditions::operand(const Expr *E) const {
  E = unwrap(E);
  if (!isScalar(E->getType()) || E->isValueDependent())
    return {};
  const Expr *Inner = unwrap(E->IgnoreParenImpCasts());
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Inner))
    if (auto Known = Values.find(Reference->getDecl()); Known != Values.end())
      return Known->second;
  if (Operand Field = member(Inner); Field.What != Operand::Kind::Unknown)
    return Field;
  // `T x{}`, `T x{0}` and `x()` in an initializer list.
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(Inner))
    return literal(0);
  if (const auto *List = dyn_cast<InitListExpr>(Inner))
    return List->getNumInits() == 1 ? operand(List->getInit(0)) : literal(0);

  if (!E->getType()->isIntegralOrEnumerationType())
    return Inner->IgnoreParenCasts()->isNullPointerConstant(
               R.AST, Expr::NPC_ValueDependentIsNotNull) != Expr::NPCK_NotNull
               ? literal(0)
               : Operand();
  Expr::EvalResult Result;
  if (Inner->getType()->isIntegralOrEnumerationType() &&
      E->EvaluateAsInt(Result, R.AST))
    if (std::optional<int64_t> Value = Result.Val.getInt().tryExtValue())
      return literal(*Value);
  return {};
}

Truth Conditions::add(Step S) {
  Steps.push_back(std::move(S));
  return {.Number = Step::Number(Steps.size())};
}

Truth Conditions::equal(const Operand &Left, const Operand &Right) {
  if (Left.What == Operand::Kind::Unknown ||
      Right.What == Operand::Kind::Unknown)
    return {};
  if (Left.What == Operand::Kind::Literal && Right.What == Left.What)
    return {Left.Value == Right.Value};
  return add({.What = Step::Kind::Equal, .Left = Left, .Right = Right});
}

Truth Conditions::negate(Truth A) {
  if (A.Constant)
    return {!*A.Constant};
  return A.Number ? add({.What = Step::Kind::Not, .First = A.Number}) : A;
}

Truth Conditions::join(Step::Kind Kind, Truth A, Truth B) {
  bool Decisive = Kind == Step::Kind::Or;
  if (A.is(Decisive) || B.is(!Decisive) || A == B)
    return A;
  if (B.is(Decisive) || A.is(!Decisive))
    return B;
  return add({.What = Kind, .First = A.Number, .Second = B.Number});
}

Truth Conditions::compare(const BinaryOperator *Comparison) {
  Operand Left = operand(Comparison->getLHS());
  if (Left.What == Operand::Kind::Unknown)
    return {};
  Operand Right = operand(Comparison->getRHS());
  if (Right.What == Operand::Kind::Unknown)
    return {};
  BinaryOperatorKind Op = Comparison->getOpcode();
  if (Op == BO_GT || Op == BO_LE)
    std::swap(Left, Right);
  Truth Result;
  if (Comparison->isEqualityOp())
    Result = equal(Left, Right);
  else if (Left.What == Operand::Kind::Literal && Right.What == Left.What)
    Result = {Left.Value < Right.Value};
  else
    Result = add({.What = Step::Kind::Less, .Left = Left, .Right = Right});
  return Op == BO_NE || Op == BO_LE || Op == BO_GE ? negate(Result) : Result;
}

Truth Conditions::test(const Expr *E) {
  if (!E)
    return {true};
  // A discarded `if constexpr` branch is still there outside a template.
  if (const auto *Folded = dyn_cast<ConstantExpr>(E);
      Folded && Folded->getResultAPValueKind() == APValue::Int)
    return {!Folded->getResultAsAPSInt().isZero()};
  const Expr *Inner = unwrap(unwrap(E)->IgnoreParenImpCasts());
  if (const auto *Unary = dyn_cast<UnaryOperator>(Inner);
      Unary && Unary->getOpcode() == UO_LNot)
    return negate(test(Unary->getSubExpr()));
  if (const auto *Binary = dyn_cast<BinaryOperator>(Inner)) {
    if (Binary->isRelationalOp() || Binary->isEqualityOp())
      return compare(Binary);
    if (Binary->isLogicalOp()) {
      Truth Left = test(Binary->getLHS());
      return join(Binary->getOpcode() == BO_LAnd ? Step::Kind::And
                                                 : Step::Kind::Or,
                  Left, test(Binary->getRHS()));
    }
  }
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Inner);
      Cast && Cast->getType()->isBooleanType())
    return test(Cast->getSubExpr());
  if (const auto *Call = dyn_cast<CallExpr>(Inner);
      Call && identifierOf(Call->getDirectCallee()) == "__builtin_expect")
    return test(Call->getArg(0));
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Inner))
    if (auto Known = Flags.find(Reference->getDecl()); Known != Flags.end())
      return Known->second;
  return negate(equal(operand(Inner), literal(0)));
}

void Conditions::declare(const VarDecl *Variable) {
  if (!Variable->hasLocalStorage() || !Variable->hasInit() ||
      !isScalar(Variable->getType()) || Changed.contains(Variable))
    return;
  // A member may have changed by the time the copy is read.
  Operand Value = operand(Variable->getInit());
  if (Value.What == Operand::Kind::Literal ||
      Value.What == Operand::Kind::Parameter)
    Values[Variable] = Value;
  else if (Variable->getType()->isBooleanType())
    Flags[Variable] = test(Variable->getInit());
}

Truth Conditions::testFirstRound(const Stmt *Init, const Expr *Condition) {
  const auto *Declaration = dyn_cast_or_null<DeclStmt>(Init);
  const auto *Counter =
      Declaration ? dyn_cast<VarDecl>(*Declaration->decl_begin()) : nullptr;
  if (!Counter || !Counter->hasInit() || !Changed.contains(Counter))
    return test(Condition);
  Operand Initial = operand(Counter->getInit());
  Values[Counter] = Initial;
  Truth Result = test(Condition);
  Values.erase(Counter);
  return Result;
}

void pruneConditions(std::vector<Step> &Steps) {
  // Steps refer only to earlier ones. Entry 0 stands for "unknown".
  std::vector<Step::Number> Renumbered(Steps.size() + 1);
  for (size_t Number = Steps.size(); Number > 0; --Number) {
    const Step &S = Steps[Number - 1];
    if (S.What >= Step::Kind::Store || Renumbered[Number])
      Renumbered[Number] = Renumbered[S.Guard] = Renumbered[S.First] =
          Renumbered[S.Second] = 1;
  }
  Renumbered[0] = 0;
  std::vector<Step> Kept;
  for (auto [Index, S] : llvm::enumerate(Steps)) {
    if (!Renumbered[Index + 1])
      continue;
    for (Step::Number *Earlier : {&S.Guard, &S.First, &S.Second})
      *Earlier = Renumbered[*Earlier];
    Kept.push_back(std::move(S));
    Renumbered[Index + 1] = Kept.size();
  }
  Steps = std::move(Kept);
}

} // namespace vtidy

#include "collect/Definitions.h"
#include "collect/Exprs.h"
#include "collect/Linkage.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Analysis/CFG.h"

using namespace clang;

namespace vtidy {

static bool anyEvaluated(const Stmt *S,
                         llvm::function_ref<bool(const Stmt *)> Test) {
  bool Found = Test(S);
  forEachEvaluatedChild(S, [&](const Stmt *Child) {
    Found = Found || anyEvaluated(Child, Test);
  });
  return Found;
}

static std::unique_ptr<CFG> buildGraph(UnitContext &TU,
                                       const CXXMethodDecl *Method) {
  return CFG::buildCFG(Method, Method->getBody(), &TU.AST,
                       CFG::BuildOptions().setAllAlwaysAdd());
}

/// Whether some path to the end runs no statement that passes the test.
static bool canReturnWithout(const CFG &Graph,
                             llvm::function_ref<bool(const Stmt *)> Test) {
  llvm::SetVector<const CFGBlock *> Reached;
  Reached.insert(&Graph.getEntry());
  for (size_t I = 0; I < Reached.size(); ++I) {
    const CFGBlock *Block = Reached[I];
    // GCC does not count a failed assertion as a way out.
    if (Block->hasNoReturnElement() ||
        llvm::any_of(*Block, [&](const CFGElement &Element) {
          auto Statement = Element.getAs<CFGStmt>();
          return Statement && Test(Statement->getStmt());
        }))
      continue;
    for (const CFGBlock *Next : Block->succs())
      if (Next)
        Reached.insert(Next);
  }
  return Reached.contains(&Graph.getExit());
}

/// What -Winfinite-recursion asks, once the calls are direct.
static bool alwaysRecurses(UnitContext &TU, const CXXMethodDecl *Method) {
  auto Recurses = [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    return Call && Call->getDirectCallee() &&
           declaresSameEntity(Call->getDirectCallee(), Method);
  };
  if (Method->isDependentContext() ||
      !anyEvaluated(Method->getBody(), Recurses))
    return false;
  // GCC rejects any recursion that it is told to inline.
  if (Method->hasAttr<AlwaysInlineAttr>())
    return true;
  std::unique_ptr<CFG> Graph = buildGraph(TU, Method);
  return !Graph || !canReturnWithout(*Graph, Recurses);
}

/// What -Wmaybe-uninitialized asks in a caller, once the body is inlined there.
static bool maySkipOutput(UnitContext &TU, const CXXMethodDecl *Method) {
  std::unique_ptr<CFG> Graph;
  return !Method->isDependentContext() &&
         llvm::any_of(Method->parameters(), [&](const ParmVarDecl *Parameter) {
           QualType Target = Parameter->getType()->getPointeeType();
           auto Names = [&](const Stmt *S) {
             const auto *Reference = dyn_cast<DeclRefExpr>(S);
             return Reference && Reference->getDecl() == Parameter;
           };
           if (Target.isNull() || Target.isConstQualified() ||
               !Parameter->isUsed())
             return false;
           if (!Graph)
             Graph = buildGraph(TU, Method);
           return !Graph || canReturnWithout(*Graph, Names);
         });
}

/// Strips casts, copies and `std::move`, also in a template as written.
static const Expr *stripForwarding(const Expr *E) {
  while (true) {
    E = unwrap(E)->IgnoreParenCasts();
    const auto *Construction = dyn_cast<CXXConstructExpr>(E);
    const auto *Call = dyn_cast<CallExpr>(E);
    const auto *Lookup =
        Call ? dyn_cast<UnresolvedLookupExpr>(Call->getCallee()) : nullptr;
    if (const auto *Expansion = dyn_cast<PackExpansionExpr>(E))
      E = Expansion->getPattern();
    else if (Construction && Construction->getNumArgs() == 1)
      E = Construction->getArg(0);
    else if (Call && Call->getNumArgs() == 1 &&
             isPassThrough(Lookup && Lookup->getNumDecls() > 0
                               ? Lookup->decls_begin()->getAsFunction()
                               : Call->getDirectCallee()))
      E = Call->getArg(0);
    else if (unwrap(E) == E)
      return E;
  }
}

/// `this` or `*this`, with any casts.
static bool isThis(const Expr *Object) {
  Object = Object->IgnoreParenCasts();
  const auto *Unary = dyn_cast<UnaryOperator>(Object);
  return isa<CXXThisExpr>(Unary ? Unary->getSubExpr()->IgnoreParenCasts()
                                : Object);
}

/// Whether `Callee` names a base's `Method`, on `this`.
static bool namesInherited(const Expr *Callee, const CXXMethodDecl *Method) {
  DeclarationName Name = Method->getDeclName();

  auto IsInherited = [&](const ValueDecl *D) {
    return D->getDeclName() == Name && D->isCXXClassMember() &&
           D->getDeclContext() != Method->getParent();
  };
  Callee = Callee->IgnoreParenImpCasts();
  if (const auto *Access = dyn_cast<MemberExpr>(Callee))
    return IsInherited(Access->getMemberDecl()) && isThis(Access->getBase());
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Callee))
    return IsInherited(Reference->getDecl());
  if (const auto *Access = dyn_cast<CXXDependentScopeMemberExpr>(Callee))
    return Access->getMember() == Name &&
           (Access->isImplicitAccess() || isThis(Access->getBase()));
  if (const auto *Overloads = dyn_cast<OverloadExpr>(Callee))
    return Overloads->getName() == Name && Overloads->getQualifierLoc();
  const auto *Reference = dyn_cast<DependentScopeDeclRefExpr>(Callee);
  return Reference && Reference->getDeclName() == Name;
}

/// The expression of an expression statement, or of a `return`.
static const Expr *expressionOf(const Stmt *S) {
  const auto *Return = dyn_cast<ReturnStmt>(S);
  return Return ? Return->getRetValue() : dyn_cast<Expr>(S);
}

static bool returnsThis(const Stmt *S) {
  const Expr *Result = isa<ReturnStmt>(S) ? expressionOf(S) : nullptr;
  return Result && isThis(Result);
}

static bool forwards(const CXXMethodDecl *Method) {
  const auto *Body = dyn_cast<CompoundStmt>(Method->getBody());
  if (!Body || Body->body_empty() || Method->getParent()->getNumBases() == 0 ||
      Body->size() > (returnsThis(Body->body_back()) ? 2U : 1U))
    return false;
  const Expr *Only = expressionOf(Body->body_front());
  const auto *Call = Only ? dyn_cast<CallExpr>(stripForwarding(Only)) : nullptr;
  if (!Call || isa<CXXOperatorCallExpr>(Call) ||
      !namesInherited(Call->getCallee(), Method))
    return false;
  unsigned Passed = 0;
  for (const Expr *Argument : Call->arguments()) {
    if (Argument->isDefaultArgument())
      break;
    const auto *Reference = dyn_cast<DeclRefExpr>(stripForwarding(Argument));
    if (!Reference || Passed == Method->getNumParams() ||
        Reference->getDecl() != Method->getParamDecl(Passed))
      return false;
    ++Passed;
  }
  return Passed == Method->getNumParams();
}

static bool fails(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  return isa<CXXThrowExpr>(S) || (Call && Call->getDirectCallee() &&
                                  Call->getDirectCallee()->isNoReturn());
}

/// Whether the statement has no effect but to end the program, as a cast to
/// void or an `assert` has.
static bool isIdle(const ASTContext &AST, const Stmt *S) {
  const Expr *E = expressionOf(S);
  return isa<NullStmt>(S) || (isa<ReturnStmt>(S) && !E) ||
         (E && !isa<ReturnStmt>(S) && !E->isInstantiationDependent() &&
          !E->HasSideEffects(AST));
}

static Definition::Shape shapeOf(const ASTContext &AST, const Stmt *Whole) {
  using enum Definition::Shape;
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Whole);
  if (!Body)
    return Other;
  SmallVector<const Stmt *> Effective;
  llvm::copy_if(Body->body(), std::back_inserter(Effective),
                [&](const Stmt *S) { return !isIdle(AST, S); });
  if (Effective.empty())
    return Empty;
  // A `return` may follow, to keep the compiler quiet.
  const Stmt *First = Effective.front();
  if (Effective.size() <= (isa<ReturnStmt>(Effective.back()) ? 2U : 1U) &&
      !isa<IfStmt, SwitchStmt, ForStmt, WhileStmt, CXXForRangeStmt, CXXTryStmt,
           CompoundStmt>(First) &&
      anyEvaluated(First, fails))
    return Fails;
  // The other object may first be tested for null.
  if (const auto *If = dyn_cast<IfStmt>(First); If && !If->getElse()) {
    const auto *Block = dyn_cast<CompoundStmt>(If->getThen());
    First = Block && Block->size() == 1 ? Block->body_front() : If->getThen();
  }
  const Expr *Only = Effective.size() == 1 ? expressionOf(First) : nullptr;
  CallParts Call = Only ? dissectCall(stripForwarding(Only)) : CallParts();
  return Call.Access && !isThis(Call.Object) && !isStandard(Call.Callee)
             ? Delegates
             : Other;
}

static std::optional<int64_t> answerOf(const Stmt *Whole) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Whole);
  const Expr *Result = Body && isa_and_nonnull<ReturnStmt>(Body->body_front())
                           ? expressionOf(Body->body_front())
                           : nullptr;
  const auto *Literal =
      Result ? dyn_cast<CXXBoolLiteralExpr>(Result->IgnoreParenImpCasts())
             : nullptr;
  return Literal ? std::optional<int64_t>(Literal->getValue()) : std::nullopt;
}

static bool namesOwnField(const Stmt *S) {
  const auto *Access = dyn_cast<MemberExpr>(S);
  return Access && isa<FieldDecl>(Access->getMemberDecl()) &&
         isThis(Access->getBase());
}

void recordDefinition(UnitContext &TU, LinkageFinder &Linkage,
                      const CXXMethodDecl *Method) {
  const Stmt *Body = Method->getBody();
  if (Body && !isInstantiated(Method) && forwards(Method))
    TU.Output.factsOf(Method).Uses.push_back(
        {Use::Kind::Forwards, TU.Ids.of(Method)});
  if (!Method->isVirtual())
    return;
  // A defaulted method has a body only in the units that use it.
  if (Method->isDefaulted())
    Body = nullptr;
  Definition Result{.Method = TU.Ids.of(Method),
                    .Loc = TU.Files.locate(Method->getLocation()),
                    .Is = shapeOf(TU.AST, Body),
                    .Answer = answerOf(Body),
                    .NamesField = Body && anyEvaluated(Body, namesOwnField),
                    .OutOfLine = patternOf(Method)->isOutOfLine(),
                    .AlwaysRecurses = Body && alwaysRecurses(TU, Method),
                    .MaySkipOutput = Body && maySkipOutput(TU, Method)};
  if (Body)
    Result.Body = {TU.Files.locate(Body->getBeginLoc()).Offset,
                   TU.Files.locate(Body->getEndLoc()).Offset};
  Linkage.describeCall(Method, Result);
  TU.Output.factsOf(Method).Definitions.push_back(std::move(Result));
}

} // namespace vtidy

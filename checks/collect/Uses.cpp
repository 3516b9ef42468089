#include "collect/Uses.h"
#include "collect/Bodies.h"
#include "collect/VtablePointers.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace vtidy {

const CXXMethodDecl *devirtualize(const CXXMethodDecl *Method,
                                  const Expr *Object) {
  if (Object->isTypeDependent())
    return nullptr;
  return Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false);
}

void UseFinder::add(const Decl *Owner, Use::Kind Kind, const Decl *Target,
                    const Decl *Other, SourceLocation Loc) {
  R.factsOf(Owner).Uses.push_back(
      {Kind, R.id(Target), Other ? R.id(Other) : Id::None, R.locate(Loc)});
}

void UseFinder::findVirtualCall(const CXXMethodDecl *Method, const Expr *Object,
                                const CXXRecordDecl *Static, bool Qualified,
                                SourceLocation Loc, const Decl *Owner) {
  if (isStandard(Static) || (R.isForeign(Static) && R.isForeign(Method)))
    return;
  if (Qualified || devirtualize(Method, Object))
    return add(Owner, Use::Kind::DirectCall, Method, nullptr, {});
  add(Owner, Use::Kind::VirtualCall, Method, Static, Loc);
  if (isInstantiated(Method) && !Method->isDefined() &&
      !patternOf(Method)->isDefined() && !Method->isPureVirtual())
    add(Owner, Use::Kind::CallWithoutBody, Method, nullptr, Loc);
}

/// Whether a template argument is, or points to, a class with a vtable pointer.
static bool mayExpose(Recorder &R, const FunctionDecl *Function) {
  bool May = false;
  for (const DeclContext *In = Function; !In->isFileContext();
       In = In->getParent())
    forEachTag(argumentsOf(cast<Decl>(In)), [&](const TagDecl *Tag) {
      const auto *Record =
          dyn_cast_or_null<CXXRecordDecl>(Tag->getDefinition());
      May = May || (Record && holdsVtablePointer(R, Record));
    });
  return May;
}

/// Whether the expression is a whole object, so that its type is its class.
static bool isCompleteObject(const Expr *Object) {
  Object = unwrap(Object->IgnoreParenImpCasts());
  const ValueDecl *Named = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Object))
    Named = Reference->getDecl();
  else if (const auto *Access = dyn_cast<MemberExpr>(Object))
    Named = Access->getMemberDecl();
  return (Named ? Named->getType()->isRecordType() : Object->isPRValue()) &&
         !Object->getType()->isPointerType();
}

void UseFinder::findInCall(const CallParts &Call, const Expr *E,
                           const Decl *Owner) {
  const FunctionDecl *Definition = Call.Callee->getDefinition();
  if (Definition && isInstantiated(Definition) && !isStandard(Definition) &&
      mayExpose(R, Definition)) {
    R.request(Definition);
    Callers[Definition].push_back({Owner, E->getExprLoc()});
  }
  if (!Call.Object || R.isForeign(Owner))
    return;
  const auto *Method = cast<CXXMethodDecl>(Call.Callee);
  bool Qualified = Call.Access && Call.Access->hasQualifier();
  if (Method->isVirtual())
    return findVirtualCall(Method, Call.Object, Call.staticClass(), Qualified,
                           E->getExprLoc(), Owner);
  if (!Qualified && !R.isForeign(Method) && !Method->getParent()->isLambda() &&
      !isCompleteObject(Call.Object) &&
      StaticallyBound.insert({Owner, Method, Call.staticClass()}).second)
    add(Owner, Use::Kind::StaticallyBoundCall, Method, Call.staticClass(),
        E->getExprLoc());
}

void UseFinder::findIn(const Expr *E, const Decl *Owner) {
  if (auto Placement = placementOf(E))
    if (auto Pointer = findVtablePointer(R, Placement->first))
      add(Owner, Use::Kind::PlacementNew, Pointer->Owner, nullptr, {});

  if (CallParts Call = dissectCall(E); Call.Callee) {
    findInCall(Call, E, Owner);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    if (const Decl *Generic = Lambda->getDependentCallOperator())
      R.request(Generic);
    else
      R.request(Lambda->getCallOperator());
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(E);
             Unary && Unary->getOpcode() == UO_AddrOf) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(
        isa<DeclRefExpr>(Unary->getSubExpr()) ? calleeOf(E) : nullptr);
    if (Method && Method->isVirtual())
      add(Owner, Use::Kind::AddressTaken, Method, nullptr, E->getExprLoc());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E);
             Delete && !Delete->isArrayForm() && !R.isForeign(Owner) &&
             Delete->getArgument()->getType()->isPointerType()) {
    const CXXRecordDecl *Record = definitionOf(Delete->getDestroyedType());
    const CXXDestructorDecl *Destructor =
        Record ? Record->getDestructor() : nullptr;
    if (Destructor && Destructor->isVirtual())
      findVirtualCall(Destructor, Delete->getArgument(), Record, false,
                      E->getExprLoc(), Owner);
  } else if (const auto *Cast = dyn_cast<CXXDynamicCastExpr>(E)) {
    QualType Type = Cast->getType();
    if (const CXXRecordDecl *Record =
            definitionOf(Type->isPointerType() ? Type->getPointeeType() : Type))
      add(Owner, Use::Kind::DynamicCastTo, Record, nullptr, E->getExprLoc());
  } else if (const auto *Trait = dyn_cast<TypeTraitExpr>(E);
             Trait && Trait->getTrait() == UTT_IsFinal) {
    if (const CXXRecordDecl *Record = definitionOf(Trait->getArg(0)->getType()))
      add(Owner, Use::Kind::AskedIsFinal, Record, nullptr, E->getExprLoc());
  }
}

void UseFinder::find(const Stmt *S, const Decl *Owner) {
  if (const auto *E = dyn_cast<Expr>(S))
    findIn(E, Owner);
  else if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    for (const Decl *D : Declaration->decls())
      if (isa<CXXRecordDecl, TypedefNameDecl, StaticAssertDecl>(D) &&
          !R.isForeign(D))
        R.request(D);
  forEachEvaluatedChild(S, [&](const Stmt *Child) { find(Child, Owner); });
}

void UseFinder::markExposing(const FunctionDecl *Function) {
  Exposing.insert(Function);
}

void UseFinder::finish() {
  for (size_t I = 0; I < Exposing.size(); ++I) {
    const Decl *Callee = Exposing[I];
    for (const Instantiation &Call : Callers.lookup(Callee)) {
      add(Call.Caller, Use::Kind::Instantiates, Callee, Call.Caller, Call.Loc);
      Exposing.insert(Call.Caller);
    }
  }
}

} // namespace vtidy

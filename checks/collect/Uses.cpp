#include "collect/Uses.h"
#include "collect/ObjectTypes.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace vtidy {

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

const CXXMethodDecl *devirtualize(const CXXMethodDecl *Method,
                                  const Expr *Object) {
  if (Object->isTypeDependent())
    return nullptr;
  // Clang takes a final destructor for a final class, and GCC does not.
  if (const CXXRecordDecl *Record = Object->getBestDynamicClassType();
      Record && Record->hasDefinition() && Record->isEffectivelyFinal() &&
      !Record->hasAttr<FinalAttr>() && !Method->hasAttr<FinalAttr>() &&
      !isCompleteObject(Object))
    return nullptr;
  return Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false);
}

void UseFinder::add(const Decl *Owner, Use::Kind Kind, const Decl *Target,
                    const Decl *Other, SourceLocation Loc) {
  TU.Output.factsOf(Owner).Uses.push_back(
      {Kind, TU.Ids.of(Target), Other ? TU.Ids.of(Other) : Id::None,
       TU.Files.locate(Loc), Loc.isMacroID()});
}

/// The type that a pointer or reference leads to; else the type itself.
static QualType targetOf(QualType Type) {
  for (Type = Type.getNonReferenceType(); Type->isPointerType();)
    Type = Type->getPointeeType();
  return Type;
}

void UseFinder::addClass(const Decl *Owner, Use::Kind Kind, QualType Type,
                         SourceLocation Loc) {
  if (const CXXRecordDecl *Record = definitionOf(targetOf(Type));
      Record && Record->isPolymorphic() && !TU.Files.isForeign(Record))
    add(Owner, Kind, Record, nullptr, Loc);
}

void UseFinder::findInType(const NamedDecl *D, const Decl *Owner) {
  if (!D->getIdentifier() || TU.Files.isForeign(Owner) || isInstantiated(Owner))
    return;
  // The class may be incomplete here, so its name must stand for it.
  llvm::SmallSetVector<const TagDecl *, 4> Tags;
  auto Add = [&](const TagDecl *Tag) { Tags.insert(Tag); };
  const auto *Function = dyn_cast<FunctionDecl>(D);
  const auto *Alias = dyn_cast<TypedefNameDecl>(D);
  QualType Type =
      Alias ? Alias->getUnderlyingType() : cast<ValueDecl>(D)->getType();
  if (Function)
    Type = Function->getReturnType();
  forEachTag(TemplateArgument(Type.getCanonicalType()), Add);
  for (size_t I = 0; I < Tags.size(); ++I) {
    const auto *Record = dyn_cast<CXXRecordDecl>(Tags[I]);
    forEachTag(argumentsOf(Tags[I]), Add);
    if (Record && Record->getIdentifier() && !TU.Files.isForeign(Record))
      TU.Output.factsOf(Owner).Values.push_back(
          {wordOf(D->getName()), wordOf(Record->getName()), D != Owner});
  }
}

static bool isProjectCFunction(UnitContext &TU, const Decl *D) {
  const auto *Function = dyn_cast<FunctionDecl>(D);
  return Function && Function->isExternC() && !Function->isMain() &&
         !Function->getBuiltinID() &&
         !TU.Files.isForeign(Function->getCanonicalDecl());
}

void UseFinder::findInSignature(const FunctionDecl *Function) {
  if (!isProjectCFunction(TU, Function))
    return;
  addClass(Function, Use::Kind::HandedToC, Function->getReturnType(),
           Function->getLocation());
  for (const ParmVarDecl *Parameter : Function->parameters())
    addClass(Function, Use::Kind::HandedToC, Parameter->getType(),
             Function->getLocation());
}

/// Looks through the steps of `(IDevice *)(void *)Wrapper`.
static QualType typeBeforeCasts(const Expr *E) {
  while (const auto *Cast = dyn_cast<CastExpr>(E->IgnoreParens())) {
    if (!llvm::is_contained({CK_BitCast, CK_LValueBitCast, CK_NoOp,
                             CK_PointerToIntegral, CK_IntegralToPointer},
                            Cast->getCastKind()))
      break;
    E = Cast->getSubExpr();
  }
  return E->getType();
}

void UseFinder::findInCast(const CastExpr *Cast, const Decl *Owner) {
  if (!llvm::is_contained({CK_BitCast, CK_LValueBitCast, CK_IntegralToPointer},
                          Cast->getCastKind()) ||
      TU.Files.isForeign(Owner))
    return;
  QualType From = targetOf(typeBeforeCasts(Cast)),
           To = targetOf(Cast->getType());
  if (TU.AST.hasSameUnqualifiedType(From, To))
    return;
  // Untyped storage says nothing of a vtable, but `void **` reads its pointer.
  auto IsUntyped = [](QualType Whole) {
    QualType Type = Whole->isPointerType() ? Whole->getPointeeType() : Whole;
    return Type->isVoidType() || Type->isCharType() || Type->isStdByteType() ||
           Whole->isIntegerType();
  };
  QualType Source = typeBeforeCasts(Cast);
  bool Stored = IsUntyped(Source) || IsUntyped(Cast->getType());
  for (QualType Type : {Source, Cast->getType()}) {
    bool Indirect =
        Type->isPointerType() && Type->getPointeeType()->isPointerType();
    if (!Stored && !Indirect)
      addClass(Owner, Use::Kind::Reinterpreted, Type, Cast->getExprLoc());
  }
  if (isProjectCFunction(TU, Owner))
    addClass(Owner, Use::Kind::HandedToC, From, Cast->getExprLoc());
}

/// Whether default initialization leaves some number in the type unset.
static bool startsUninitialized(const VarDecl *Variable) {
  const auto *Construction =
      dyn_cast_or_null<CXXConstructExpr>(Variable->getInit());
  if (!Construction)
    return !Variable->hasInit();
  const CXXConstructorDecl *Constructor = Construction->getConstructor();
  const Stmt *Body = Constructor->getBody();
  return Construction->getNumArgs() == 0 &&
         !Construction->requiresZeroInitialization() &&
         !isStandard(Constructor) &&
         (Constructor->isTrivial() ||
          (Body && Body->children().empty() &&
           llvm::none_of(
               Constructor->inits(), [](const CXXCtorInitializer *Init) {
                 return Init->isWritten() || Init->isInClassMemberInitializer();
               })));
}

void UseFinder::findOutputs(const CallParts &Call, const Expr *E,
                            const Decl *Owner) {
  for (const Expr *Argument : Call.Arguments) {
    const auto *Unary =
        dyn_cast<UnaryOperator>(Argument->IgnoreParenImpCasts());
    if (Unary && Unary->getOpcode() == UO_AddrOf)
      Argument = Unary->getSubExpr();
    const auto *Named = dyn_cast<DeclRefExpr>(Argument->IgnoreParenImpCasts());
    const auto *Variable =
        Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
    if (Variable && Argument->isLValue() &&
        !Argument->getType().isConstQualified() && Variable->isLocalVarDecl() &&
        Variable->hasLocalStorage() && startsUninitialized(Variable))
      return add(Owner, Use::Kind::FillsUninitialized, Call.Callee, nullptr,
                 E->getExprLoc());
  }
}

/// `S` stands where its value is not used.
void UseFinder::findDiscarded(const Stmt *S, const Decl *Owner) {
  const auto *E = dyn_cast<Expr>(S);
  if (!E || E->isInstantiationDependent())
    return;
  // GCC lets a cast to void silence only the standard attribute.
  bool Silenced = E->getType()->isVoidType();
  E = unwrap(unwrap(E)->IgnoreParenCasts());
  if (isa<AbstractConditionalOperator>(E) ||
      (isa<BinaryOperator>(E) && cast<BinaryOperator>(E)->isCommaOp()))
    for (const Stmt *Operand :
         llvm::drop_begin(E->children(), isa<BinaryOperator>(E) ? 0 : 1))
      findDiscarded(Operand, Owner);
  CallParts Call = dissectCall(E);
  if (!Call.isVirtual())
    return;
  findOutputs(Call, E, Owner);
  const auto *Attribute = Call.Callee->getAttr<WarnUnusedResultAttr>();
  const CXXRecordDecl *Result = definitionOf(Call.Callee->getReturnType());
  if (!Attribute && Result)
    Attribute = Result->getAttr<WarnUnusedResultAttr>();
  bool Forbidden =
      Attribute
          ? !Silenced || StringRef(Attribute->getSpelling()) != "nodiscard"
          : !Silenced && (Call.Callee->hasAttr<PureAttr>() ||
                          Call.Callee->hasAttr<ConstAttr>());
  if (!Call.Callee->getReturnType()->isVoidType())
    add(Owner, Forbidden ? Use::Kind::DiscardsResult : Use::Kind::IgnoresResult,
        Call.Callee, nullptr, E->getExprLoc());
}

static bool discards(const Stmt *Parent, const Stmt *Child) {
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return Child != If->getCond();
  if (const auto *For = dyn_cast<ForStmt>(Parent))
    return Child != For->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(Parent))
    return Child == While->getBody();
  if (const auto *Do = dyn_cast<DoStmt>(Parent))
    return Child == Do->getBody();
  return isa<CompoundStmt, SwitchCase, LabelStmt, AttributedStmt,
             CXXForRangeStmt>(Parent);
}

void UseFinder::findVirtualCall(const CXXMethodDecl *Method, const Expr *Object,
                                const CXXRecordDecl *Static, bool Qualified,
                                SourceLocation Loc, const Decl *Owner) {
  if (isStandard(Static) ||
      (TU.Files.isForeign(Static) && TU.Files.isForeign(Method)))
    return;
  if (Qualified || devirtualize(Method, Object))
    return add(Owner, Use::Kind::DirectCall, Method, nullptr, Loc);
  add(Owner, Use::Kind::VirtualCall, Method, Static, Loc);
  if (isInstantiated(Method) && !Method->isPureVirtual() &&
      (Method->getTemplateSpecializationKind() ==
           TSK_ExplicitInstantiationDeclaration ||
       (!Method->isDefined() && !patternOf(Method)->isDefined())))
    add(Owner, Use::Kind::CallWithoutBody, Method, nullptr, Loc);
}

void UseFinder::findInCall(const CallParts &Call, const Expr *E,
                           const Decl *Owner) {
  if (isProjectCFunction(TU, Call.Callee))
    for (const Expr *Argument : Call.Arguments)
      addClass(Owner, Use::Kind::HandedToC, typeBeforeCasts(Argument),
               E->getExprLoc());
  if (!Call.Object || TU.Files.isForeign(Owner))
    return;
  const auto *Method = cast<CXXMethodDecl>(Call.Callee);
  bool Qualified = Call.Access && Call.Access->hasQualifier();
  if (Method->isVirtual())
    return findVirtualCall(Method, Call.Object, Call.staticClass(), Qualified,
                           E->getExprLoc(), Owner);
  if (!Qualified && !TU.Files.isForeign(Method) &&
      !Method->getParent()->isLambda() && !isCompleteObject(Call.Object) &&
      StaticallyBound.insert({Owner, Method, Call.staticClass()}).second)
    add(Owner, Use::Kind::StaticallyBoundCall, Method, Call.staticClass(),
        E->getExprLoc());
}

void UseFinder::findIn(const Expr *E, const Decl *Owner) {
  if (std::optional<Placement> Placed = placementOf(E);
      Placed && holdsVtablePointer(TU, Placed->Type))
    add(Owner, Use::Kind::PlacementNew,
        definitionOf(TU.AST.getBaseElementType(Placed->Type)), nullptr, {});

  if (CallParts Call = dissectCall(E); Call.Callee) {
    findInCall(Call, E, Owner);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    if (const Decl *Generic = Lambda->getDependentCallOperator())
      TU.Pending.request(Generic);
    else
      TU.Pending.request(Lambda->getCallOperator());
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(E);
             Unary && Unary->getOpcode() == UO_AddrOf) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(
        isa<DeclRefExpr>(Unary->getSubExpr()) ? calleeOf(E) : nullptr);
    if (Method && Method->isVirtual())
      add(Owner, Use::Kind::AddressTaken, Method, nullptr, E->getExprLoc());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E);
             Delete && !Delete->isArrayForm() && !TU.Files.isForeign(Owner) &&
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
  } else if (const auto *Other = dyn_cast<CastExpr>(E)) {
    findInCast(Other, Owner);
  } else if (const auto *Typeid = dyn_cast<CXXTypeidExpr>(E)) {
    addClass(Owner, Use::Kind::TypeNamed,
             Typeid->isTypeOperand()
                 ? Typeid->getTypeOperandSourceInfo()->getType()
                 : Typeid->getExprOperand()->getType(),
             E->getExprLoc());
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
    for (const Decl *D : Declaration->decls()) {
      if (isa<CXXRecordDecl, TypedefNameDecl, StaticAssertDecl>(D) &&
          !TU.Files.isForeign(D))
        TU.Pending.request(D);
      else if (const auto *Variable = dyn_cast<VarDecl>(D))
        findInType(Variable, Owner);
    }
  forEachEvaluatedChild(S, [&](const Stmt *Child) {
    if (discards(S, Child))
      findDiscarded(Child, Owner);
    find(Child, Owner);
  });
}

} // namespace vtidy

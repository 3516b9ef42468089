#include "collect/Aliases.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace vtidy {

const Expr *unwrap(const Expr *E) {
  while (true) {
    E = E->IgnoreParens();
    if (const auto *Full = dyn_cast<FullExpr>(E))
      E = Full->getSubExpr();
    else if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
      E = Temporary->getSubExpr();
    else if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
      E = Bound->getSubExpr();
    else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(E))
      E = Argument->getExpr();
    else if (const auto *Initializer = dyn_cast<CXXDefaultInitExpr>(E))
      E = Initializer->getExpr();
    else
      return E;
  }
}

bool isBytePointer(QualType Type) {
  Type = Type.getNonReferenceType();
  if (!Type->isPointerType())
    return false;
  QualType Pointee = Type->getPointeeType();
  return Pointee->isVoidType() || Pointee->isCharType() ||
         Pointee->isChar8Type() || Pointee->isStdByteType();
}

static bool isStandardOneOf(const NamedDecl *D, ArrayRef<StringRef> Names) {
  return D && llvm::is_contained(Names, identifierOf(D)) && isStandard(D);
}

bool isPassThrough(const FunctionDecl *Callee) {
  return Callee && Callee->getNumParams() == 1 &&
         isStandardOneOf(Callee, {"move", "forward", "addressof", "__addressof",
                                  "as_const", "launder", "ref", "cref"});
}

/// A lambda's closure, or a standard wrapper that is called like one.
static bool isClosure(const CXXRecordDecl *Record) {
  return Record &&
         (Record->isLambda() ||
          isStandardOneOf(Record, {"function", "move_only_function",
                                   "function_ref", "copyable_function", "_Bind",
                                   "__bind", "reference_wrapper"}));
}

bool isFollowed(QualType Type) {
  if (isBytePointer(Type))
    return true;
  bool Indirect = Type->isReferenceType();
  Type = Type.getNonReferenceType();
  if (Type->isPointerType()) {
    Indirect = true;
    Type = Type->getPointeeType();
  }
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  // Any class may be a base of a polymorphic one, but hardly a standard one.
  return Record &&
         (isClosure(Record) ||
          (Indirect && (!isStandard(Record) ||
                        (Record->hasDefinition() &&
                         identifierOf(Record).ends_with("exception")))));
}

const FunctionDecl *calleeOf(const Expr *Callable) {
  Callable = unwrap(Callable)->IgnoreParenCasts();
  // A lambda without captures converts to a function pointer.
  if (const auto *Conversion = dyn_cast<CXXMemberCallExpr>(Callable);
      Conversion &&
      isa_and_nonnull<CXXConversionDecl>(Conversion->getCalleeDecl()))
    Callable = Conversion->getImplicitObjectArgument();
  if (const CXXRecordDecl *Record = definitionOf(Callable->getType())) {
    if (!Record->isLambda())
      return nullptr;
    const FunctionTemplateDecl *Generic =
        Record->getDependentLambdaCallOperator();
    if (!Generic)
      return Record->getLambdaCallOperator();
    return Generic->specializations().empty() ? nullptr
                                              : *Generic->spec_begin();
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(Callable);
      Unary &&
      (Unary->getOpcode() == UO_AddrOf || Unary->getOpcode() == UO_Plus))
    return calleeOf(Unary->getSubExpr());
  const auto *Reference = dyn_cast<DeclRefExpr>(Callable);
  return Reference ? dyn_cast<FunctionDecl>(Reference->getDecl()) : nullptr;
}

Aliases::Aliases(Recorder &R, const FunctionDecl *Function)
    : R(R), This{Binding{.From = ThisSlot}} {
  if (!Function)
    return;
  for (auto [Index, Parameter] : llvm::enumerate(Function->parameters()))
    if (isFollowed(Parameter->getType()))
      Known[Parameter] = {Binding{.From = uint32_t(Index + 1)}};

  const auto *Closure = dyn_cast<CXXRecordDecl>(Function->getDeclContext());
  if (!Closure || !Closure->isLambda())
    return;
  This.clear();
  for (auto [Index, Capture] : llvm::enumerate(Closure->captures())) {
    Binding Captured{.From = uint32_t(FirstCaptureSlot + Index)};
    if (Capture.capturesThis())
      This = {Captured};
    else if (Capture.capturesVariable())
      Known[Capture.getCapturedVar()] = {Captured};
  }
}

static void addNew(Bindings &To, const Bindings &From) {
  for (const Binding &Each : From)
    if (!llvm::is_contained(To, Each))
      To.push_back(Each);
}

void Aliases::merge(const Variables &Other) {
  for (const auto &[Variable, Objects] : Other)
    addNew(Known[Variable], Objects);
}

void Aliases::assign(const ValueDecl *Target, const Expr *Value) {
  Bindings Objects =
      isFollowed(Target->getType()) ? resolve(Value) : Bindings();
  if (Objects.empty())
    Known.erase(Target);
  else
    Known[Target] = std::move(Objects);
}

Bindings Aliases::resolveCast(const CastExpr *Cast) const {
  // While the object is half built, this cast fails or finds a finished base.
  if (Cast->getCastKind() == CK_Dynamic || Cast->getType()->isBooleanType())
    return {};
  Bindings Objects = resolve(Cast->getSubExpr());
  if (UnderCondition && (Cast->getCastKind() == CK_BaseToDerived ||
                         Cast->getCastKind() == CK_BitCast))
    for (Binding &Each : Objects)
      Each.Doubtful = true;
  return Objects;
}

Bindings Aliases::resolveLambda(const LambdaExpr *Lambda) const {
  const FunctionDecl *Operator = calleeOf(Lambda);
  if (!Operator)
    return {};
  Bindings Objects;
  for (auto [Index, Init] : llvm::enumerate(Lambda->capture_inits()))
    for (Binding Captured : Init ? resolve(Init) : Bindings()) {
      Captured.Wrappers.push_back(
          {R.id(Operator), uint32_t(FirstCaptureSlot + Index)});
      Objects.push_back(std::move(Captured));
    }
  return Objects;
}

Bindings Aliases::bind(const Expr *Callable,
                       ArrayRef<const Expr *> Arguments) const {
  Bindings Objects = resolve(Callable);
  const FunctionDecl *Callee = calleeOf(Callable);
  if (!Callee)
    return Objects;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  bool TakesObject =
      Method && Method->isInstance() && !Method->getParent()->isLambda();
  for (auto [Index, Argument] : llvm::enumerate(Arguments))
    for (Binding Bound : resolve(Argument)) {
      Closure &Wrapper = Bound.Wrappers.emplace_back();
      Wrapper.Callee = R.id(Callee);
      Wrapper.Slot = TakesObject ? Index : Index + 1;
      if (Wrapper.Slot == ThisSlot && Method->isVirtual())
        Wrapper.DispatchesIn = R.id(Method->getParent());
      Objects.push_back(std::move(Bound));
    }
  return Objects;
}

Bindings Aliases::resolveCall(const CallExpr *Call) const {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !isFollowed(Callee->getReturnType()))
    return {};
  if (isPassThrough(Callee))
    return resolve(Call->getArg(0));
  ArrayRef<const Expr *> Arguments(Call->getArgs(), Call->getNumArgs());
  if (isStandardOneOf(Callee, {"bind"}) && !Arguments.empty())
    return bind(Arguments.front(), Arguments.drop_front());

  const Expr *Object = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call)) {
    Object = Member->getImplicitObjectArgument();
  } else if (isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Callee)) {
    Object = Arguments.front();
    Arguments = Arguments.drop_front();
  }
  if (Object &&
      isStandardOneOf(definitionOf(Object->getType()), {"reference_wrapper"}))
    return resolve(Object);

  // An inline function that ends by returning `this` or a parameter, such as a
  // CRTP base's `derived()` or a chained setter.
  const FunctionDecl *Definition = nullptr;
  const auto *Body =
      dyn_cast_or_null<CompoundStmt>(Callee->getBody(Definition));
  // Only one unit sees any other body, and a header must read the same in all.
  bool Visible =
      Body && (Definition->isInlined() || isInstantiated(Definition) ||
               R.SM.isWrittenInSameFile(R.SM.getFileLoc(Call->getExprLoc()),
                                        R.SM.getFileLoc(Body->getBeginLoc())));
  const auto *Return = Visible && !Body->body_empty() && !isStandard(Callee)
                           ? dyn_cast<ReturnStmt>(Body->body_back())
                           : nullptr;
  const Expr *Result = Return ? Return->getRetValue() : nullptr;
  if (!Result)
    return {};
  Result = Result->IgnoreParenCasts();
  if (const auto *Unary = dyn_cast<UnaryOperator>(Result))
    Result = Unary->getSubExpr()->IgnoreParenCasts();
  const auto *Reference = dyn_cast<DeclRefExpr>(Result);
  const auto *Parameter =
      Reference ? dyn_cast<ParmVarDecl>(Reference->getDecl()) : nullptr;
  const Expr *Source = isa<CXXThisExpr>(Result) ? Object : nullptr;
  if (Parameter && Body->size() == 1 &&
      Parameter->getFunctionScopeIndex() < Arguments.size())
    Source = Arguments[Parameter->getFunctionScopeIndex()];
  Bindings Objects = Source ? resolve(Source) : Bindings();
  for (Binding &Each : Objects)
    Each.Doubtful |= UnderCondition || Body->size() > 1;
  return Objects;
}

Bindings Aliases::resolve(const Expr *E) const {
  E = unwrap(E);
  if (isa<CXXThisExpr>(E))
    return This;
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return resolveCast(Cast);
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    return Known.lookup(Reference->getDecl());
  if (const auto *Access = dyn_cast<MemberExpr>(E))
    return isa<CXXThisExpr>(Access->getBase()->IgnoreParenImpCasts())
               ? Known.lookup(Access->getMemberDecl())
               : Bindings();
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return resolveCall(Call);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return resolveLambda(Lambda);

  if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    const Expr *Inner = Unary->getSubExpr();
    bool Same =
        Unary->getOpcode() == UO_Deref ||
        (Unary->getOpcode() == UO_AddrOf &&
         !Inner->getType()->isPointerType()) ||
        (Unary->isIncrementDecrementOp() && isBytePointer(Inner->getType()));
    return Same ? resolve(Inner) : Bindings();
  }
  // An offset stays inside the object only where it counts bytes.
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return isBytePointer(Subscript->getBase()->getType())
               ? resolve(Subscript->getBase())
               : Bindings();
  if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    if (Binary->isAdditiveOp() && isBytePointer(Binary->getType()))
      return resolve(Binary->getLHS());
    return Binary->isCommaOp() || Binary->getOpcode() == BO_Assign
               ? resolve(Binary->getRHS())
               : Bindings();
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    Bindings Objects = resolve(Choice->getTrueExpr());
    addNew(Objects, resolve(Choice->getFalseExpr()));
    return Objects;
  }
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return List->getNumInits() == 1 && !List->getType()->isArrayType() &&
                   (!List->getType()->isRecordType() || List->isGLValue())
               ? resolve(List->getInit(0))
               : Bindings();
  // A copy of any other class is another object.
  const auto *Construction = dyn_cast<CXXConstructExpr>(E);
  if (Construction && Construction->getNumArgs() > 0 &&
      isClosure(Construction->getConstructor()->getParent()))
    return resolve(Construction->getArg(0));
  return {};
}

} // namespace vtidy

// Lowers calls of functions whose bodies are followed, and callables.

#include "collect/CallSpellings.h"
#include "collect/lower/BodyLowering.h"

using namespace clang;

namespace vtidy {

using ir::CallKind;
using ir::Value;

/// Whether a template argument is, or points to, a class with a vtable pointer.
static bool isInstantiatedForVtable(UnitContext &TU,
                                    const FunctionDecl *Function) {
  static const char Tag = 0;
  return isInstantiated(Function) && TU.Cache.remember(&Tag, Function, [&] {
    bool Found = false;
    for (const DeclContext *In = Function; !In->isFileContext();
         In = In->getParent())
      forEachTag(argumentsOf(cast<Decl>(In)), [&](const TagDecl *Argument) {
        Found = Found || holdsVtablePointer(TU, dyn_cast_or_null<CXXRecordDecl>(
                                                    Argument->getDefinition()));
      });
    return Found;
  });
}

/// The id of a function that an instruction names. Makes sure that its body is
/// lowered, if this unit has it.
Id BodyLowering::useFunction(const FunctionDecl *Callee) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee);
  Id Result = Constructor ? constructorId(TU, Constructor) : TU.Ids.of(Callee);
  if (isStandard(Callee))
    return Result;
  while (Constructor && Constructor->isInheritingConstructor())
    Callee = Constructor =
        Constructor->getInheritedConstructor().getConstructor();
  const Decl *Wanted = Callee->getDefinition();
  if (Constructor && !Constructor->isUserProvided())
    Wanted = Constructor->getParent();
  if (Wanted && TU.isOnDemand(Wanted))
    TU.Pending.request(Wanted);
  if (Callee->getReturnType()->isVoidPointerType() ||
      (Callee->getNumParams() > 0 &&
       isBytePointer(Callee->getParamDecl(0)->getType()) &&
       !Callee->getParamDecl(0)
            ->getType()
            .getNonReferenceType()
            ->getPointeeType()
            .isConstQualified()))
    TU.Output.factsOf(Owner).Names.push_back(
        {Result, TU.Names.of(patternOf(Callee))});
  return Result;
}

Value BodyLowering::call(const FunctionDecl *Callee, CallKind How,
                         const CXXRecordDecl *Class, Values Arguments,
                         SourceLocation Loc, bool GivesObject) {
  // What such an instantiation does with its class is reported at its callers.
  bool Instantiates =
      !isStandard(Callee) && isInstantiatedForVtable(TU, Callee);
  while (!Arguments.empty() && Arguments.back() == Value::None)
    Arguments.pop_back();
  if (!Instantiates && !GivesObject &&
      llvm::none_of(Arguments, [&](Value Each) { return B.isObject(Each); }))
    return Value::None;
  Id Target = useFunction(Callee);
  if (Instantiates)
    Instantiations.insert(Target);
  return B.add(ir::Call{Target, How, TU.Ids.of(Class), std::move(Arguments),
                        TU.Files.locate(Loc)},
               GivesObject, Instantiates ? Keep::Always : Keep::IfGivenObject);
}

Value BodyLowering::closure(const FunctionDecl *Callee, Values Bound) {
  if (isStandard(Callee))
    return Value::None;
  ir::Closure Result{.Callee = useFunction(Callee), .Bound = std::move(Bound)};
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
      Method && Method->isImplicitObjectMemberFunction()) {
    Result.Class = TU.Ids.of(Method->getParent());
    Result.How = Method->isVirtual() ? CallKind::Virtual : CallKind::Direct;
  }
  // Whoever gets the callable may call it with any objects.
  return B.add(std::move(Result), /*IsObject=*/true, Keep::Always);
}

/// The `operator()` of a class, if it has just one.
static const FunctionDecl *callOperatorOf(const CXXRecordDecl *Record) {
  DeclContext::lookup_result Found = Record->lookup(
      Record->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call));
  return Found.isSingleResult() ? dyn_cast<FunctionDecl>(Found.front())
                                : nullptr;
}

Value BodyLowering::lowerCallable(const Expr *E) {
  const Expr *Inner = unwrap(unwrap(E)->IgnoreParenImpCasts());
  if (const auto *Call = dyn_cast<CallExpr>(Inner);
      Call && isPassThrough(Call->getDirectCallee()))
    return lowerCallable(Call->getArg(0));
  const CXXRecordDecl *Record = definitionOf(E->getType());
  Value Given = read(E);
  if (!Record || isStandard(Record))
    return Given;
  const FunctionDecl *Operator =
      Record->isLambda() ? calleeOf(E) : callOperatorOf(Record);
  return Operator ? closure(Operator, {Given}) : Value::None;
}

/// The object, or the cell of a standard class, that a member is used on.
Value BodyLowering::lowerObject(const Expr *Object) {
  Value Result = lower(Object);
  // C++98 has no node for a temporary that a member is used on.
  return Object->isPRValue() && Object->getType()->isRecordType() &&
                 isCell(roleOf(TU, Object->getType()))
             ? spill(Result, Object->getType())
             : Result;
}

void BodyLowering::lowerArguments(Exprs Arguments, Values &Into) {
  for (const Expr *Argument : Arguments) {
    Into.push_back(lower(Argument));
    // The callee gets a reference, and its body may be out of sight.
    if (Argument->isLValue() && !Argument->getType().isConstQualified())
      modify(Into.back());
  }
}

void BodyLowering::forwardArguments(const FunctionDecl *Callee, Exprs Arguments,
                                    Values &Into) {
  for (auto [Index, Argument] : llvm::enumerate(Arguments)) {
    QualType Type = Callee && Index < Callee->getNumParams()
                        ? Callee->getParamDecl(Index)->getType()
                        : Argument->getType();
    Value Given =
        libraryClassOf(Type.getNonReferenceType()) == LibraryClass::Callable
            ? lowerCallable(Argument)
            : read(Argument);
    bool TakesCell = Type->isReferenceType() && isCell(roleOf(TU, Type)) &&
                     libraryClassOf(Argument->getType()) != LibraryClass::View;
    Into.push_back(TakesCell ? spill(Given, Type) : Given);
  }
}

/// A call through a pointer to a function or to a member.
Value BodyLowering::lowerIndirectCall(const CallExpr *E) {
  const Expr *Callee = E->getCallee()->IgnoreParens();
  Values Arguments;
  if (const auto *Pointer = dyn_cast<BinaryOperator>(Callee);
      Pointer && Pointer->isPtrMemOp()) {
    Arguments.push_back(lower(Pointer->getLHS()));
    Callee = Pointer->getRHS();
  }
  Value Callable = lower(Callee);
  lowerArguments({E->getArgs(), E->getNumArgs()}, Arguments);
  if (Callable == Value::None)
    return unknown(E);
  return B.add(ir::Invoke{Callable, std::move(Arguments),
                          TU.Files.locate(E->getExprLoc())},
               isObject(E), Keep::Always);
}

Value BodyLowering::lowerCall(const CallExpr *E) {
  CallParts Call = dissectCall(E);
  const FunctionDecl *Callee = Call.Callee;
  // Clang names the callee of `(this->*&C::f)()`, but not its object.
  if (!Callee || isa<BinaryOperator>(E->getCallee()->IgnoreParens()))
    return lowerIndirectCall(E);
  if (E->isUnevaluatedBuiltinCall(TU.AST))
    return evaluate(E);
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  Value Result = Value::None;
  if (isa<CXXDestructorDecl>(Callee) && Call.Object) {
    B.effect(ir::Destroy{lowerObject(Call.Object), ir::Destroy::Kind::InPlace,
                         TU.Ids.of(Method->getParent()),
                         TU.Files.locate(E->getExprLoc())},
             Keep::IfGivenObject);
  } else if (isa<CXXConversionDecl>(Callee) &&
             Method->getParent()->isLambda()) {
    Result = lowerCallable(Call.Object);
  } else if (const LibraryFunction *Model = libraryModelOf(Call);
             Model || (isStandard(Callee) && !Call.isVirtual()) ||
             (Callee->getBuiltinID() && !Callee->isExternC())) {
    Result = lowerLibraryCall(E, Call, Model);
  } else {
    Values Arguments;
    if (Call.Object) {
      Arguments.push_back(lowerObject(Call.Object));
      useMember(Arguments[0], Call.Object->IgnoreParenImpCasts()->getType(),
                E->getExprLoc());
      if (!Method->isConst() && Call.Object->isGLValue())
        modify(Arguments[0]);
      recordCallOnThis(TU, Owner, Call, InBody);
    }
    lowerArguments(Call.Arguments, Arguments);
    bool Assigns = Call.Object && (Method->isCopyAssignmentOperator() ||
                                   Method->isMoveAssignmentOperator());
    if (Assigns && Call.Arguments[0]->isGLValue())
      copyAs(Arguments[1], Call.Arguments[0], Method->getParent(),
             /*Explicit=*/Call.Access != nullptr, E->getExprLoc());
    if (Assigns && !Method->isUserProvided()) {
      if (Arguments[0] != Value::None &&
          roleOf(TU, E->getType()) == TypeRole::Object)
        B.effect(ir::Copy{Arguments[1], Arguments[0]});
      return Arguments[0];
    }
    const CXXRecordDecl *Class = nullptr;
    if (Call.Object)
      Class = Call.isVirtual() ? Call.staticClass() : Method->getParent();
    Result =
        call(Callee, Call.isVirtual() ? CallKind::Virtual : CallKind::Direct,
             Class, std::move(Arguments), E->getExprLoc(), isObject(E));
  }
  if (Callee->isNoReturn())
    B.effect(ir::Stop{});
  if (Callee->isConstexpr() && !Call.Object && !B.isObject(Result))
    if (Value Known = evaluate(E); Known != Value::None)
      return Known;
  return Result;
}

} // namespace vtidy

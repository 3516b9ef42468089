#include "collect/lower/Lower.h"
#include "collect/lower/BodyLowering.h"

using namespace clang;

namespace vtidy {

void BodyLowering::declareParameters(const FunctionDecl *Function) {
  uint32_t Position = 0;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && Method->isImplicitObjectMemberFunction()) {
    Self = B.add(ir::Parameter{Position++}, /*IsObject=*/true);
    if (Method->getParent()->isLambda())
      Method->getParent()->getCaptureFields(Captures, CapturedThis);
  }
  for (const ParmVarDecl *Each : Function->parameters()) {
    QualType Type = Each->getType();
    TypeRole Role = roleOf(TU, Type);
    Value Given = B.add(ir::Parameter{Position++, Type->isReferenceType() &&
                                                      Role == TypeRole::Object},
                        Role > TypeRole::Number || leadsToObjects(TU, Type));
    if (Type->isReferenceType() ? B.isObject(Given) || isCell(Role)
                                : Role == TypeRole::Object)
      Places[Each] = Given;
    else if (isCell(Role))
      Places[Each] = spill(Given, Type);
  }
}

void BodyLowering::initializeBase(const CXXConstructorDecl *Constructor,
                                  Exprs Arguments, SourceLocation Loc) {
  Values Given{Self};
  lowerArguments(Arguments, Given);
  call(Constructor, ir::CallKind::InitializesBase, Constructor->getParent(),
       std::move(Given), Loc);
}

/// A getter's result can decide a branch in its caller.
static bool mayBeGetter(const FunctionDecl *Function) {
  constexpr unsigned MostStatements = 3;
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  const auto *Body = dyn_cast<CompoundStmt>(Function->getBody());
  return Method && Method->isInstance() && !Method->isVirtual() && Body &&
         Body->size() <= MostStatements;
}

void BodyLowering::lowerFunction(const FunctionDecl *Definition) {
  Function Result{.Self = TU.Ids.of(Definition)};
  declareParameters(Definition);
  if (Self != Value::None)
    Result.Class = TU.Ids.of(cast<CXXMethodDecl>(Definition)->getParent());
  QualType Returned = Definition->getReturnType();
  ReturnsResult = leadsToObjects(TU, Returned) ||
                  roleOf(TU, Returned) == TypeRole::Object ||
                  (isCell(roleOf(TU, Returned)) && mayBeGetter(Definition));
  if (isa<CXXDestructorDecl>(Definition))
    Result.What = Function::Kind::Destructor;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition)) {
    Result.What = Constructor->isCopyOrMoveConstructor()
                      ? Function::Kind::CopyConstructor
                      : Function::Kind::Constructor;
    for (const CXXCtorInitializer *Init : Constructor->inits()) {
      const Expr *Given = Init->getInit();
      if (const FieldDecl *Field = Init->getAnyMember())
        initializeMember(Self, Field, Given);
      else if (CallParts Base = dissectCall(unwrap(Given));
               isa_and_nonnull<CXXConstructorDecl>(Base.Callee))
        initializeBase(cast<CXXConstructorDecl>(Base.Callee), Base.Arguments,
                       Given->getExprLoc());
      else
        construct(Given, Self);
      runCleanups(std::exchange(Temporaries, {}));
    }
  }
  InBody = true;
  lowerScope(Definition->getBody());
  finish(std::move(Result));
}

void BodyLowering::lowerGlobal(const VarDecl *Definition) {
  initialize(lowerReference(Definition, nullptr), Definition->getType(),
             Definition->getInit());
  finish({.Self = TU.Ids.of(Definition)});
}

void BodyLowering::lowerImplicitConstructor(const CXXRecordDecl *Record) {
  Self = B.add(ir::Parameter{}, /*IsObject=*/true);
  for (const CXXBaseSpecifier &Base : llvm::concat<const CXXBaseSpecifier>(
           Record->vbases(), Record->bases())) {
    const CXXRecordDecl *Parent = definitionOf(Base.getType());
    if (!Parent->hasDefaultConstructor() || isStandard(Parent))
      continue;
    ir::Call Init{TU.Ids.of(Parent),
                  ir::CallKind::InitializesBase,
                  TU.Ids.of(Parent),
                  {Self}};
    for (const CXXConstructorDecl *Each : Parent->ctors())
      if (Each->isDefaultConstructor() && Each->isUserProvided()) {
        Init.Callee = useFunction(Each);
        for (const ParmVarDecl *Parameter : Each->parameters())
          Init.Arguments.push_back(Parameter->hasInit()
                                       ? evaluate(Parameter->getInit())
                                       : Value::None);
      }
    B.effect(std::move(Init));
  }
  for (const FieldDecl *Field : Record->fields())
    if (const Expr *Init = Field->getInClassInitializer())
      initializeMember(Self, Field, Init);
  finish({.Self = TU.Ids.of(Record),
          .Class = TU.Ids.of(Record),
          .What = Function::Kind::Constructor});
}

void BodyLowering::finish(Function Result) {
  B.place(End);
  Result.Body = B.finish([&](const ir::Instruction &Dead) {
    if (const auto *Call = std::get_if<ir::Call>(&Dead);
        Call && Instantiations.contains(Call->Callee))
      Result.DeadCalls.push_back(Call->Callee);
  });
  if (Result.Body.empty() && Result.DeadCalls.empty())
    return;
  if (llvm::any_of(Result.Body, ir::locationOf))
    Result.Name = TU.Names.of(Owner);
  Result.Loc = TU.Files.locate(Owner->getLocation());
  Result.Instantiation = isInstantiated(Owner);
  Result.Seen = visibilityOf(TU, Owner);
  // Code that constructs an object names its class.
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Owner))
    Result.Seen.Name = wordOf(identifierOf(Constructor->getParent()));
  TU.Output.factsOf(Owner).Functions.push_back(std::move(Result));
}

void lowerFunction(UnitContext &TU, const FunctionDecl *Definition) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
  // Whether a defaulted function has a body depends on the unit.
  if (TU.AST.getLangOpts().CPlusPlus &&
      (!Method || Method->isUserProvided() || Method->getParent()->isLambda()))
    BodyLowering(TU, Definition).lowerFunction(Definition);
}

void lowerGlobal(UnitContext &TU, const VarDecl *Definition) {
  if (!TU.AST.getLangOpts().CPlusPlus || Definition->isTemplated())
    return;
  bool Leads = leadsToObjects(TU, Definition->getType());
  if (Leads)
    TU.Output.factsOf(Definition)
        .Variables.push_back(
            {TU.Ids.of(Definition), visibilityOf(TU, Definition)});
  if (Definition->hasInit() &&
      (Leads || roleOf(TU, Definition->getType()) == TypeRole::Object ||
       !Definition->hasConstantInitialization()))
    BodyLowering(TU, Definition).lowerGlobal(Definition);
}

void lowerImplicitConstructor(UnitContext &TU, const CXXRecordDecl *Record) {
  if (!Record->isDependentContext() && Record->hasDefaultConstructor() &&
      !Record->hasUserProvidedDefaultConstructor() &&
      (Record->hasInClassInitializer() ||
       (Record->isPolymorphic() && Record->getNumBases() > 0)))
    BodyLowering(TU, Record).lowerImplicitConstructor(Record);
}

} // namespace vtidy

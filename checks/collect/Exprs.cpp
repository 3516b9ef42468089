#include "collect/Exprs.h"
#include "clang/AST/ASTContext.h"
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

void forEachStatement(const FunctionDecl *Function,
                      llvm::function_ref<void(const Stmt *)> Visit) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      if (Init->getInit())
        Visit(Init->getInit());
  if (const Stmt *Body = Function->getBody())
    Visit(Body);
}

void forEachEvaluatedChild(const Stmt *S,
                           llvm::function_ref<void(const Stmt *)> Visit) {
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(S) ||
      (isa<CXXTypeidExpr>(S) &&
       (cast<Expr>(S)->isInstantiationDependent() ||
        !cast<CXXTypeidExpr>(S)->isPotentiallyEvaluated())))
    return;
  if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(S))
    return Visit(unwrap(cast<Expr>(S)));
  if (const auto *List = dyn_cast<InitListExpr>(S);
      List && List->hasArrayFiller())
    Visit(List->getArrayFiller());
  const auto *Lambda = dyn_cast<LambdaExpr>(S);
  for (const Stmt *Child : S->children())
    if (Child && !(Lambda && Child == Lambda->getBody()))
      Visit(Child);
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

CallParts dissectCall(const Expr *E) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(E))
    return {.Callee = Construction->getConstructor(),
            .Arguments = {Construction->getArgs(), Construction->getNumArgs()}};
  const auto *Call = dyn_cast<CallExpr>(E);
  if (!Call)
    return {};
  CallParts Parts{.Callee = Call->getDirectCallee(),
                  .Arguments = {Call->getArgs(), Call->getNumArgs()}};
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Parts.Callee);
  if (!Method || Method->isExplicitObjectMemberFunction())
    return Parts;
  if (isa<CXXOperatorCallExpr>(Call)) {
    Parts.Object = Method->isStatic() ? nullptr : Call->getArg(0);
    Parts.Arguments = Parts.Arguments.drop_front();
  } else if (!Method->isStatic()) {
    Parts.Access = dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParens());
    Parts.Object = Parts.Access ? Parts.Access->getBase() : nullptr;
  }
  return Parts;
}

bool CallParts::isVirtual() const {
  return Object && cast<CXXMethodDecl>(Callee)->isVirtual() &&
         !(Access && Access->hasQualifier());
}

const CXXRecordDecl *CallParts::staticClass() const {
  QualType Type = Object->IgnoreParenImpCasts()->getType();
  const CXXRecordDecl *Record =
      definitionOf(Type->isPointerType() || Type->isArrayType()
                       ? QualType(Type->getPointeeOrArrayElementType(), 0)
                       : Type);
  return Record ? Record : cast<CXXMethodDecl>(Callee)->getParent();
}

static const LibraryFunction *modelOfStandard(StringRef Name) {
  const LibraryFunction *Model = modelOfFunction(("std::" + Name).str());
  return Model ? Model : modelOfFunction(Name);
}

const LibraryFunction *libraryModelOf(const FunctionDecl *Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  bool Standard = isStandard(Callee);
  if (!Standard && !Callee->isExternC() && !Callee->getBuiltinID() &&
      !Callee->isReplaceableGlobalAllocationFunction() &&
      !(Callee->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
        Callee->getASTContext().getSourceManager().isInSystemHeader(
            Callee->getLocation())))
    return nullptr;
  if (!Callee->getIdentifier() && !Callee->isOverloadedOperator())
    return nullptr;
  std::string Name = Callee->getNameAsString();
  if (!Method)
    return Standard ? modelOfStandard(Name) : modelOfFunction(Name);
  const LibraryFunction *Model =
      modelOfFunction((identifierOf(Method->getParent()) + "::" + Name).str());
  return Model ? Model : modelOfFunction("." + Name);
}

const LibraryFunction *libraryModelOf(const CallParts &Call) {
  if (const NamedDecl *Algorithm = Call.algorithmObject())
    return modelOfStandard(identifierOf(Algorithm));
  return libraryModelOf(Call.Callee);
}

const NamedDecl *CallParts::algorithmObject() const {
  const auto *Named = Object && Callee->getOverloadedOperator() == OO_Call
                          ? dyn_cast<DeclRefExpr>(Object->IgnoreParenImpCasts())
                          : nullptr;
  return Named && isStandard(Named->getDecl()) ? Named->getDecl() : nullptr;
}

bool isPassThrough(const FunctionDecl *Callee) {
  const LibraryFunction *Model =
      Callee && Callee->getNumParams() == 1 ? libraryModelOf(Callee) : nullptr;
  return Model && Model->Does == LibraryFunction::Kind::ReturnsArgument;
}

const Expr *argumentFor(const CallParts &Call, const LibraryFunction &Model,
                        char Role) {
  size_t Position =
      Model.Parameters.contains(Role) ? Model.Parameters.find(Role) : 0;
  return Position < Call.Arguments.size() ? Call.Arguments[Position] : nullptr;
}

std::optional<Placement> placementOf(const Expr *E) {
  if (const auto *New = dyn_cast<CXXNewExpr>(E)) {
    for (const Expr *Argument : New->placement_arguments())
      if (Argument->getType()->isPointerType())
        return Placement{New->getAllocatedType(), Argument};
    return std::nullopt;
  }
  CallParts Call = isa<CallExpr>(E) ? dissectCall(E) : CallParts();
  const LibraryFunction *Model = Call.Callee ? libraryModelOf(Call) : nullptr;
  const Expr *Storage =
      Model && Model->Does == LibraryFunction::Kind::ConstructsAt
          ? argumentFor(Call, *Model, 's')
          : nullptr;
  if (!Storage || !Storage->getType()->isPointerType())
    return std::nullopt;
  return Placement{Storage->getType()->getPointeeType(), Storage};
}

} // namespace vtidy

#include "collect/Spelling.h"
#include "collect/WrittenCode.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace vtidy {

static bool mayWarnAsUnused(const FunctionDecl *Function) {
  const FunctionDecl *Body = Function->getDefinition();
  // GCC warns of a method in an unnamed namespace, unless it is inline.
  return Body && (!isa<CXXMethodDecl>(Function) || !Body->isInlined()) &&
         !isa<CXXDestructorDecl>(Function);
}

static bool hasEffect(const VarDecl *Variable) {
  const Expr *Init = Variable->getAnyInitializer();
  return Init && !Variable->isConstexpr() &&
         Init->HasSideEffects(Variable->getASTContext());
}

static bool mayWarnAsUnused(const VarDecl *Variable) {
  return Variable->isFileVarDecl() && !Variable->isStaticDataMember() &&
         !Variable->isTemplated() && !Variable->getType().isDestructedType() &&
         !(Variable->getType()->getBaseElementTypeUnsafe()->isRecordType() &&
           hasEffect(Variable));
}

static std::optional<Declaration::Kind> declarationKindOf(const NamedDecl *D) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(D);
      Method && Method->isVirtual())
    return Declaration::Kind::VirtualMethod;
  if (D->hasAttr<UnusedAttr>() || D->hasAttr<UsedAttr>() ||
      D->hasAttr<ConstructorAttr>() || D->hasAttr<DestructorAttr>() ||
      D->isImplicit())
    return std::nullopt;
  if (isa<FieldDecl>(D) && D->getAccess() == AS_private)
    return Declaration::Kind::PrivateField;
  const auto *Function = dyn_cast<FunctionDecl>(D);
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (((Function && mayWarnAsUnused(Function)) ||
       (Variable && mayWarnAsUnused(Variable))) &&
      !D->isExternallyVisible())
    return Declaration::Kind::Internal;
  return std::nullopt;
}

Id referenceTo(UnitContext &TU, const NamedDecl *D) {
  if (TU.Files.isForeign(D))
    return Id::None;
  const FunctionDecl *Function = D->getAsFunction();
  const NamedDecl *Written = Function ? patternOf(Function) : D;
  // A template's method may be virtual only in an instantiation.
  return declarationKindOf(Function ? Function : D) ||
                 declarationKindOf(Written)
             ? TU.Ids.of(Written)
             : Id::None;
}

static std::optional<Range> findBytes(UnitContext &TU, const NamedDecl *D) {
  const auto *Function = dyn_cast<FunctionDecl>(D);
  const auto *Variable = dyn_cast<VarDecl>(D);
  // The language calls these where no name is written.
  bool Special = isa<CXXConstructorDecl, CXXConversionDecl>(D);
  if (D->getLocation().isMacroID() || D->getFriendObjectKind() || Special ||
      isa<FieldDecl>(D) || (Variable && hasEffect(Variable)))
    return std::nullopt;
  const Decl *Whole = D;
  if (Function && Function->getDescribedFunctionTemplate())
    Whole = Function->getDescribedFunctionTemplate();
  CharSourceRange Tokens = TU.SM.getExpansionRange(Whole->getSourceRange());
  auto [First, Begin] = TU.SM.getDecomposedLoc(Tokens.getBegin());
  auto [Last, End] = TU.SM.getDecomposedLoc(Tokens.getEnd());
  if (First != Last || First != TU.SM.getFileID(D->getLocation()))
    return std::nullopt;
  // A macro before the declaration may stand for one of its attributes.
  for (const Attr *Each : D->attrs())
    if (auto [File, At] = TU.SM.getDecomposedExpansionLoc(Each->getLocation());
        File == First && !Each->isInherited() &&
        Each->getLocation().isMacroID())
      Begin = std::min(Begin, At);
  return Range{Begin, End + 1};
}

static std::vector<Id> findTargets(UnitContext &TU, const UsingDecl *Using) {
  std::vector<Id> Targets;
  for (const UsingShadowDecl *Each : Using->shadows()) {
    const NamedDecl *Target = Each->getTargetDecl();
    Targets.push_back(Target->getAsFunction()
                          ? TU.Ids.ofPattern(Target->getAsFunction())
                          : TU.Ids.of(Target));
  }
  // There is no shadow of a method that the class overrides.
  for (const NamedDecl *Own :
       Using->getDeclContext()->lookup(Using->getDeclName()))
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Own))
      for (const CXXMethodDecl *Overridden : Method->overridden_methods())
        Targets.push_back(TU.Ids.ofPattern(Overridden));
  llvm::sort(Targets);
  return Targets;
}

static MethodSignature::Kind signatureKindOf(const CXXMethodDecl *Method) {
  using enum MethodSignature::Kind;
  if (!Method->isImplicitObjectMemberFunction())
    return Static;
  if (Method->getDescribedFunctionTemplate())
    return Template;
  if (Method->isDeleted())
    return Deleted;
  if (Method->getDeclaredReturnType()->getContainedDeducedType())
    return DeducedResult;
  return Method->isConstexpr() ? Constexpr : Ordinary;
}

static Id hashDefault(UnitContext &TU, const ParmVarDecl *Parameter) {
  if (!Parameter->hasDefaultArg() || Parameter->hasUnparsedDefaultArg() ||
      Parameter->hasUninstantiatedDefaultArg())
    return Id::None;
  const Expr *Value = Parameter->getDefaultArg();
  if (Expr::EvalResult Result;
      !Value->isValueDependent() && Value->EvaluateAsRValue(Result, TU.AST))
    return idOf(Result.Val.getAsString(TU.AST, Value->getType()));
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Value->printPretty(Out, nullptr, TU.AST.getPrintingPolicy());
  return idOf(Text);
}

static MethodSignature describeSignature(UnitContext &TU,
                                         const CXXMethodDecl *Method) {
  MethodSignature Result{.Self = TU.Ids.of(Method),
                         .Class = TU.Ids.of(Method->getParent()),
                         .Name = Method->getNameAsString(),
                         .Parameters = TU.Names.parameters(Method),
                         .Loc = TU.Files.locate(Method->getLocation()),
                         .Is = signatureKindOf(Method),
                         .Start = findSpecifiersStart(TU, Method),
                         .Spelling = spellingOf(TU, Method)};
  if (QualType Type = Method->getReturnType().getCanonicalType();
      !Type->isDependentType()) {
    Result.Result = idOf(TU.Names.of(Type));
    Result.ResultClass = TU.Ids.of(Type->getPointeeCXXRecordDecl());
  }
  const auto *Prototype = Method->getType()->getAs<FunctionProtoType>();
  Result.NoThrow =
      Prototype &&
      !isUnresolvedExceptionSpec(Prototype->getExceptionSpecType()) &&
      Prototype->isNothrow();
  std::vector<std::string> Types;
  for (const ParmVarDecl *Parameter : Method->parameters()) {
    Result.Defaults.push_back(hashDefault(TU, Parameter));
    Types.push_back(
        Parameter->getType().getAsString(TU.AST.getPrintingPolicy()));
  }
  Result.WrittenParameters =
      "(" + llvm::join(Types, ", ") +
      Result.Parameters.substr(Result.Parameters.rfind(')'));
  return Result;
}

void recordDeclaration(UnitContext &TU, const NamedDecl *D) {
  if (D->isInvalidDecl() || TU.Files.isForeign(D) ||
      !isa<FunctionDecl, VarDecl, FieldDecl, UsingDecl>(D) ||
      isa<ParmVarDecl>(D))
    return;
  auto Output = [&]() -> Facts & {
    return TU.Output.factsAt(Detail::Refactoring, D);
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(D);
  if (Method && !isa<CXXConstructorDecl>(D) && Method->isFirstDecl() &&
      !Method->isOutOfLine() && !Method->getParent()->isLambda())
    Output().Signatures.push_back(describeSignature(TU, Method));

  std::optional<Declaration::Kind> What = declarationKindOf(D);
  const auto *Using = dyn_cast<UsingDecl>(D);
  if (Using && Using->isCXXClassMember())
    What = Declaration::Kind::Using;
  // It may override in an instantiation.
  if (!What && Method && Method->isDependentContext())
    What = Declaration::Kind::VirtualMethod;
  if (!What)
    return;
  const auto *Function = dyn_cast<FunctionDecl>(D);
  Output().Declarations.push_back(
      {.What = *What,
       .Self = TU.Ids.of(Function ? patternOf(Function) : D),
       .Name = D->getNameAsString(),
       .Loc = TU.Files.locate(D->getLocation()),
       .Bytes = findBytes(TU, D),
       .Targets = Using ? findTargets(TU, Using) : std::vector<Id>()});
}

} // namespace vtidy

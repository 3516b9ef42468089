#include "collect/CallSpellings.h"
#include "collect/ObjectTypes.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace vtidy {

/// The function that a lambda is written in, or else `D`.
static const NamedDecl *enclosingMember(const NamedDecl *D) {
  while (const auto *Closure = dyn_cast<CXXRecordDecl>(D->getDeclContext())) {
    if (!Closure->isLambda() || !isa<FunctionDecl>(Closure->getParent()))
      break;
    D = cast<FunctionDecl>(Closure->getParent());
  }
  return D;
}

static const CXXRecordDecl *qualifierOf(const MemberExpr *Access) {
#if LLVM_VERSION_MAJOR >= 22
  const CXXRecordDecl *Record = Access->getQualifier().getAsRecordDecl();
#else
  const CXXRecordDecl *Record = Access->getQualifier()->getAsRecordDecl();
#endif
  return Record ? Record->getDefinition() : nullptr;
}

/// The class's name as its head spells it, which may be a macro. It is empty
/// where the name cannot be written in the function.
static std::string qualifierIn(UnitContext &TU, const FunctionDecl *Function,
                               const CXXRecordDecl *Class) {
  Class = patternOf(Class);
  // The function may have a type of its own with that name.
  if (!Class->getIdentifier() ||
      llvm::any_of(patternOf(Function)->decls(), [&](const Decl *D) {
        return isa<TypeDecl, NamespaceAliasDecl, UsingDecl>(D) &&
               identifierOf(cast<NamedDecl>(D)) == Class->getName();
      }))
    return "";
  CharSourceRange Name = TU.SM.getExpansionRange(Class->getLocation());
  return Name.getBegin() == Name.getEnd() && Class->getLocation().isMacroID() &&
                 Class->getBraceRange().getBegin().isFileID()
             ? Lexer::getSourceText(Name, TU.SM, TU.AST.getLangOpts()).str()
             : Class->getName().str();
}

static Range rangeOf(const UnitContext &TU, SourceLocation Begin,
                     SourceLocation End) {
  return {TU.SM.getFileOffset(Begin), TU.SM.getFileOffset(End)};
}

void recordCallOnThis(UnitContext &TU, const NamedDecl *Caller,
                      const CallParts &Call, bool InBody) {
  const MemberExpr *Access = Call.Access;
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  if (!Access || !Method->isVirtual() || TU.Files.isForeign(Caller))
    return;
  const Expr *Object = Call.Object->IgnoreParenImpCasts();
  if (const auto *Unary = dyn_cast<UnaryOperator>(Object))
    Object = Unary->getSubExpr()->IgnoreParenImpCasts();
  const NamedDecl *Member = enclosingMember(Caller);
  const auto *Class = dyn_cast<CXXRecordDecl>(Member->getDeclContext());
  if (!isa<CXXThisExpr>(Object) || !Class)
    return;
  SourceLocation Name = Access->getMemberLoc();
  // An implicit conversion has no name to qualify.
  bool Editable = Name.isFileID() && !isa<CXXConversionDecl>(Method);
  bool InStructor = isa<CXXConstructorDecl, CXXDestructorDecl>(Caller);
  if (!Access->hasQualifier()) {
    std::string Qualifier =
        Editable && InBody && InStructor
            ? qualifierIn(TU, cast<FunctionDecl>(Caller), Class)
            : "";
    if (!Qualifier.empty())
      TU.Output.factsOf(Caller).UnqualifiedCalls.push_back(
          {TU.Files.locate(Name), std::move(Qualifier)});
    return;
  }
  if (InStructor || qualifierOf(Access) != Class)
    return;
  QualifiedCall Result{
      .Loc = TU.Files.locate(Name),
      .Class = TU.Ids.of(Class),
      .Method = TU.Ids.of(Method),
      .Caller = TU.Names.of(Caller),
      .InNamesake = Member->getDeclName() == Method->getDeclName(),
      .MakesDependent = Access->isImplicitAccess() && isInstantiated(Caller) &&
                        Method->getParent() != Class};
  if (SourceLocation Qualifier = Access->getQualifierLoc().getBeginLoc();
      Editable && Qualifier.isFileID())
    Result.Qualifier = rangeOf(TU, Qualifier, Name);
  TU.Output.factsOf(Caller).QualifiedCalls.push_back(std::move(Result));
}

static bool isAssignable(const CXXRecordDecl *Record) {
  return Record->hasSimpleCopyAssignment() ||
         llvm::any_of(Record->methods(), [](const CXXMethodDecl *Method) {
           return Method->isCopyAssignmentOperator() && !Method->isDeleted() &&
                  Method->getAccess() == AS_public;
         });
}

/// Unset where a macro writes either end.
static std::optional<Range> tokensOf(const UnitContext &TU, const Expr *E) {
  if (E->getBeginLoc().isMacroID() || E->getEndLoc().isMacroID())
    return std::nullopt;
  return rangeOf(TU, E->getBeginLoc(),
                 Lexer::getLocForEndOfToken(E->getEndLoc(), 0, TU.SM,
                                            TU.AST.getLangOpts()));
}

static std::optional<WholeObjectCopy::Operand> operandOf(const UnitContext &TU,
                                                         const Expr *Pointer) {
  using Form = WholeObjectCopy::Operand::Form;
  const auto *Unary = dyn_cast<UnaryOperator>(Pointer);
  bool TakesAddress = Unary && Unary->getOpcode() == UO_AddrOf;
  std::optional<Range> Text =
      tokensOf(TU, TakesAddress ? Unary->getSubExpr() : Pointer);
  if (!Text)
    return std::nullopt;
  if (TakesAddress)
    return {{*Text, Form::Address}};
  return {{*Text, isa<BinaryOperator, AbstractConditionalOperator>(Pointer)
                      ? Form::Compound
                      : Form::Pointer}};
}

void recordWholeObjectCopy(UnitContext &TU, const NamedDecl *Caller,
                           const CallExpr *Call) {
  if (!copiesBytes(identifierOf(Call->getDirectCallee())) ||
      Call->getNumArgs() != 3 || isInstantiated(Caller))
    return;
  const Expr *To = Call->getArg(0)->IgnoreParenCasts();
  const Expr *From = Call->getArg(1)->IgnoreParenCasts();
  QualType Type = To->getType()->getPointeeType();
  const CXXRecordDecl *Record = definitionOf(Type);
  Expr::EvalResult Size;
  if (!holdsVtablePointer(TU, Record) ||
      Record != definitionOf(From->getType()->getPointeeType()) ||
      Type.hasQualifiers() || !isAssignable(Record) ||
      !Call->getArg(2)->EvaluateAsInt(Size, TU.AST) ||
      Size.Val.getInt() != TU.AST.getTypeSizeInChars(Type).getQuantity())
    return;
  // There an assignment would call itself, or read members not yet built.
  if (Caller->getDeclContext() == Record &&
      (isa<CXXConstructorDecl>(Caller) ||
       Caller->getDeclName().getCXXOverloadedOperator() == OO_Equal))
    return;
  auto Whole = tokensOf(TU, Call);
  auto Left = operandOf(TU, To), Right = operandOf(TU, From);
  if (Whole && Left && Right)
    TU.Output.factsOf(Caller).WholeObjectCopies.push_back(
        {TU.Files.locate(Call->getExprLoc()), *Whole, *Left, *Right});
}

void recordRethrow(UnitContext &TU, const NamedDecl *Owner,
                   const CXXThrowExpr *Throw, const VarDecl *Caught) {
  const auto *Copy =
      Caught && Throw->getSubExpr()
          ? dyn_cast<CXXConstructExpr>(unwrap(Throw->getSubExpr()))
          : nullptr;
  const auto *Named =
      Copy && Copy->getNumArgs() > 0
          ? dyn_cast<DeclRefExpr>(Copy->getArg(0)->IgnoreParenImpCasts())
          : nullptr;
  std::optional<Range> Whole = tokensOf(TU, Throw);
  if (!Named || Named->getDecl() != Caught || !Whole)
    return;
  Whole->Begin += Lexer::MeasureTokenLength(Throw->getThrowLoc(), TU.SM,
                                            TU.AST.getLangOpts());
  TU.Output.factsOf(Owner).Rethrows.push_back(
      {TU.Files.locate(Copy->getExprLoc()), *Whole});
}

void recordHandlerByValue(UnitContext &TU, const NamedDecl *Owner,
                          const VarDecl *Caught) {
  if (holdsVtablePointer(TU, Caught->getType()) &&
      Caught->getBeginLoc().isFileID() && Caught->getLocation().isFileID())
    TU.Output.factsOf(Owner).Handlers.push_back(
        {TU.Files.locate(Caught->getBeginLoc()),
         TU.SM.getFileOffset(Caught->getLocation())});
}

} // namespace vtidy

// Finds the code that would behave differently, or warn, if a class gained or
// lost its vtable pointer.

#include "collect/Exprs.h"
#include "collect/WrittenCode.h"
#include "facts/LibraryModels.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace vtidy {

/// The class of an object, of an array's elements, or behind one pointer.
static const CXXRecordDecl *classBehind(QualType Type) {
  if (Type.isNull() || Type->isDependentType())
    return nullptr;
  if (Type->isPointerType() || Type->isReferenceType())
    Type = Type->getPointeeType();
  return Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
}

/// The class, and those of all its subobjects.
static llvm::SmallSetVector<const CXXRecordDecl *, 8>
withSubobjects(const CXXRecordDecl *Whole) {
  llvm::SmallSetVector<const CXXRecordDecl *, 8> Found;
  Found.insert(Whole->hasDefinition() ? Whole->getDefinition() : Whole);
  auto Add = [&](QualType Type) {
    if (const CXXRecordDecl *Part =
            definitionOf(QualType(Type->getBaseElementTypeUnsafe(), 0)))
      Found.insert(Part);
  };
  for (size_t I = 0; I < Found.size(); ++I) {
    if (!Found[I]->hasDefinition())
      continue;
    for (const CXXBaseSpecifier &Base : Found[I]->bases())
      Add(Base.getType());
    for (const FieldDecl *Field : Found[I]->fields())
      Add(Field->getType());
  }
  return Found;
}

namespace {

struct ClassUseRecorder {
  void add(Use::Kind Kind, const CXXRecordDecl *Record) const {
    if (!Record || TU.Files.isForeign(Record))
      return;
    TU.Output.factsAt(Detail::Refactoring, Owner)
        .Uses.push_back(
            {Kind,
             Record->hasDefinition() ? TU.Ids.of(Record)
                                     : TU.Ids.ofName(Record),
             TU.Files.isForeign(Owner) ? TU.Ids.of(Owner) : Id::None,
             TU.Files.locate(Loc)});
  }
  void addWithSubobjects(Use::Kind Kind, QualType Type) const {
    if (const CXXRecordDecl *Whole = classBehind(Type))
      for (const CXXRecordDecl *Part : withSubobjects(Whole))
        add(Kind, Part);
  }
  void addLayout(QualType Type) const {
    addWithSubobjects(Use::Kind::LayoutUsed, Type);
  }

  UnitContext &TU;
  const Decl *Owner;
  SourceLocation Loc;
};

} // namespace

static void findInOwnCall(const ClassUseRecorder &Found, const Expr *E) {
  CallParts Call = dissectCall(E);
  if (!Call.Callee)
    return;
  const LibraryFunction *Model = libraryModelOf(Call);
  if (isa<CXXDestructorDecl>(Call.Callee))
    Found.add(Use::Kind::Deleted,
              cast<CXXRecordDecl>(Call.Callee->getParent()));
  else if (Model && Model->Does == LibraryFunction::Kind::Destroys &&
           !Call.Arguments.empty())
    Found.add(Use::Kind::Deleted, classBehind(Call.Arguments[0]->getType()));
  for (auto [Position, Argument] : llvm::enumerate(Call.Arguments))
    if (Call.Callee->isExternC() ||
        (Call.Callee->isVariadic() && Position >= Call.Callee->getNumParams()))
      Found.addLayout(Argument->getType());
}

/// A library measures and casts each class that it stores, whatever the class
/// looks like. So these count only in the project's own code.
static void findInOwnCode(const ClassUseRecorder &Found, const Expr *E) {
  if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    if (llvm::is_contained({CK_BitCast, CK_LValueBitCast,
                            CK_LValueToRValueBitCast, CK_PointerToIntegral,
                            CK_IntegralToPointer},
                           Cast->getCastKind())) {
      Found.addLayout(Cast->getType());
      Found.addLayout(Cast->getSubExpr()->getType());
    }
  } else if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E)) {
    if (QualType Type = Size->getTypeOfArgument();
        !Type.isNull() && !Type->isPointerType())
      Found.addLayout(Type);
  } else if (const auto *Offset = dyn_cast<OffsetOfExpr>(E)) {
    Found.addLayout(Offset->getTypeSourceInfo()->getType());
  } else if (const auto *Typeid = dyn_cast<CXXTypeidExpr>(E)) {
    if (Typeid->isTypeOperand())
      Found.add(Use::Kind::TypeTested,
                classBehind(Typeid->getTypeOperandSourceInfo()->getType()));
  } else if (std::optional<Placement> Placed = placementOf(E)) {
    Found.addLayout(Placed->Type);
  } else {
    findInOwnCall(Found, E);
  }
}

void recordClassUses(UnitContext &TU, const Stmt *S, const Decl *Owner) {
  const auto *E = dyn_cast<Expr>(S);
  if (!E || E->isInstantiationDependent())
    return;
  ClassUseRecorder Found{TU, Owner, E->getExprLoc()};
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E)) {
    if (!Delete->isArrayForm())
      Found.add(Use::Kind::Deleted,
                classBehind(Delete->getArgument()->getType()));
  } else if (const auto *Cast = dyn_cast<CXXDynamicCastExpr>(E)) {
    Found.add(Use::Kind::TypeTested,
              classBehind(Cast->getSubExpr()->getType()));
  } else if (const auto *Typeid = dyn_cast<CXXTypeidExpr>(E);
             Typeid && !Typeid->isTypeOperand()) {
    Found.add(Use::Kind::TypeTested,
              classBehind(Typeid->getExprOperand()->getType()));
  } else if (const auto *Trait = dyn_cast<TypeTraitExpr>(E)) {
    if (Trait->getTrait() == UTT_IsPolymorphic ||
        Trait->getTrait() == UTT_HasVirtualDestructor)
      Found.add(Use::Kind::TypeTested,
                classBehind(Trait->getArg(0)->getType()));
  } else if (!TU.Files.isForeign(Owner)) {
    findInOwnCode(Found, E);
  }
}

/// Whether `S` does more with the variable than assign to it or its members.
static bool readsVariable(const Stmt *S, const VarDecl *Variable) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return Name->getDecl() == Variable;
  const Expr *Target = nullptr, *Value = nullptr;
  if (const auto *Plain = dyn_cast<BinaryOperator>(S);
      Plain && Plain->getOpcode() == BO_Assign)
    Target = Plain->getLHS(), Value = Plain->getRHS();
  else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
           Call && Call->getOperator() == OO_Equal)
    Target = Call->getArg(0), Value = Call->getArg(1);
  while (Target) {
    Target = Target->IgnoreParenImpCasts();
    if (isa<DeclRefExpr>(Target))
      return readsVariable(Value, Variable);
    const auto *Access = dyn_cast<MemberExpr>(Target);
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Target);
    Target = Access    ? Access->getBase()
             : Element ? Element->getBase()
                       : nullptr;
  }
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return Child && readsVariable(Child, Variable);
  });
}

static const Stmt *bodyAround(const VarDecl *Variable) {
  const auto *Function =
      dyn_cast_or_null<FunctionDecl>(Variable->getParentFunctionOrMethod());
  return Function ? Function->getBody() : nullptr;
}

static bool isNeverRead(const VarDecl *Variable) {
  if (isa<ParmVarDecl>(Variable) || Variable->hasAttr<UnusedAttr>() ||
      Variable->isExternallyVisible() || Variable->isExceptionVariable())
    return false;
  const Stmt *Body = bodyAround(Variable);
  return Body ? !readsVariable(Body, Variable) : !Variable->isReferenced();
}

/// Whether the first use of the variable in `S` takes it as const; unset if
/// there is none.
static std::optional<bool> firstUseIsConst(const Stmt *S,
                                           const VarDecl *Variable) {
  if (const auto *E = dyn_cast<Expr>(S))
    if (const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
        Name && Name->getDecl() == Variable)
      return E->getType().isConstQualified();
  for (const Stmt *Child : S->children())
    if (std::optional<bool> Found =
            Child ? firstUseIsConst(Child, Variable) : std::nullopt)
      return Found;
  return std::nullopt;
}

static bool isReadUnset(const VarDecl *Variable) {
  const auto *Made = dyn_cast_or_null<CXXConstructExpr>(Variable->getInit());
  const Stmt *Body = bodyAround(Variable);
  if (!Made || !Body || !Variable->hasLocalStorage() ||
      Made->getNumArgs() > 0 || Made->requiresZeroInitialization())
    return false;
  bool HasData = false;
  for (const CXXRecordDecl *Part :
       withSubobjects(Made->getConstructor()->getParent())) {
    if (Part->hasInClassInitializer() ||
        Part->hasUserProvidedDefaultConstructor())
      return false;
    HasData |= !Part->field_empty();
  }
  return HasData && firstUseIsConst(Body, Variable).value_or(false);
}

void recordClassUses(UnitContext &TU, const Decl *D) {
  ClassUseRecorder Found{TU, D, D->getLocation()};
  if (const auto *Record = dyn_cast<CXXRecordDecl>(D)) {
    if (isStandard(Record) && asksForVtable(identifierOf(Record)))
      forEachTag(argumentsOf(Record), [&](const TagDecl *Argument) {
        Found.add(Use::Kind::TypeTested, dyn_cast<CXXRecordDecl>(Argument));
      });
    if (Record->isThisDeclarationADefinition() && !TU.Files.isForeign(Record) &&
        (Record->isUnion() || Record->hasAttr<PackedAttr>() ||
         Record->hasAttr<MaxFieldAlignmentAttr>()))
      for (const CXXRecordDecl *Part : withSubobjects(Record))
        Found.add(Use::Kind::LayoutUsed, Part);
  } else if (const auto *Function = dyn_cast<FunctionDecl>(D);
             Function && Function->isExternC()) {
    Found.addLayout(Function->getReturnType());
    for (const ParmVarDecl *Parameter : Function->parameters())
      Found.addLayout(Parameter->getType());
  } else if (const auto *Variable = dyn_cast<VarDecl>(D);
             Variable &&
             Variable->getType()->getBaseElementTypeUnsafe()->isRecordType() &&
             classBehind(Variable->getType())) {
    if (isReadUnset(Variable))
      Found.addWithSubobjects(Use::Kind::ReadUnset, Variable->getType());
    // A destructor that is written out keeps compilers quiet for good.
    auto HasCode = [](const CXXRecordDecl *Part) {
      return Part->hasDefinition() && Part->getDestructor() &&
             Part->getDestructor()->isUserProvided();
    };
    if (llvm::none_of(withSubobjects(classBehind(Variable->getType())),
                      HasCode) &&
        isNeverRead(Variable))
      Found.addWithSubobjects(Use::Kind::NeverRead, Variable->getType());
  }
}

} // namespace vtidy

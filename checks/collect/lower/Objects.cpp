// Lowers the making, copying and deleting of objects.

#include "collect/lower/BodyLowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace vtidy {

using ir::Value;
using Storage = ir::New::Storage;

Value BodyLowering::newObject(QualType Type, Storage In, SourceLocation Loc) {
  if (leadsToObjects(TU, Type))
    return B.add(ir::New{.In = In}, /*IsObject=*/true);
  if (roleOf(TU, Type) != TypeRole::Object)
    return Value::None;
  const CXXRecordDecl *Record = definitionOf(TU.AST.getBaseElementType(Type));
  ir::New Made{useObjectType(TU, Record), In};
  if (Record && (Record->getNumBases() > 0 || Record->isPolymorphic()))
    Made.Loc = TU.Files.locate(Loc);
  return B.add(Made, /*IsObject=*/true);
}

/// `Source` is null for an exception.
void BodyLowering::copyAs(Value Object, const Expr *Source,
                          const CXXRecordDecl *As, bool Explicit,
                          SourceLocation Loc) {
  if (!As || !As->isPolymorphic() || Object == Value::None)
    return;
  const CXXRecordDecl *Static =
      Source ? definitionOf(unwrap(Source->IgnoreParenImpCasts())->getType())
             : nullptr;
  B.effect(ir::CopyAs{Object, useObjectType(TU, Static ? Static : As),
                      useObjectType(TU, As), Explicit, TU.Files.locate(Loc)});
}

void BodyLowering::copyIfSubclass(Value Object, const Expr *Source, QualType As,
                                  const Expr *At) {
  const CXXRecordDecl *Base = As.isNull() ? nullptr : definitionOf(As),
                      *Given = definitionOf(Source->getType());
  if (Base && Given && (Given == Base || Given->isDerivedFrom(Base)))
    copyAs(Object, Source, Base, /*Explicit=*/false, At->getExprLoc());
}

void BodyLowering::useMember(Value Object, QualType Type, SourceLocation Loc) {
  if (CastsFromBytes && Object != Self &&
      holdsVtablePointer(TU,
                         Type->isPointerType() ? Type->getPointeeType() : Type))
    B.effect(ir::UseMember{Object, TU.Files.locate(Loc)}, Keep::IfGivenObject);
}

void BodyLowering::initialize(Value Place, QualType Type, const Expr *Init) {
  if (!Init)
    return;
  if (!Type->isReferenceType() && !isCell(roleOf(TU, Type))) {
    construct(Init, roleOf(TU, Type) == TypeRole::Object ? Place : Value::None);
    return;
  }
  Value Given = lower(Init);
  store(Place, Given);
  // Whoever has the reference can change the number.
  if (Type->isReferenceType() &&
      !Type.getNonReferenceType().isConstQualified() &&
      roleOf(TU, Type) == TypeRole::Number)
    modify(Given);
}

void BodyLowering::initializeMember(Value Object, const FieldDecl *Field,
                                    const Expr *Init) {
  initialize(memberOf(Object, Field), Field->getType(), Init);
}

Value BodyLowering::lowerConstruction(const CXXConstructExpr *E, Value Target) {
  CallParts Call = dissectCall(E);
  const CXXConstructorDecl *Constructor = E->getConstructor();
  const CXXRecordDecl *Record = Constructor->getParent();
  if (E->isElidable() && !Call.Arguments.empty())
    return construct(
        unwrap(unwrap(Call.Arguments[0])->IgnoreParenNoopCasts(TU.AST)),
        Target);
  if (isCell(roleOf(TU, E->getType())))
    return makeContent(E->getType(), Call.Arguments, E);

  // A second argument says how to copy, so it is no copy by accident.
  bool Explicit =
      E == Requested || isa<CXXTemporaryObjectExpr>(E) ||
      (Call.Arguments.size() > 1 && !isa<CXXDefaultArgExpr>(Call.Arguments[1]));
  if (Target == Value::None)
    Target = newObject(E->getType(), Storage::Automatic, E->getExprLoc());
  Values Arguments{Target};
  lowerArguments(Call.Arguments, Arguments);
  if (libraryClassOf(Record) == LibraryClass::Container)
    for (auto [Position, Argument] : llvm::enumerate(Call.Arguments))
      copyIfSubclass(
          Arguments[Position + 1], Argument,
          typeArgumentOf(Record, identifierOf(Record) == "pair" ? Position : 0),
          E);
  if (Constructor->isCopyOrMoveConstructor()) {
    copyAs(Arguments[1], Call.Arguments[0], Record, Explicit, E->getExprLoc());
    if (!Constructor->isUserProvided()) {
      if (Target != Value::None)
        B.effect(ir::Copy{Arguments[1], Target});
      return Target;
    }
  }
  if (!isStandard(Record) && !Constructor->isTrivial())
    call(Constructor, ir::CallKind::Direct, Record, std::move(Arguments),
         E->getExprLoc());
  return Target;
}

Value BodyLowering::lowerAggregate(const Expr *List, Exprs Inits,
                                   Value Target) {
  QualType Type = List->getType();
  if (!Type.isNull() && isCell(roleOf(TU, Type)) && !Type->isScalarType())
    return gather(Type, Inits, List);
  if (!Type.isNull() && Type->isScalarType())
    return Inits.empty() ? B.constant(0) : lower(Inits[0]);
  if (Target == Value::None)
    Target = newObject(Type, Storage::Automatic, List->getExprLoc());
  const CXXRecordDecl *Record = definitionOf(Type);
  if (!Record || Record->isUnion() || isStandard(Record)) {
    for (const Expr *Init : Inits)
      if (Init)
        lower(Init);
    return Target;
  }

  // The bases come first, and then the members.
  RecordDecl::field_iterator Field = Record->field_begin();
  for (auto [Index, Init] : llvm::enumerate(Inits)) {
    if (Index < Record->getNumBases()) {
      construct(Init, Target);
      continue;
    }
    while (Field != Record->field_end() && Field->isUnnamedBitField())
      ++Field;
    if (Field == Record->field_end())
      break;
    llvm::SaveAndRestore This(Aggregate);
    if (isa_and_nonnull<CXXDefaultInitExpr>(Init))
      Aggregate = Target;
    initializeMember(Target, *Field++, Init);
  }
  return Target;
}

Value BodyLowering::lowerLambda(const LambdaExpr *Lambda, Value Target) {
  if (Target == Value::None)
    Target =
        newObject(Lambda->getType(), Storage::Automatic, Lambda->getExprLoc());
  for (auto [Field, Init] :
       llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
    initializeMember(Target, Field, Init);
  return Target;
}

Value BodyLowering::construct(const Expr *E, Value Target) {
  if (!E)
    return Target;
  E = E->IgnoreParens();
  if (const auto *Full = dyn_cast<ExprWithCleanups>(E)) {
    size_t Outside = Temporaries.size();
    Value Result = construct(Full->getSubExpr(), Target);
    runCleanups(ArrayRef(Temporaries).drop_front(Outside));
    Temporaries.resize(Outside);
    return Result;
  }
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return construct(Bound->getSubExpr(), Target);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return construct(Default->getExpr(), Target);
  if (const auto *Cast = dyn_cast<CastExpr>(E);
      Cast && Cast->isPRValue() &&
      (Cast->getCastKind() == CK_ConstructorConversion ||
       (Cast->getCastKind() == CK_NoOp && Cast->getType()->isRecordType()))) {
    if (isa<ExplicitCastExpr>(Cast))
      Requested = unwrap(Cast->getSubExpr());
    return construct(Cast->getSubExpr(), Target);
  }
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(E))
    return lowerConstruction(Construction, Target);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return lowerLambda(Lambda, Target);
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(E))
    return lowerAggregate(E, List->getInitExprs(), Target);
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return List->isSemanticForm() && List->isTransparent()
               ? construct(List->getInit(0), Target)
               : lowerAggregate(E, List->inits(), Target);
  Value Result = lower(E);
  if (Target == Value::None || Result == Value::None)
    return Result == Value::None ? Target : Result;
  B.effect(ir::Copy{Result, Target});
  return Target;
}

Value BodyLowering::lowerNew(const CXXNewExpr *New) {
  QualType Type = New->getAllocatedType();
  std::optional<Placement> Placed = placementOf(New);
  Value Made = Value::None;
  if (std::optional<const Expr *> Count = New->getArraySize())
    lower(*Count);
  for (const Expr *Argument : New->placement_arguments())
    if (Value Given = lower(Argument); Placed && Argument == Placed->Storage)
      Made = Given;
  if (Placed && roleOf(TU, Type) == TypeRole::Object)
    Made = B.add(
        ir::Construct{
            Made,
            useObjectType(TU, definitionOf(TU.AST.getBaseElementType(Type))),
            TU.Files.locate(New->getExprLoc())},
        /*IsObject=*/true, Keep::Always);
  else if (Placed)
    Made = unknown(New);
  else
    Made = newObject(Type, New->isArray() ? Storage::HeapArray : Storage::Heap,
                     New->getExprLoc());

  initialize(Made, Type, New->getInitializer());
  return Made;
}

Value BodyLowering::lowerDelete(const CXXDeleteExpr *Delete) {
  Value Object = lower(Delete->getArgument());
  const CXXRecordDecl *Record = definitionOf(Delete->getDestroyedType());
  if (!Record || isStandard(Record) || !B.isObject(Object))
    return Value::None;
  const CXXDestructorDecl *Destructor = Record->getDestructor();
  if (Destructor && Destructor->isUserProvided() && !Destructor->isVirtual())
    call(Destructor, ir::CallKind::Destructor, Record, {Object},
         Delete->getExprLoc());
  if (const FunctionDecl *Operator = Delete->getOperatorDelete();
      !Delete->isArrayForm() &&
      !(Operator && Operator->isDestroyingOperatorDelete()))
    B.effect(ir::Destroy{Object, ir::Destroy::Kind::Delete,
                         useObjectType(TU, Record),
                         TU.Files.locate(Delete->getExprLoc())});
  return Value::None;
}

} // namespace vtidy

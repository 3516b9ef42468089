// Lowers casts.

#include "collect/lower/BodyLowering.h"

using namespace clang;

namespace vtidy {

using ir::Value;
using CastForm = ir::Cast::Kind;

static const CXXRecordDecl *classOf(QualType Type) {
  return definitionOf(QualType(Type->getBaseElementTypeUnsafe(), 0));
}

Value BodyLowering::convert(Value Operand, CastForm How, QualType From,
                            QualType To, SourceLocation Loc) {
  ir::Cast Result{Operand, How, useObjectType(TU, classOf(From)),
                  useObjectType(TU, classOf(To)), TU.Files.locate(Loc)};
  for (auto [Class, Type] : {std::pair(&Result.From, From), {&Result.To, To}})
    if (How == CastForm::Reinterpret && *Class == Id::None &&
        Type->getAsCXXRecordDecl())
      *Class = TU.Ids.ofName(Type->getAsCXXRecordDecl());
  bool Unchecked = How != CastForm::Dynamic && Result.To != Id::None;
  return B.add(Result, /*IsObject=*/true,
               Unchecked ? Keep::Always : Keep::IfUsed);
}

Value BodyLowering::reinterpret(Value Pointer, QualType From, QualType To,
                                bool Written, SourceLocation Loc) {
  if (TU.AST.hasSameUnqualifiedType(From, To))
    return Pointer;
  auto IsCell = [&](QualType Type) { return leadsToObjects(TU, Type); };
  if (IsCell(From))
    escape(Pointer, From);
  if (IsCell(To))
    return B.add(ir::Unknown{}, /*IsObject=*/true);
  bool FromClass = From->getBaseElementTypeUnsafe()->isRecordType();
  if (To->getBaseElementTypeUnsafe()->isRecordType()) {
    if (Pointer == Value::None)
      Pointer = B.add(ir::Unknown{}, /*IsObject=*/true);
    CastsFromBytes |= holdsVtablePointer(TU, To);
    return convert(Pointer,
                   FromClass ? CastForm::Reinterpret : CastForm::FromBytes,
                   From, To, Loc);
  }
  // A pointer to a plain member can still reach the rest of the object.
  bool Matters =
      FromClass
          ? holdsVtablePointer(TU, From) ||
                !isStandard(From->getBaseElementTypeUnsafe()->getAsTagDecl())
          : !From->isVoidType() && !From->isCharType();
  if (!Matters || (Pointer == Value::None && !holdsVtablePointer(TU, From) &&
                   !(FromClass && To->isVoidType())))
    return FromClass ? Value::None : Pointer;
  return convert(Pointer,
                 Written && To->isVoidType() ? CastForm::ToVoid
                                             : CastForm::ToBytes,
                 From, To, Loc);
}

Value BodyLowering::lowerCast(const CastExpr *Cast) {
  const Expr *Inner = Cast->getSubExpr();
  if (Cast->getCastKind() == CK_ConstructorConversion)
    return construct(Cast, Value::None);
  // Neither the variable nor its cell is needed for a constant.
  if (const auto *Named = dyn_cast<DeclRefExpr>(Inner);
      Named && Named->isNonOdrUse() == NOUR_Constant)
    if (Value Known = evaluate(Cast); Known != Value::None)
      return Known;

  Value Operand = lower(Inner);
  QualType From = Inner->getType(), To = Cast->getType();
  if (Cast->isPRValue() && From->isPointerType() && To->isPointerType()) {
    From = From->getPointeeType();
    To = To->getPointeeType();
  }
  const auto *Implicit = dyn_cast<ImplicitCastExpr>(Cast);
  bool Written = !Implicit || Implicit->isPartOfExplicitCast();
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
    return load(Operand, Inner->getType());
  case CK_NullToPointer:
  case CK_NullToMemberPointer:
    return B.constant(0);
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
  case CK_MemberPointerToBoolean:
    return compare(BO_NE, Operand, B.constant(0));
  case CK_IntegralCast:
    return ir::constantOf(B.code(), Operand) ? evaluate(Cast) : Operand;
  case CK_ArrayToPointerDecay:
    // All that matters of a literal is that it is not null.
    if (isa<StringLiteral>(Inner->IgnoreParens()))
      return B.constant(1);
    if (!From.isConstQualified() && roleOf(TU, From) <= TypeRole::Number)
      modify(Operand);
    if (isBytePointer(To) && ir::definitionOf<ir::Field>(B.code(), Operand))
      return convert(Operand, CastForm::ToBytes, From, To, Cast->getExprLoc());
    return Operand;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    // A class that derives from a container has the container as a part.
    if (isCell(roleOf(TU, To)) && !isCell(roleOf(TU, From)))
      return B.add(ir::Field{Operand, TU.Ids.of(classOf(To))},
                   leadsToObjects(TU, To));
    return Operand;
  case CK_BaseToDerived:
    return convert(Operand, CastForm::Down, From, To, Cast->getExprLoc());
  case CK_Dynamic:
    return convert(Operand,
                   To->isVoidType() ? CastForm::ToVoid : CastForm::Dynamic,
                   From, To, Cast->getExprLoc());
  case CK_LValueToRValueBitCast:
    if (!From->isPointerType())
      return unknown(Cast);
    Operand = load(Operand, Inner->getType());
    [[fallthrough]];
  case CK_BitCast:
  case CK_LValueBitCast:
    return reinterpret(Operand, From, To, Written, Cast->getExprLoc());
  case CK_NoOp:
  case CK_UserDefinedConversion:
  case CK_FunctionToPointerDecay:
  case CK_BaseToDerivedMemberPointer:
  case CK_DerivedToBaseMemberPointer:
  case CK_AddressSpaceConversion:
    return Operand;
  default:
    return unknown(Cast);
  }
}

} // namespace vtidy

// Lowers names, members and operators.

#include "collect/CallSpellings.h"
#include "collect/lower/BodyLowering.h"

using namespace clang;

namespace vtidy {

using ir::Value;

bool BodyLowering::isObject(const Expr *E) {
  QualType Type = E->getType();
  if (Type.isNull())
    return false;
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  return (Record && E->isGLValue() && !isStandard(Record)) ||
         roleOf(TU, Type) == TypeRole::Object || leadsToObjects(TU, Type);
}

/// The value of an expression that is not followed.
Value BodyLowering::unknown(const Expr *E) {
  if (!isObject(E))
    return Value::None;
  if (E->isPRValue() && roleOf(TU, E->getType()) == TypeRole::Object)
    return newObject(E->getType(), ir::New::Storage::Automatic,
                     E->getExprLoc());
  return B.add(ir::Unknown{}, /*IsObject=*/true);
}

Value BodyLowering::load(Value Cell, QualType Type) {
  if (!isCell(roleOf(TU, Type)))
    return Value::None;
  bool Leads = leadsToObjects(TU, Type);
  if (Cell == Value::None)
    return Leads ? B.add(ir::Unknown{}, /*IsObject=*/true) : Value::None;
  // A local `char *` may walk over the bytes of an object.
  return B.add(ir::Load{Cell},
               Leads || (isBytePointer(Type) &&
                         ir::definitionOf<ir::Local>(B.code(), Cell)));
}

void BodyLowering::store(Value Cell, Value What) {
  if (Cell != Value::None)
    B.effect(ir::Store{Cell, What}, Keep::IfGivenObject);
}

void BodyLowering::modify(Value Place) {
  if (Place != Value::None)
    B.effect(ir::Modify{Place},
             ir::definitionOf<ir::MemberObject>(B.code(), Place)
                 ? Keep::Always
                 : Keep::IfUsed);
}

/// Code that is not followed may put anything into the cell.
void BodyLowering::escape(Value Cell, QualType Type) {
  if (Type.isConstQualified())
    return;
  if (Cell != Value::None && leadsToObjects(TU, Type))
    store(Cell, B.add(ir::Unknown{}, /*IsObject=*/true));
  else
    modify(Cell);
}

Value BodyLowering::spill(Value What, QualType Type) {
  Value Cell = B.add(ir::Local{}, leadsToObjects(TU, Type) || B.isObject(What));
  store(Cell, What);
  return Cell;
}

Value BodyLowering::read(const Expr *E) {
  // A temporary that is only read needs no cell.
  if (const auto *Temporary =
          dyn_cast<MaterializeTemporaryExpr>(E->IgnoreParenNoopCasts(TU.AST));
      Temporary && E->isGLValue() && isCell(roleOf(TU, E->getType())) &&
      TU.AST.hasSameUnqualifiedType(E->getType(), Temporary->getType()))
    return lower(Temporary->getSubExpr());
  Value Result = lower(E);
  return E->isGLValue() && !E->getType()->isArrayType() &&
                 isCell(roleOf(TU, E->getType()))
             ? load(Result, E->getType())
             : Result;
}

/// The constant that the expression is, if it is one.
Value BodyLowering::evaluate(const Expr *E) {
  Expr::EvalResult Result;
  if (E->isValueDependent() || !E->isPRValue())
    return Value::None;
  if (E->getType()->isIntegralOrEnumerationType() &&
      E->EvaluateAsInt(Result, TU.AST))
    if (std::optional<int64_t> Number = Result.Val.getInt().tryExtValue())
      return B.constant(*Number);
  return E->getType()->isPointerType() &&
                 E->IgnoreParenCasts()->isNullPointerConstant(
                     TU.AST, Expr::NPC_ValueDependentIsNotNull)
             ? B.constant(0)
             : Value::None;
}

/// For an expression that has no instruction of its own.
Value BodyLowering::lowerOperands(const Expr *E) {
  bool Constant = true;
  forEachEvaluatedChild(E, [&](const Stmt *Child) {
    if (const auto *Operand = dyn_cast<Expr>(Child)) {
      Value Result = lower(Operand);
      Constant &= ir::constantOf(B.code(), Result).has_value();
    } else {
      lowerStatement(Child);
    }
  });
  Value Known = Constant ? evaluate(E) : Value::None;
  return Known != Value::None ? Known : unknown(E);
}

Value BodyLowering::memberOf(Value Object, const FieldDecl *Field) {
  const auto *Parent = cast<CXXRecordDecl>(Field->getParent());
  QualType Type = Field->getType();
  bool Leads = leadsToObjects(TU, Type);
  bool IsObject =
      !Type->isReferenceType() && roleOf(TU, Type) == TypeRole::Object;
  if (Object == Value::None && !Leads && !IsObject)
    return Value::None;
  // A union's other members share the cell, and its bytes may hold no object.
  if (Parent->isUnion() && Leads)
    return B.add(ir::Unknown{}, /*IsObject=*/true);
  if (Parent->isUnion() && !IsObject && Type->isArrayType())
    return Value::None;
  if (Leads || holdsVtablePointer(TU, Parent))
    useObjectType(TU, Parent);
  if (!IsObject)
    return B.add(ir::Field{Object, TU.Ids.of(Field)}, Leads);
  return B.add(
      ir::MemberObject{
          Object, TU.Ids.of(Field),
          useObjectType(TU, definitionOf(TU.AST.getBaseElementType(Type)))},
      /*IsObject=*/true);
}

/// What a reference refers to, given the cell that it is kept in.
static Value referent(BodyBuilder &B, Value Cell) {
  return Cell == Value::None ? Cell : B.add(ir::Load{Cell}, B.isObject(Cell));
}

Value BodyLowering::lowerThis() {
  if (Aggregate)
    return *Aggregate;
  if (!CapturedThis)
    return Self;
  Value Capture = memberOf(Self, CapturedThis);
  return CapturedThis->getType()->isPointerType() ? referent(B, Capture)
                                                  : Capture;
}

/// `At` is null where the variable is being initialized.
Value BodyLowering::lowerReference(const ValueDecl *D, const Expr *At) {
  QualType Type = D->getType();
  if (const FieldDecl *Capture = Captures.lookup(D)) {
    Value Member = memberOf(Self, Capture);
    return Capture->getType()->isReferenceType() ? referent(B, Member) : Member;
  }
  if (auto Found = Places.find(D); Found != Places.end())
    return Found->second;
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    return closure(Function);
  if (const auto *Binding = dyn_cast<BindingDecl>(D);
      Binding && Binding->getBinding())
    return lower(Binding->getBinding());
  if (isa<EnumConstantDecl>(D))
    return evaluate(At);
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable)
    return Value::None;
  // A constant is as good as its initializer.
  if (const Expr *Init = Variable->getAnyInitializer();
      At && Init && Type.isConstQualified() && !isa<ParmVarDecl>(D) &&
      !Init->isValueDependent()) {
    if (Type->isMemberFunctionPointerType() || Type->isFunctionPointerType())
      if (const FunctionDecl *Target = calleeOf(Init))
        return spill(closure(Target), Type);
    if (Value Known = evaluate(Init); Known != Value::None)
      return spill(Known, Type);
  }
  if (Variable->hasLocalStorage())
    return Value::None;
  if (leadsToObjects(TU, Type)) {
    Value Cell = B.add(ir::Global{TU.Ids.of(Variable)}, /*IsObject=*/true);
    return At && Type->isReferenceType() ? referent(B, Cell) : Cell;
  }
  return newObject(Type, ir::New::Storage::Static, Variable->getLocation());
}

Value BodyLowering::lowerMember(const MemberExpr *Access) {
  const Expr *Base = Access->getBase();
  Value Object = lowerObject(Base);
  const auto *Field = dyn_cast<FieldDecl>(Access->getMemberDecl());
  if (!Field)
    return lowerReference(Access->getMemberDecl(), Access);
  // The two halves of a pair share its cell.
  if (isStandard(Field))
    return Object != Value::None && leadsToObjects(TU, Field->getType())
               ? elementOf(Object, Access)
               : unknown(Access);
  useMember(Object, Base->IgnoreParenImpCasts()->getType(),
            Access->getExprLoc());
  Value Member = memberOf(Object, Field);
  return Field->getType()->isReferenceType() ? referent(B, Member) : Member;
}

Value BodyLowering::advance(Value Pointer, QualType Pointee, Value Count) {
  if (Pointer == Value::None)
    return Pointer;
  std::optional<int64_t> Known = ir::constantOf(B.code(), Count);
  if (Pointee->getBaseElementTypeUnsafe()->isRecordType() ||
      leadsToObjects(TU, Pointee))
    return Known == 0 && !isCell(roleOf(TU, Pointee))
               ? Pointer
               : B.add(ir::Element{Pointer, Known ? Count : Value::None},
                       B.isObject(Pointer));
  Value Bytes = Value::None;
  if (Known && !Pointee->isIncompleteType() && Pointee->isConstantSizeType())
    Bytes = B.constant(int64_t(
        uint64_t(*Known) * TU.AST.getTypeSizeInChars(Pointee).getQuantity()));
  return B.add(ir::Offset{Pointer, Bytes}, B.isObject(Pointer));
}

Value BodyLowering::compare(BinaryOperatorKind Operator, Value Left,
                            Value Right) {
  using enum ir::Compare::Kind;
  if (Left == Value::None || Right == Value::None)
    return Value::None;
  if (Operator == BO_GT || Operator == BO_GE)
    std::swap(Left, Right);
  ir::Compare::Kind How =
      Operator == BO_LT || Operator == BO_GT ? Less : LessOrEqual;
  if (BinaryOperator::isEqualityOp(Operator))
    How = Operator == BO_EQ ? Equal : Unequal;
  if (Operator == BO_And)
    How = ShareBits;
  auto First = ir::constantOf(B.code(), Left),
       Second = ir::constantOf(B.code(), Right);
  if (First && Second)
    return B.constant(ir::holds(How, *First, *Second));
  return B.add(ir::Compare{How, Left, Right});
}

Value BodyLowering::lowerUnary(const UnaryOperator *Unary) {
  const Expr *Operand = Unary->getSubExpr();
  QualType Type = Operand->getType();
  if (Unary->getOpcode() == UO_LNot) {
    Value Tested = lower(Operand);
    return compare(BO_EQ, Tested, B.constant(0));
  }
  if (Unary->isIncrementDecrementOp()) {
    Value Cell = lower(Operand);
    Value Before = load(Cell, Type);
    if (Type->isPointerType())
      store(Cell, advance(Before, Type->getPointeeType(), Value::None));
    else
      modify(Cell);
    return Unary->isGLValue() ? Cell : Before;
  }
  if (!llvm::is_contained({UO_Deref, UO_AddrOf, UO_Plus, UO_Extension},
                          Unary->getOpcode()))
    return lowerOperands(Unary);
  Value Result = lower(Operand);
  if (Unary->getOpcode() == UO_AddrOf && !Type.isConstQualified() &&
      roleOf(TU, Type) != TypeRole::Object)
    modify(Result);
  return Result;
}

/// A null `Then` is the constant 1, and a null `Else` is 0.
Value BodyLowering::lowerChoice(const Expr *Whole, const Expr *Condition,
                                const Expr *Then, const Expr *Else) {
  ir::Label Arms[] = {B.newLabel(), B.newLabel()}, After = B.newLabel();
  Value Cell = B.add(ir::Local{});
  lowerCondition(Condition, Arms[0], Arms[1]);
  bool Known = false, Leads = false;
  for (auto [Index, Arm] : llvm::enumerate(std::array{Then, Else})) {
    B.place(Arms[Index]);
    Value Result = Arm ? lower(Arm) : B.constant(Index == 0);
    // An assignment to the whole changes either of them.
    if (Arm && Whole->isLValue() && !Whole->getType().isConstQualified() &&
        roleOf(TU, Whole->getType()) == TypeRole::Number)
      modify(Result);
    Known |= Result != Value::None;
    Leads |= B.isObject(Result);
    store(Cell, Result);
    B.jump(After);
  }
  B.place(After);
  return Known ? B.add(ir::Load{Cell}, Leads) : unknown(Whole);
}

Value BodyLowering::lowerBinary(const BinaryOperator *Binary) {
  const Expr *Left = Binary->getLHS(), *Right = Binary->getRHS();
  if (Binary->isLogicalOp())
    return lowerChoice(Binary, Binary, nullptr, nullptr);
  if (Binary->isCommaOp()) {
    lower(Left);
    return lower(Right);
  }
  if (Binary->isAssignmentOp()) {
    Value What = lower(Right), Cell = lower(Left);
    QualType Type = Left->getType();
    if (Binary->isCompoundAssignmentOp() && Type->isPointerType())
      store(Cell,
            advance(load(Cell, Type), Type->getPointeeType(), Value::None));
    else if (Binary->isCompoundAssignmentOp() || !isCell(roleOf(TU, Type)))
      modify(Cell);
    else
      store(Cell, What);
    return Cell;
  }
  if (Binary->isRelationalOp() || Binary->isEqualityOp()) {
    Value First = lower(Left);
    return compare(Binary->getOpcode(), First, lower(Right));
  }
  if (!Binary->isAdditiveOp() || !Binary->getType()->isPointerType())
    return lowerOperands(Binary);
  if (!Left->getType()->isPointerType())
    std::swap(Left, Right);
  Value Pointer = lower(Left), Count = lower(Right);
  if (Binary->getOpcode() == BO_Sub) {
    std::optional<int64_t> Back = ir::constantOf(B.code(), Count);
    Count = Back ? B.constant(int64_t(-uint64_t(*Back))) : Value::None;
  }
  return advance(Pointer, Binary->getType()->getPointeeType(), Count);
}

Value BodyLowering::lowerThrow(const CXXThrowExpr *Throw) {
  recordRethrow(TU, Owner, Throw, Handled);
  Value Thrown = Throw->getSubExpr() ? lower(Throw->getSubExpr()) : Value::None;
  if (B.isObject(Thrown))
    B.effect(ir::Throw{Thrown});
  else
    B.effect(ir::Stop{});
  return Value::None;
}

Value BodyLowering::lowerSuspension(const CoroutineSuspendExpr *Await) {
  lower(Await->getOperand());
  const CXXRecordDecl *Awaiter =
      definitionOf(Await->getCommonExpr()->getType());
  if (!Awaiter || !isStandard(Awaiter) || !neverSuspends(identifierOf(Awaiter)))
    B.effect(ir::Suspend{});
  return unknown(Await);
}

Value BodyLowering::lower(const Expr *E) {
  E = E->IgnoreParens();
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return lowerCast(Cast);
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    return lowerReference(Reference->getDecl(), E);
  if (const auto *Access = dyn_cast<MemberExpr>(E))
    return lowerMember(Access);
  if (isa<CXXThisExpr>(E))
    return lowerThis();
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return lowerCall(Call);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return lowerBinary(Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return lowerUnary(Unary);
  if (isa<CXXConstructExpr, InitListExpr, CXXParenListInitExpr, LambdaExpr,
          ExprWithCleanups>(E))
    return construct(E, Value::None);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E)) {
    Value Made = lower(Temporary->getSubExpr());
    if (isCell(roleOf(TU, E->getType())))
      return spill(Made, E->getType());
    destroyLater(Temporary->getExtendingDecl() ? Locals : Temporaries, Made,
                 E->getType(), E->getExprLoc());
    return Made;
  }
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    Value Array = lower(Subscript->getBase());
    return advance(Array, E->getType(), lower(Subscript->getIdx()));
  }
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E)) {
    // `a ?: b` names `a` twice.
    if (const auto *Short = dyn_cast<BinaryConditionalOperator>(E)) {
      Value Common = lower(Short->getCommon());
      Shared[Short->getOpaqueValue()] = Common;
    }
    return lowerChoice(E, Choice->getCond(), Choice->getTrueExpr(),
                       Choice->getFalseExpr());
  }
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(E))
    return Shared.lookup(Opaque);
  // A discarded `if constexpr` branch is still there outside a template.
  if (const auto *Folded = dyn_cast<ConstantExpr>(E))
    if (Value Known = evaluate(Folded); Known != Value::None)
      return Known;
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return lower(Full->getSubExpr());
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return lower(Bound->getSubExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return lower(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return lower(Default->getExpr());
  if (const auto *Argument = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return lower(Argument->getReplacement());
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return lower(Rewritten->getSemanticForm());
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E))
    return load(lower(List->getSubExpr()), E->getType());
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, CXXNullPtrLiteralExpr,
          GNUNullExpr>(E) &&
      isCell(roleOf(TU, E->getType())))
    return B.constant(0);
  if (const auto *Block = dyn_cast<StmtExpr>(E); Block && isObject(E)) {
    ArrayRef<const Stmt *> All(Block->getSubStmt()->body_begin(),
                               Block->getSubStmt()->size());
    if (const auto *Last = dyn_cast<Expr>(All.back())) {
      for (const Stmt *Each : All.drop_back())
        lowerStatement(Each);
      return lower(Last);
    }
  }
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return lowerNew(New);
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E))
    return lowerDelete(Delete);
  if (const auto *Throw = dyn_cast<CXXThrowExpr>(E))
    return lowerThrow(Throw);
  if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(E))
    return lowerSuspension(Await);
  return lowerOperands(E);
}

} // namespace vtidy

// Lowers control flow, declarations and the ends of scopes.

#include "collect/CallSpellings.h"
#include "collect/lower/BodyLowering.h"
#include "facts/Limits.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace vtidy {

using ir::Label;
using ir::Value;

void BodyLowering::destroyLater(std::vector<Cleanup> &List, Value Object,
                                QualType Type, SourceLocation Loc) {
  const CXXRecordDecl *Record = definitionOf(Type);
  const CXXDestructorDecl *Destructor =
      B.isObject(Object) && Record && !isStandard(Record)
          ? Record->getDestructor()
          : nullptr;
  if (Destructor && Destructor->isUserProvided())
    List.push_back({Object, Destructor, Loc});
}

void BodyLowering::runCleanups(ArrayRef<Cleanup> List) {
  for (const Cleanup &Each : llvm::reverse(List))
    call(Each.Destructor, ir::CallKind::Destructor,
         Each.Destructor->getParent(), {Each.Object}, Each.Loc);
}

void BodyLowering::leave(const Exit &Through) {
  runCleanups(ArrayRef(Locals)
                  .drop_front(std::min(Through.Cleanups, Locals.size()))
                  .take_back(MaxEarlyCleanups));
  B.jump(Through.To == Label::None ? End : Through.To);
}

Label BodyLowering::labelOf(const Stmt *Target) {
  Label &Found = Labels[Target];
  if (Found == Label::None)
    Found = B.newLabel();
  return Found;
}

void BodyLowering::jumpToAnyLabel(const Stmt *Within) {
  if (isa<LabelStmt>(Within)) {
    Label Next = B.newLabel();
    B.add(ir::Branch{Value::None, labelOf(Within), Next});
    B.place(Next);
  }
  forEachEvaluatedChild(Within,
                        [&](const Stmt *Child) { jumpToAnyLabel(Child); });
}

void BodyLowering::declare(const VarDecl *Variable) {
  QualType Type = Variable->getType();
  const Expr *Init = Variable->getInit();
  if (const auto *Array = TU.AST.getAsVariableArrayType(Type))
    lowerStatement(Array->getSizeExpr());
  if (!Variable->hasLocalStorage()) {
    if (Variable->isStaticLocal() && leadsToObjects(TU, Type))
      TU.Output.factsOf(Owner).Variables.push_back({TU.Ids.of(Variable)});
    if (Init && Variable->isStaticLocal() &&
        (roleOf(TU, Type) > TypeRole::Number ||
         !Variable->hasConstantInitialization()))
      initialize(lowerReference(Variable, nullptr), Type, Init);
    return;
  }
  Value Place = Value::None;
  if (Type->isReferenceType()) {
    Place = Init ? lower(Init) : Value::None;
  } else if (isCell(roleOf(TU, Type))) {
    // An array of numbers is not followed.
    if (!Type->isArrayType() || roleOf(TU, Type) == TypeRole::Holder)
      Place = B.add(ir::Local{}, leadsToObjects(TU, Type));
    Places[Variable] = Place;
    initialize(Place, Type, Init);
  } else {
    Place = Init ? construct(Init, Value::None)
                 : newObject(Type, ir::New::Storage::Automatic,
                             Variable->getLocation());
    // A variable that is returned lives on in the caller.
    if (!Variable->isNRVOVariable())
      destroyLater(Locals, Place, Type, Variable->getLocation());
  }
  Places[Variable] = Place;
  if (const auto *Decomposition = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Each : Decomposition->bindings())
      if (const VarDecl *Holding = Each->getHoldingVar())
        declare(Holding);
}

void BodyLowering::lowerCondition(const Expr *E, Label Then, Label Else) {
  if (!E)
    return B.jump(Then);
  const Expr *Inner = E->IgnoreParens();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Inner);
      Cast && llvm::is_contained({CK_IntegralToBoolean, CK_PointerToBoolean},
                                 Cast->getCastKind()))
    return lowerCondition(Cast->getSubExpr(), Then, Else);
  if (const auto *Unary = dyn_cast<UnaryOperator>(Inner);
      Unary && Unary->getOpcode() == UO_LNot)
    return lowerCondition(Unary->getSubExpr(), /*Then=*/Else, /*Else=*/Then);
  const auto *Binary = dyn_cast<BinaryOperator>(Inner);
  if (Binary && Binary->getOpcode() == BO_And) {
    Value Flags = read(Binary->getLHS());
    B.add(
        ir::Branch{compare(BO_And, Flags, read(Binary->getRHS())), Then, Else});
    return;
  }
  if (!Binary || !Binary->isLogicalOp()) {
    B.add(ir::Branch{read(Inner), Then, Else});
    return;
  }
  Label Second = B.newLabel();
  bool Both = Binary->getOpcode() == BO_LAnd;
  lowerCondition(Binary->getLHS(), Both ? Second : Then, Both ? Else : Second);
  B.place(Second);
  lowerCondition(Binary->getRHS(), Then, Else);
}

void BodyLowering::lowerIf(const IfStmt *If) {
  Label Then = B.newLabel(), Else = B.newLabel(), After = B.newLabel();
  lowerStatement(If->getInit());
  lowerStatement(If->getConditionVariableDeclStmt());
  if (If->isConsteval())
    B.jump(If->isNegatedConsteval() ? Then : Else);
  else
    lowerCondition(If->getCond(), Then, Else);
  B.place(Then);
  lowerScope(If->getThen());
  B.jump(After);
  B.place(Else);
  lowerScope(If->getElse());
  B.place(After);
}

/// `Header` runs before each test of the condition, and `Step` after each
/// round.
void BodyLowering::lowerLoop(const Stmt *Header, const Expr *Condition,
                             ArrayRef<const Stmt *> Parts, const Expr *Step,
                             bool RunsOnce) {
  Label Top = B.newLabel(), Round = B.newLabel();
  llvm::SaveAndRestore OuterBreak(Break, Exit{B.newLabel(), Locals.size()});
  llvm::SaveAndRestore OuterNext(Continue, Exit{B.newLabel(), Locals.size()});
  B.place(Top);
  lowerStatement(Header);
  if (!RunsOnce)
    lowerCondition(Condition, Round, Break.To);
  B.place(Round);
  for (const Stmt *Part : Parts)
    lowerStatement(Part);
  leave(Continue);
  Locals.resize(Continue.Cleanups);
  B.place(Continue.To);
  lowerStatement(Step);
  lowerCondition(RunsOnce ? Condition : nullptr, Top, Break.To);
  B.place(Break.To);
}

void BodyLowering::lowerSwitch(const SwitchStmt *Switch) {
  lowerStatement(Switch->getInit());
  lowerStatement(Switch->getConditionVariableDeclStmt());
  Value Tested = read(Switch->getCond());
  llvm::SaveAndRestore Outer(Break, Exit{B.newLabel(), Locals.size()});
  Label Default = Break.To;
  for (const SwitchCase *Each = Switch->getSwitchCaseList(); Each;
       Each = Each->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Each);
    if (!Case) {
      Default = labelOf(Each);
      continue;
    }
    Label Next = B.newLabel();
    if (Case->caseStmtIsGNURange()) {
      Label NotAbove = B.newLabel();
      B.add(ir::Branch{compare(BO_LE, Tested, evaluate(Case->getRHS())),
                       NotAbove, Next});
      B.place(NotAbove);
    }
    B.add(ir::Branch{compare(Case->caseStmtIsGNURange() ? BO_GE : BO_EQ, Tested,
                             evaluate(Case->getLHS())),
                     labelOf(Case), Next});
    B.place(Next);
  }
  B.jump(Default);
  lowerScope(Switch->getBody());
  B.place(Break.To);
}

/// A handler is entered from the start of the block, or from its end.
void BodyLowering::lowerTry(const CXXTryStmt *Try) {
  Label Block = B.newLabel(), Handler = B.newLabel(), After = B.newLabel();
  B.add(ir::Branch{Value::None, Block, Handler});
  B.place(Block);
  size_t Start = B.code().size();
  lowerScope(Try->getTryBlock());
  // In between, what the block sets may have had any value.
  Values Changed;
  for (auto [Index, Write] : ir::allOf<ir::Store>(B.code().drop_front(Start)))
    if (ir::constantOf(B.code(), Write->What))
      Changed.push_back(Write->Cell);
  B.add(ir::Branch{Value::None, After, Handler});
  for (unsigned I = 0; I < Try->getNumHandlers(); ++I) {
    Label Taken = B.newLabel();
    B.place(Handler);
    for (Value Cell : std::exchange(Changed, {}))
      modify(Cell);
    Handler = I + 1 < Try->getNumHandlers() ? B.newLabel() : Taken;
    B.add(ir::Branch{Value::None, Taken, Handler});
    B.place(Taken);
    llvm::SaveAndRestore<const VarDecl *> Outer(
        Handled, Try->getHandler(I)->getExceptionDecl());
    if (const VarDecl *Caught = Handled) {
      QualType Type = Caught->getType();
      const CXXRecordDecl *Record = definitionOf(Type.getNonReferenceType());
      Value Thrown = Value::None;
      if (roleOf(TU, Type) == TypeRole::Object)
        // Later handlers never get what this one takes, even if it ignores
        // that.
        Thrown =
            B.add(ir::Catch{useObjectType(TU, Record)}, /*IsObject=*/true,
                  I + 1 < Try->getNumHandlers() ? Keep::Always : Keep::IfUsed);
      else if (leadsToObjects(TU, Type))
        Thrown = B.add(ir::Unknown{}, /*IsObject=*/true);
      if (Record && !Type->isReferenceType()) {
        recordHandlerByValue(TU, Owner, Caught);
        copyAs(Thrown, nullptr, Record, /*Explicit=*/false,
               Caught->getBeginLoc());
        Thrown =
            newObject(Type, ir::New::Storage::Automatic, Caught->getLocation());
      }
      Places[Caught] = Thrown;
    }
    lowerScope(Try->getHandler(I)->getHandlerBlock());
    B.jump(After);
  }
  B.place(After);
}

void BodyLowering::lowerReturn(const Expr *Result) {
  Value Returned = Result ? lower(Result) : Value::None;
  if (!ReturnsResult || !Result ||
      (Returned == Value::None && !isObject(Result)))
    return leave({End});
  runCleanups(ArrayRef(Locals).take_back(MaxEarlyCleanups));
  B.effect(ir::Return{Returned});
}

void BodyLowering::lowerScope(const Stmt *S) {
  size_t Outside = Locals.size();
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    for (const Stmt *Each : Block->body())
      lowerStatement(Each);
  else if (const auto *If = dyn_cast_or_null<IfStmt>(S))
    lowerIf(If);
  else
    lowerStatement(S);
  runCleanups(ArrayRef(Locals).drop_front(Outside));
  Locals.resize(Outside);
}

void BodyLowering::lowerStatement(const Stmt *S) {
  // Cases nest, and there can be thousands in a row.
  while (isa_and_nonnull<SwitchCase, LabelStmt>(S)) {
    B.place(labelOf(S));
    S = isa<LabelStmt>(S) ? cast<LabelStmt>(S)->getSubStmt()
                          : cast<SwitchCase>(S)->getSubStmt();
  }
  if (!S)
    return;
  if (const auto *E = dyn_cast<Expr>(S)) {
    if (const auto *Call = dyn_cast<CallExpr>(unwrap(E)))
      recordWholeObjectCopy(TU, Owner, Call);
    lower(E);
  } else if (isa<CompoundStmt, IfStmt>(S)) {
    lowerScope(S);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    lowerReturn(Return->getRetValue());
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    lowerStatement(For->getInit());
    lowerLoop(For->getConditionVariableDeclStmt(), For->getCond(),
              For->getBody(), For->getInc());
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    lowerLoop(While->getConditionVariableDeclStmt(), While->getCond(),
              While->getBody(), nullptr);
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    lowerLoop(nullptr, Do->getCond(), Do->getBody(), nullptr,
              /*RunsOnce=*/true);
  } else if (const auto *Each = dyn_cast<CXXForRangeStmt>(S)) {
    lowerStatement(Each->getInit());
    lowerStatement(Each->getRangeStmt());
    lowerStatement(Each->getBeginStmt());
    lowerStatement(Each->getEndStmt());
    lowerLoop(nullptr, Each->getCond(),
              {Each->getLoopVarStmt(), Each->getBody()}, Each->getInc());
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    lowerSwitch(Switch);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    lowerTry(Try);
  } else if (isa<BreakStmt, ContinueStmt>(S)) {
    leave(isa<BreakStmt>(S) ? Break : Continue);
  } else if (const auto *Goto = dyn_cast<GotoStmt>(S)) {
    B.jump(labelOf(Goto->getLabel()->getStmt()));
  } else if (const auto *Computed = dyn_cast<IndirectGotoStmt>(S)) {
    lower(Computed->getTarget());
    jumpToAnyLabel(Owner->getBody());
    B.jump(End);
  } else if (const auto *Assembly = dyn_cast<AsmStmt>(S)) {
    for (const Expr *Input : Assembly->inputs())
      lower(Input);
    for (const Expr *Output : Assembly->outputs())
      escape(lower(Output), Output->getType());
  } else if (const auto *Coroutine = dyn_cast<CoroutineBodyStmt>(S)) {
    lowerStatement(Coroutine->getInitSuspendStmt());
    lowerStatement(Coroutine->getBody());
  } else if (const auto *Finish = dyn_cast<CoreturnStmt>(S)) {
    lowerStatement(Finish->getOperand());
    leave({End});
  } else {
    forEachEvaluatedChild(S, [&](const Stmt *Child) { lowerStatement(Child); });
  }
}

} // namespace vtidy

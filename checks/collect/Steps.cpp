// Reads a body in the order that it runs, keeping track of the condition under
// which each point is reached.

#include "collect/Bodies.h"
#include "collect/Calls.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace vtidy {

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

namespace {

class StepWalker {
public:
  StepWalker(Recorder &R, const NamedDecl *Owner)
      : R(R), Owner(Owner), Objects(R, dyn_cast<FunctionDecl>(Owner)),
        Scalars(R, dyn_cast<FunctionDecl>(Owner), Objects, Steps),
        Memory(R, Owner, Scalars), Calls(R, Owner, Objects, Scalars, Memory) {}

  void initialize(const FieldDecl *Field, const Expr *Value);
  void initializeBase(const Expr *Value);
  void walkBody(const Stmt *Body);
  /// Returns whether any step exposes an object.
  bool finish(Function Result);

private:
  void walk(const Stmt *S);
  void walkStatement(const Stmt *S);
  bool walkControlFlow(const Stmt *S);
  void walkExpression(const Expr *E);
  void walkAssignment(const BinaryOperator *Assignment);
  void declare(const VarDecl *Variable);
  void branch(const Expr *Condition, const Stmt *Then, const Stmt *Else,
              bool UsesValue = true);
  void loop(Truth Entered, ArrayRef<const Stmt *> Parts);
  void walkSwitch(const SwitchStmt *Switch);
  void enter(Truth Condition);
  void leave();
  void store(const Operand &Member, const Operand &Value);
  void add(Step S);

  Recorder &R;
  const NamedDecl *Owner;
  std::vector<Step> Steps;
  Aliases Objects;
  Conditions Scalars;
  Storage Memory;
  CallDescriber Calls;

  /// False where the current point cannot be reached.
  Truth Path{true};
  /// The condition for entering at each label of the enclosing switches.
  llvm::DenseMap<const Stmt *, Truth> Labels;
  unsigned Branches = 0;
  unsigned Jumps = 0;
  bool MayHaveLeft = false;
  bool Early = false;
};

} // namespace

void StepWalker::add(Step S) {
  S.Guard = Path.Number;
  S.Conditional = Branches > 0;
  S.Early = Early;
  Steps.push_back(std::move(S));
}

void StepWalker::store(const Operand &Member, const Operand &Value) {
  if (Member.What == Operand::Kind::Member && !Path.is(false))
    add({.What = Step::Kind::Store, .Left = Member, .Right = Value});
}

/// What cannot be decided rules nothing out.
void StepWalker::enter(Truth Condition) {
  if (Condition != Truth())
    Path = Scalars.both(Path, Condition);
}

void StepWalker::leave() {
  Path = {false};
  MayHaveLeft = true;
}

void StepWalker::branch(const Expr *Condition, const Stmt *Then,
                        const Stmt *Else, bool UsesValue) {
  walk(Condition);
  Truth Holds = Condition ? Scalars.test(Condition) : Truth();
  Truth Before = Path;
  Aliases::Variables Entry = Objects.save();
  llvm::SaveAndRestore Depth(Branches, Branches + (Holds.Constant ? 0 : 1));
  bool Leaves = false;
  auto Take = [&](Truth When, const Stmt *Arm) {
    Path = Before;
    enter(When);
    Truth Start = Path;
    UsesValue ? walk(Arm) : walkStatement(Arm);
    Leaves |= Path != Start;
    return Path;
  };

  Truth AfterThen = Take(Holds, Then);
  Aliases::Variables FromThen = Objects.save();
  Objects.restore(std::move(Entry));
  Truth AfterElse = Take(Scalars.negate(Holds), Else);
  if (AfterElse.is(false))
    Objects.restore(std::move(FromThen));
  else if (!AfterThen.is(false))
    Objects.merge(FromThen);
  Path = Leaves ? Scalars.either(AfterThen, AfterElse) : Before;
}

void StepWalker::loop(Truth Entered, ArrayRef<const Stmt *> Parts) {
  Truth Before = Path;
  Aliases::Variables Entry = Objects.save();
  llvm::SaveAndRestore Depth(Branches, Branches + 1);
  llvm::SaveAndRestore OuterJumps(Jumps);
  enter(Entered);
  size_t First = Steps.size();
  Truth Inside = Path;
  for (const Stmt *Part : Parts) {
    Path = Inside;
    walkStatement(Part);
  }
  Objects.merge(Entry);
  Path = Before;

  // A later round sees what an earlier one stored.
  auto Round = llvm::drop_begin(Steps, First);
  llvm::SmallDenseSet<Id> Stored;
  for (const Step &S : Round)
    if (S.What == Step::Kind::Store)
      Stored.insert(S.Left.Field);
  auto Forget = [&](Operand &Value) {
    if (Stored.contains(Value.Field))
      Value = {};
  };
  for (Step &S : Round) {
    if (S.What != Step::Kind::Store)
      Forget(S.Left);
    Forget(S.Right);
    for (Argument &Each : S.Arguments)
      Forget(Each.Value);
  }
}

void StepWalker::walkSwitch(const SwitchStmt *Switch) {
  walkStatement(Switch->getInit());
  walk(Switch->getConditionVariableDeclStmt());
  walk(Switch->getCond());
  Operand Value = Scalars.operand(Switch->getCond());
  Truth Before = Path;
  Truth AnyCase{false};
  auto Admit = [&](const Stmt *Label, Truth Matches) {
    Path = Before;
    enter(Matches);
    Labels[Label] = Path;
  };
  const SwitchCase *Default = nullptr;
  for (const SwitchCase *Label = Switch->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (!Case) {
      Default = Label;
      continue;
    }
    Truth Matches = Case->caseStmtIsGNURange()
                        ? Truth()
                        : Scalars.equal(Value, Scalars.operand(Case->getLHS()));
    AnyCase = Scalars.either(AnyCase, Matches);
    Admit(Label, Matches);
  }
  if (Default)
    Admit(Default, Scalars.negate(AnyCase));
  loop({false}, Switch->getBody());
  Path = Before;
}

/// Returns whether `S` is a statement that directs control.
bool StepWalker::walkControlFlow(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S)) {
    walkStatement(If->getInit());
    walk(If->getConditionVariableDeclStmt());
    branch(If->getCond(), If->getThen(), If->getElse(), /*UsesValue=*/false);
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    walkStatement(For->getInit());
    walk(For->getConditionVariableDeclStmt());
    walk(For->getCond());
    loop(Scalars.testFirstRound(For->getInit(), For->getCond()),
         {For->getBody(), For->getInc()});
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    walk(While->getConditionVariableDeclStmt());
    walk(While->getCond());
    loop(Scalars.test(While->getCond()), While->getBody());
  } else if (const auto *Each = dyn_cast<CXXForRangeStmt>(S)) {
    walkStatement(Each->getInit());
    walk(Each->getRangeStmt());
    walk(Each->getBeginStmt());
    walk(Each->getEndStmt());
    loop({}, {Each->getLoopVarStmt(), Each->getBody()});
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    // A macro's `do { ... } while (0)` is a plain block.
    if (Scalars.operand(Do->getCond()) != Operand{Operand::Kind::Literal, 0}) {
      loop({}, {Do->getBody(), Do->getCond()});
      return true;
    }
    Truth Before = Path;
    llvm::SaveAndRestore OuterJumps(Jumps, 0U);
    walkStatement(Do->getBody());
    Path = Jumps ? Before : Path;
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    walkSwitch(Switch);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    for (const Stmt *Block : Try->children())
      loop({}, Block);
  } else if (isa<BreakStmt, ContinueStmt, GotoStmt, ReturnStmt, CXXThrowExpr>(
                 S)) {
    forEachEvaluatedChild(S, [&](const Stmt *Child) { walk(Child); });
    Jumps += isa<BreakStmt, ContinueStmt>(S) ? 1 : 0;
    leave();
  } else {
    return false;
  }
  return true;
}

void StepWalker::declare(const VarDecl *Variable) {
  const Expr *Init = Variable->getInit();
  if (!Init)
    return;
  walk(Init);
  Objects.assign(Variable, Init);
  Memory.assign(Variable, Init);
  Scalars.declare(Variable);
}

void StepWalker::walkAssignment(const BinaryOperator *Assignment) {
  const Expr *Target = Assignment->getLHS()->IgnoreParens();
  const Expr *Value = Assignment->getRHS();
  walk(Value);
  const ValueDecl *Variable = nullptr;
  if (const auto *Access = dyn_cast<MemberExpr>(Target)) {
    walk(Access->getBase());
    Memory.observe(Access);
    store(Scalars.member(Access), Scalars.operand(Value));
    if (isa<CXXThisExpr>(Access->getBase()->IgnoreParenImpCasts()))
      Variable = Access->getMemberDecl();
  } else if (const auto *Reference = dyn_cast<DeclRefExpr>(Target)) {
    Variable = Reference->getDecl();
  } else {
    walk(Target);
  }
  if (Variable && !Variable->getType()->isReferenceType()) {
    Objects.assign(Variable, Value);
    Memory.assign(Variable, Value);
  }
}

void StepWalker::walkExpression(const Expr *E) {
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return branch(Choice->getCond(), Choice->getTrueExpr(),
                  Choice->getFalseExpr());
  if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    if (Binary->getOpcode() == BO_Assign)
      return walkAssignment(Binary);
    if (Binary->getOpcode() == BO_LAnd)
      return branch(Binary->getLHS(), Binary->getRHS(), nullptr);
    if (Binary->getOpcode() == BO_LOr)
      return branch(Binary->getLHS(), nullptr, Binary->getRHS());
  }
  // A member that is more than read may change.
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
      Cast && (Cast->isPRValue() || Cast->getType().isConstQualified()))
    if (const auto *Read =
            dyn_cast<MemberExpr>(Cast->getSubExpr()->IgnoreParens())) {
      walk(Read->getBase());
      return Memory.observe(Read);
    }
  forEachEvaluatedChild(E, [&](const Stmt *Child) { walk(Child); });
  if (isa<MemberExpr>(E) && !E->getType().isConstQualified())
    store(Scalars.member(E), {});

  if (!Path.is(false))
    if (std::optional<Step> Call = Calls.describe(E, Steps.size()))
      add(std::move(*Call));
  Memory.observe(E);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    if (const FunctionDecl *Callee = Call->getDirectCallee()) {
      // `handler = [this] { ... }` for a local std::function.
      if (const auto *Local = Callee->getOverloadedOperator() == OO_Equal &&
                                      isa<CXXOperatorCallExpr>(Call) &&
                                      isStandard(Callee)
                                  ? dyn_cast<DeclRefExpr>(Call->getArg(0))
                                  : nullptr)
        Objects.assign(Local->getDecl(), Call->getArg(1));
      if (Callee->isNoReturn())
        leave();
    }
}

void StepWalker::walk(const Stmt *S) {
  if (!S)
    return;
  if (isa<SwitchCase>(S)) {
    Path = Scalars.either(Path, Labels.lookup(S));
    return walkStatement(cast<SwitchCase>(S)->getSubStmt());
  }
  if (isa<LabelStmt>(S))
    Path = {true};
  // Dead code matters only for the labels in it.
  if (Path.is(false) && !isa<CompoundStmt>(S))
    return;
  if (walkControlFlow(S))
    return;
  Objects.UnderCondition = (Branches > 0 || MayHaveLeft) &&
                           !isa<CXXConstructorDecl, CXXDestructorDecl>(Owner);
  if (const auto *E = dyn_cast<Expr>(S))
    return walkExpression(E);
  if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable);
    return;
  }
  if (const auto *Coroutine = dyn_cast<CoroutineBodyStmt>(S))
    return walk(Coroutine->getBody());
  forEachEvaluatedChild(S, [&](const Stmt *Child) { walkStatement(Child); });
}

/// Walks `S` in a place that does not use its value.
void StepWalker::walkStatement(const Stmt *S) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  Calls.Discarded = E ? unwrap(E) : nullptr;
  walk(S);
}

void StepWalker::initialize(const FieldDecl *Field, const Expr *Value) {
  walk(Value);
  Objects.assign(Field, Value);
  Memory.assign(Field, Value);
  if (Operand Known = Scalars.operand(Value);
      Known.What != Operand::Kind::Unknown)
    store({.What = Operand::Kind::Member, .Field = R.id(Field)}, Known);
}

void StepWalker::initializeBase(const Expr *Value) {
  llvm::SaveAndRestore BeforeBases(Early, true);
  walk(Value);
}

void StepWalker::walkBody(const Stmt *Body) {
  Calls.InBody = true;
  walk(Body);
}

bool StepWalker::finish(Function Result) {
  Memory.finish(Steps);
  // A store matters to later calls, and to the callers of a plain function.
  bool Calls = llvm::any_of(Steps, std::mem_fn(&Step::isCall));
  if (!Calls && Result.What != Function::Kind::Plain)
    return false;
  pruneConditions(Steps);
  if (Steps.empty())
    return false;
  bool Exposes =
      llvm::any_of(Steps, [](const Step &S) { return !S.Exposures.empty(); });
  if (Calls)
    Result.Name = R.name(Owner);
  Result.Loc = R.locate(Owner->getLocation());
  Result.Instantiation = isInstantiated(Owner);
  Result.Exposes = Exposes;
  Result.SelfQualifies = llvm::any_of(Steps, std::mem_fn(&Step::SelfQualified));
  Result.Steps = std::move(Steps);
  R.factsOf(Owner).Functions.push_back(std::move(Result));
  return Exposes;
}

bool recordSteps(Recorder &R, const FunctionDecl *D) {
  StepWalker Walker(R, D);
  Function Result{.Self = R.id(D)};
  if (const auto *Method = dyn_cast<CXXMethodDecl>(D))
    Result.Class = R.id(Method->getParent());
  if (isa<CXXDestructorDecl>(D))
    Result.What = Function::Kind::Destructor;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D)) {
    Result.What = Function::Kind::Constructor;
    for (const CXXCtorInitializer *Init : Constructor->inits())
      if (const FieldDecl *Field = Init->getAnyMember())
        Walker.initialize(Field, Init->getInit());
      else
        Walker.initializeBase(Init->getInit());
  }
  Walker.walkBody(D->getBody());
  return Walker.finish(std::move(Result));
}

void recordImplicitConstructor(Recorder &R, const CXXRecordDecl *Record) {
  if (!Record->hasInClassInitializer() || Record->isDependentContext() ||
      !Record->hasDefaultConstructor() ||
      Record->hasUserProvidedDefaultConstructor())
    return;
  StepWalker Walker(R, Record);
  for (const FieldDecl *Field : Record->fields())
    if (const Expr *Init = Field->getInClassInitializer())
      Walker.initialize(Field, Init);
  Walker.finish({.Self = R.id(Record),
                 .Class = R.id(Record),
                 .What = Function::Kind::Constructor});
}

} // namespace vtidy

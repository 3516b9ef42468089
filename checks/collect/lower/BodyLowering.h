// The state of lowering one body. Its methods lie in one file for each kind of
// construct.

#ifndef VTIDY_COLLECT_LOWER_BODYLOWERING_H
#define VTIDY_COLLECT_LOWER_BODYLOWERING_H

#include "collect/Exprs.h"
#include "collect/ObjectTypes.h"
#include "collect/lower/BodyBuilder.h"
#include "collect/lower/TypeRoles.h"
#include "clang/AST/StmtCXX.h"

namespace vtidy {

class BodyLowering {
public:
  /// `Owner` is a function, a global variable, or the class whose default
  /// constructor is lowered.
  BodyLowering(UnitContext &TU, const clang::NamedDecl *Owner)
      : TU(TU), Owner(Owner), End(B.newLabel()) {}

  // Lower.cpp
  void lowerFunction(const clang::FunctionDecl *Definition);
  void lowerGlobal(const clang::VarDecl *Definition);
  void lowerImplicitConstructor(const clang::CXXRecordDecl *Record);

private:
  using Value = ir::Value;
  using Label = ir::Label;
  using Values = std::vector<Value>;
  using Exprs = llvm::ArrayRef<const clang::Expr *>;
  using Expr = clang::Expr;
  using QualType = clang::QualType;

  /// An object whose destructor runs when its scope ends.
  struct Cleanup {
    Value Object;
    const clang::CXXDestructorDecl *Destructor;
    clang::SourceLocation Loc;
  };
  /// Where `break` or `continue` goes, and how many cleanups lie outside.
  struct Exit {
    Label To = Label::None;
    size_t Cleanups = 0;
  };

  // Lower.cpp
  void declareParameters(const clang::FunctionDecl *Function);
  void initializeBase(const clang::CXXConstructorDecl *Constructor,
                      Exprs Arguments, clang::SourceLocation Loc);
  void finish(Function Result);

  // Statements.cpp
  void lowerStatement(const clang::Stmt *S);
  void lowerScope(const clang::Stmt *S);
  void lowerIf(const clang::IfStmt *If);
  void lowerLoop(const clang::Stmt *Header, const Expr *Condition,
                 llvm::ArrayRef<const clang::Stmt *> Parts, const Expr *Step,
                 bool RunsOnce = false);
  void lowerSwitch(const clang::SwitchStmt *Switch);
  void lowerTry(const clang::CXXTryStmt *Try);
  void lowerReturn(const Expr *Result);
  void lowerCondition(const Expr *E, Label Then, Label Else);
  void declare(const clang::VarDecl *Variable);
  Label labelOf(const clang::Stmt *Target);
  void jumpToAnyLabel(const clang::Stmt *Within);
  void destroyLater(std::vector<Cleanup> &List, Value Object, QualType Type,
                    clang::SourceLocation Loc);
  void runCleanups(llvm::ArrayRef<Cleanup> List);
  void leave(const Exit &Through);

  // Expressions.cpp
  /// The cell of a glvalue that is one; else the object, pointer or number.
  Value lower(const Expr *E);
  /// The same, but what is in the cell.
  Value read(const Expr *E);
  Value load(Value Cell, QualType Type);
  void store(Value Cell, Value What);
  Value spill(Value What, QualType Type);
  Value unknown(const Expr *E);
  bool isObject(const Expr *E);
  Value evaluate(const Expr *E);
  Value lowerOperands(const Expr *E);
  Value lowerReference(const clang::ValueDecl *D, const Expr *At);
  Value lowerThis();
  Value memberOf(Value Object, const clang::FieldDecl *Field);
  Value lowerMember(const clang::MemberExpr *Access);
  Value lowerUnary(const clang::UnaryOperator *Unary);
  Value lowerBinary(const clang::BinaryOperator *Binary);
  Value lowerChoice(const Expr *Whole, const Expr *Condition, const Expr *Then,
                    const Expr *Else);
  Value advance(Value Pointer, QualType Pointee, Value Count);
  Value compare(clang::BinaryOperatorKind Operator, Value Left, Value Right);
  Value lowerThrow(const clang::CXXThrowExpr *Throw);
  Value lowerSuspension(const clang::CoroutineSuspendExpr *Await);
  void modify(Value Place);
  void escape(Value Cell, QualType Type);

  // Casts.cpp
  Value lowerCast(const clang::CastExpr *Cast);
  Value convert(Value Operand, ir::Cast::Kind How, QualType From, QualType To,
                clang::SourceLocation Loc);
  /// The types are those that the pointer points to.
  Value reinterpret(Value Pointer, QualType From, QualType To, bool Written,
                    clang::SourceLocation Loc);

  // Objects.cpp
  Value newObject(QualType Type, ir::New::Storage In,
                  clang::SourceLocation Loc);
  /// Builds a prvalue of a class in `Target`, or else in a temporary.
  Value construct(const Expr *E, Value Target);
  Value lowerConstruction(const clang::CXXConstructExpr *E, Value Target);
  Value lowerAggregate(const Expr *List, Exprs Inits, Value Target);
  Value lowerLambda(const clang::LambdaExpr *Lambda, Value Target);
  Value lowerNew(const clang::CXXNewExpr *New);
  Value lowerDelete(const clang::CXXDeleteExpr *Delete);
  void initialize(Value Place, QualType Type, const Expr *Init);
  void initializeMember(Value Object, const clang::FieldDecl *Field,
                        const Expr *Init);
  void copyAs(Value Object, const Expr *Source, const clang::CXXRecordDecl *As,
              bool Explicit, clang::SourceLocation Loc);
  /// Where a library stores `Source` as an `As`.
  void copyIfSubclass(ir::Value Object, const clang::Expr *Source,
                      clang::QualType As, const clang::Expr *At);
  void useMember(Value Object, QualType Type, clang::SourceLocation Loc);

  // Calls.cpp
  Value lowerCall(const clang::CallExpr *E);
  Value lowerIndirectCall(const clang::CallExpr *E);
  Value lowerObject(const Expr *Object);
  void lowerArguments(Exprs Arguments, Values &Into);
  /// For arguments that a library forwards to `Callee`.
  void forwardArguments(const clang::FunctionDecl *Callee, Exprs Arguments,
                        Values &Into);
  Value call(const clang::FunctionDecl *Callee, ir::CallKind How,
             const clang::CXXRecordDecl *Class, Values Arguments,
             clang::SourceLocation Loc, bool GivesObject = false);
  Id useFunction(const clang::FunctionDecl *Callee);
  Value closure(const clang::FunctionDecl *Callee, Values Bound = {});
  Value lowerCallable(const Expr *E);

  // LibraryFunctions.cpp
  Value lowerLibraryCall(const clang::CallExpr *E, const CallParts &Call,
                         const LibraryFunction *Model);
  Value lowerAlgorithm(const clang::CallExpr *E, const CallParts &Call,
                       bool RunsCallables);
  Value lowerByteAccess(const clang::CallExpr *E, const CallParts &Call,
                        const LibraryFunction &Model);
  Value lowerPointerCast(const clang::CallExpr *E, const Expr *Operand,
                         LibraryFunction::Kind Does);
  Value lowerBind(Exprs Arguments);
  /// `Arguments` start with the callable.
  Value invoke(const Expr *E, Exprs Arguments, bool OnThread);
  /// Constructs a `Type` as `Maker` does, and returns the object or content.
  Value constructFrom(const clang::FunctionDecl *Maker, QualType Type,
                      Exprs Arguments, Value Target, const Expr *At);

  // LibraryClasses.cpp
  /// The content of a standard cell that is made from these arguments.
  Value makeContent(QualType Type, Exprs Arguments, const Expr *At);
  Value gather(QualType Type, Exprs Arguments, const Expr *At);
  void addElements(Value Cell, QualType Type, Exprs Arguments, const Expr *At);
  Value elementOf(Value Cell, const Expr *Result);
  Value lowerLibraryMethod(const clang::CallExpr *E, const CallParts &Call,
                           const LibraryFunction *Model);
  Value lowerContainerMethod(const clang::CallExpr *E, const CallParts &Call,
                             QualType Type, Value Cell,
                             LibraryFunction::Kind Does);
  void swap(Value Left, Value Right, QualType Type);

  UnitContext &TU;
  const clang::NamedDecl *Owner;
  BodyBuilder B;
  Label End;
  /// The first parameter: `this`, or the captures of a lambda.
  Value Self = Value::None;
  /// What `this` means in the default member initializers of an aggregate.
  std::optional<Value> Aggregate;
  /// The cell or object of each parameter and local variable.
  llvm::SmallDenseMap<const clang::Decl *, Value, 16> Places;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  clang::FieldDecl *CapturedThis = nullptr;
  llvm::DenseMap<const clang::Stmt *, Label> Labels;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Value> Shared;
  std::vector<Cleanup> Locals, Temporaries;
  Exit Break, Continue;
  /// See Function::DeadCalls.
  llvm::SmallDenseSet<Id> Instantiations;
  /// The construction that a cast, as `Base(x)`, asks for.
  const Expr *Requested = nullptr;
  /// The variable of the innermost handler around the current statement.
  const clang::VarDecl *Handled = nullptr;
  bool InBody = false;
  bool ReturnsResult = false;
  /// It has cast bytes to a class with a vtable pointer.
  bool CastsFromBytes = false;
};

} // namespace vtidy

#endif

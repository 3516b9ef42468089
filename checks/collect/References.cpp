#include "collect/References.h"
#include "collect/Exprs.h"
#include "collect/Uses.h"
#include "clang/AST/Attr.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace vtidy {
namespace {

struct Finder {
  void addReference(const NamedDecl *D);
  void addDestruction(QualType Type);
  void addCall(const CXXMethodDecl *Method, const Expr *Object);
  void addStatement(const Stmt *Node);
  void addFunction(const FunctionDecl *Function);
  void addParts(const CXXRecordDecl *Record);

  UnitContext &TU;
  References Found;
};

} // namespace

void Finder::addReference(const NamedDecl *D) {
  const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
  const auto *Variable = dyn_cast_or_null<VarDecl>(D);
  if (!(Function && !Function->isTrivial()) &&
      !(Variable && Variable->hasGlobalStorage() &&
        !Variable->isStaticLocal()) &&
      !isa_and_nonnull<CXXRecordDecl>(D))
    return;
  // The function pointer that a lambda converts to leads to its operator.
  if (const auto *Conversion = dyn_cast<CXXConversionDecl>(D);
      Conversion && Conversion->getParent()->isLambda())
    addReference(Conversion->getParent()->getLambdaCallOperator());
  Found.Named.push_back(D);
}

void Finder::addDestruction(QualType Type) {
  if (const CXXRecordDecl *Record =
          definitionOf(TU.AST.getBaseElementType(Type)))
    addReference(Record->getDestructor());
}

void Finder::addCall(const CXXMethodDecl *Method, const Expr *Object) {
  if (const CXXMethodDecl *Target = devirtualize(Method, Object))
    addReference(Target);
  else
    Found.Dispatched.push_back(Method);
}

void Finder::addStatement(const Stmt *Node) {
  auto Add = [&](const Stmt *Child) { addStatement(Child); };
  const auto *E = dyn_cast<Expr>(Node);
  if (CallParts Call = E ? dissectCall(E) : CallParts(); Call.Callee) {
    if (Call.isVirtual()) {
      addCall(cast<CXXMethodDecl>(Call.Callee), Call.Object);
      Add(Call.Object);
      llvm::for_each(Call.Arguments, Add);
      return;
    }
    const auto *Construction = dyn_cast<CXXConstructExpr>(E);
    if (!Construction || !Construction->isElidable())
      addReference(Call.Callee);
  } else if (const auto *Reference = dyn_cast<DeclRefExpr>(Node)) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Reference->getDecl());
    if (Method && Method->isVirtual())
      Found.Dispatched.push_back(Method);
    else if (Reference->isNonOdrUse() == NOUR_None)
      addReference(Reference->getDecl());
  } else if (const auto *Access = dyn_cast<MemberExpr>(Node)) {
    addReference(Access->getMemberDecl());
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Node)) {
    addReference(Inherited->getConstructor());
  } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(Node)) {
    addReference(Temporary->getTemporary()->getDestructor());
  } else if (const auto *Throw = dyn_cast<CXXThrowExpr>(Node);
             Throw && Throw->getSubExpr()) {
    addDestruction(Throw->getSubExpr()->getType());
  } else if (const auto *New = dyn_cast<CXXNewExpr>(Node)) {
    addReference(New->getOperatorNew());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Node)) {
    const CXXRecordDecl *Record = definitionOf(Delete->getDestroyedType());
    const CXXDestructorDecl *Destructor =
        Record ? Record->getDestructor() : nullptr;
    if (!Destructor || !Destructor->isVirtual() || Delete->isArrayForm() ||
        Record->isEffectivelyFinal()) {
      addReference(Destructor);
      addReference(Delete->getOperatorDelete());
    }
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D)) {
        addDestruction(Variable->getType());
        Found.HasStaticLocal |=
            Variable->isStaticLocal() && !Variable->isConstexpr();
      }
  } else if (const auto *If = dyn_cast<IfStmt>(Node); If && If->getCond() &&
                                                      !If->hasInitStorage() &&
                                                      !If->hasVarStorage()) {
    // Compilers drop a branch on a constant even without optimization.
    Expr::EvalResult Result;
    if (If->getCond()->EvaluateAsInt(Result, TU.AST)) {
      if (const Stmt *Taken =
              Result.Val.getInt().isZero() ? If->getElse() : If->getThen())
        Add(Taken);
      return;
    }
  } else if (isa<ConstantExpr>(Node) && E->getType()->isArithmeticType()) {
    return;
  }
  forEachEvaluatedChild(Node, Add);
}

void Finder::addParts(const CXXRecordDecl *Record) {
  if (Record->isUnion())
    return;
  for (const FieldDecl *Field : Record->fields())
    addDestruction(Field->getType());
  for (const auto &Bases : {Record->bases(), Record->vbases()})
    for (const CXXBaseSpecifier &Base : Bases)
      addDestruction(Base.getType());
}

void Finder::addFunction(const FunctionDecl *Function) {
  forEachStatement(Function, [&](const Stmt *Node) { addStatement(Node); });
  if (!isa<CXXConstructorDecl, CXXDestructorDecl>(Function))
    return;
  // Both set the vtable pointer.
  const CXXRecordDecl *Record = cast<CXXMethodDecl>(Function)->getParent();
  if (Record->isDynamicClass())
    addReference(Record);
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Function)) {
    if (Destructor->isVirtual())
      addReference(Destructor->getOperatorDelete());
    addParts(Record);
  }
}

References findReferences(UnitContext &TU, const ValueDecl *Definition) {
  Finder Find{TU};
  if (const auto *Variable = dyn_cast<VarDecl>(Definition)) {
    Find.addDestruction(Variable->getType());
    if (Variable->getInit() && !(Variable->hasConstantInitialization() &&
                                 Variable->getType()->isArithmeticType()))
      Find.addStatement(Variable->getInit());
  } else {
    Find.addFunction(cast<FunctionDecl>(Definition));
  }
  return std::move(Find.Found);
}

std::vector<const NamedDecl *>
findPartDestructors(UnitContext &TU, const CXXRecordDecl *Record) {
  Finder Find{TU};
  Find.addParts(Record);
  return std::move(Find.Found.Named);
}

std::vector<const CXXMethodDecl *>
findVtableEntries(const CXXRecordDecl *Record) {
  CXXFinalOverriderMap Final;
  Record->getFinalOverriders(Final);
  llvm::SetVector<const CXXMethodDecl *, std::vector<const CXXMethodDecl *>>
      Methods;
  for (const auto &[Introduced, BySubobject] : Final)
    for (const auto &[Subobject, Overriders] : BySubobject)
      // An abstract class's destructor entries are null: nothing can call them.
      if (const CXXMethodDecl *Method = Overriders.front().Method;
          !Method->isPureVirtual() &&
          !(isa<CXXDestructorDecl>(Method) && Record->isAbstract()))
        Methods.insert(Method);
  return Methods.takeVector();
}

bool isInitializer(UnitContext &TU, const ValueDecl *Definition) {
  if (const auto *Variable = dyn_cast<VarDecl>(Definition))
    return (Variable->getInit() && !Variable->hasConstantInitialization()) ||
           Variable->needsDestruction(TU.AST) != QualType::DK_none;
  return Definition->hasAttr<ConstructorAttr>() ||
         Definition->hasAttr<DestructorAttr>() ||
         cast<FunctionDecl>(Definition)
             ->isReplaceableGlobalAllocationFunction();
}

} // namespace vtidy

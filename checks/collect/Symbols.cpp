#include "collect/Symbols.h"
#include "collect/Bodies.h"
#include "collect/Classes.h"
#include "collect/Uses.h"
#include "clang/AST/Attr.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace vtidy {

void SymbolFinder::request(const NamedDecl *D) {
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    D = Function->getDefinition();
  else if (const auto *Variable = dyn_cast<VarDecl>(D))
    D = Variable->hasGlobalStorage() ? Variable->getDefinition() : nullptr;
  if (D && !D->isTemplated() && !D->isInvalidDecl())
    Requested.insert(D);
}

void SymbolFinder::addReference(const NamedDecl *D, Symbol &S) {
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
    addReference(Conversion->getParent()->getLambdaCallOperator(), S);
  S.References.push_back(R.id(D));
  request(D);
}

void SymbolFinder::addDestruction(QualType Type, Symbol &S) {
  if (const CXXRecordDecl *Record =
          definitionOf(R.AST.getBaseElementType(Type)))
    addReference(Record->getDestructor(), S);
}

void SymbolFinder::addCall(const CXXMethodDecl *Method, const Expr *Object,
                           Symbol &S) {
  if (const CXXMethodDecl *Target = devirtualize(Method, Object))
    addReference(Target, S);
  else
    S.Dispatches.push_back(R.id(Method));
}

void SymbolFinder::addStatement(const Stmt *Node, Symbol &S) {
  auto Add = [&](const Stmt *Child) { addStatement(Child, S); };
  const auto *E = dyn_cast<Expr>(Node);
  if (CallParts Call = E ? dissectCall(E) : CallParts(); Call.Callee) {
    if (Call.isVirtual()) {
      addCall(cast<CXXMethodDecl>(Call.Callee), Call.Object, S);
      Add(Call.Object);
      llvm::for_each(Call.Arguments, Add);
      return;
    }
    const auto *Construction = dyn_cast<CXXConstructExpr>(E);
    if (!Construction || !Construction->isElidable())
      addReference(Call.Callee, S);
  } else if (const auto *Reference = dyn_cast<DeclRefExpr>(Node)) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Reference->getDecl());
    if (Method && Method->isVirtual())
      S.Dispatches.push_back(R.id(Method));
    else if (Reference->isNonOdrUse() == NOUR_None)
      addReference(Reference->getDecl(), S);
  } else if (const auto *Access = dyn_cast<MemberExpr>(Node)) {
    addReference(Access->getMemberDecl(), S);
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Node)) {
    addReference(Inherited->getConstructor(), S);
  } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(Node)) {
    addReference(Temporary->getTemporary()->getDestructor(), S);
  } else if (const auto *Throw = dyn_cast<CXXThrowExpr>(Node);
             Throw && Throw->getSubExpr()) {
    addDestruction(Throw->getSubExpr()->getType(), S);
  } else if (const auto *New = dyn_cast<CXXNewExpr>(Node)) {
    addReference(New->getOperatorNew(), S);
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Node)) {
    const CXXRecordDecl *Record = definitionOf(Delete->getDestroyedType());
    const CXXDestructorDecl *Destructor =
        Record ? Record->getDestructor() : nullptr;
    if (!Destructor || !Destructor->isVirtual() || Delete->isArrayForm() ||
        Record->isEffectivelyFinal()) {
      addReference(Destructor, S);
      addReference(Delete->getOperatorDelete(), S);
    }
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        addDestruction(Variable->getType(), S);
  } else if (const auto *If = dyn_cast<IfStmt>(Node); If && If->getCond() &&
                                                      !If->hasInitStorage() &&
                                                      !If->hasVarStorage()) {
    // Compilers drop a branch on a constant even without optimization.
    Expr::EvalResult Result;
    if (If->getCond()->EvaluateAsInt(Result, R.AST)) {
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

void SymbolFinder::addFunction(const FunctionDecl *Function, Symbol &S) {
  S.Name += R.parameters(Function);
  if (Function->isMain())
    S.What = Symbol::Kind::Main;
  else if (Function->hasAttr<ConstructorAttr>() ||
           Function->hasAttr<DestructorAttr>() ||
           Function->isReplaceableGlobalAllocationFunction())
    S.What = Symbol::Kind::Initializer;
  forEachStatement(Function, [&](const Stmt *Node) { addStatement(Node, S); });

  if (!isa<CXXConstructorDecl, CXXDestructorDecl>(Function))
    return;
  // Both set the vtable pointer, and a constructor that throws destroys what
  // it has built.
  const CXXRecordDecl *Record = cast<CXXMethodDecl>(Function)->getParent();
  if (Record->isDynamicClass())
    addReference(Record, S);
  const auto *Destructor = dyn_cast<CXXDestructorDecl>(Function);
  if (!Destructor || Record->isUnion())
    return;
  if (Destructor->isVirtual())
    addReference(Destructor->getOperatorDelete(), S);
  for (const FieldDecl *Field : Record->fields())
    addDestruction(Field->getType(), S);
  for (const auto &Bases : {Record->bases(), Record->vbases()})
    for (const CXXBaseSpecifier &Base : Bases)
      addDestruction(Base.getType(), S);
}

void SymbolFinder::addVariable(const VarDecl *Variable, Symbol &S) {
  const Expr *Init = Variable->getInit();
  bool Constant = !Init || Variable->hasConstantInitialization();
  bool Destroyed = Variable->needsDestruction(R.AST) != QualType::DK_none;
  S.What = Constant && !Destroyed ? Symbol::Kind::Variable
                                  : Symbol::Kind::Initializer;
  addDestruction(Variable->getType(), S);
  if (Init && !(Constant && Variable->getType()->isArithmeticType()))
    addStatement(Init, S);
}

void SymbolFinder::addVtable(const CXXRecordDecl *Record, Symbol &S) {
  S.What = Symbol::Kind::Vtable;
  S.Class = S.Self;
  CXXFinalOverriderMap Final;
  Record->getFinalOverriders(Final);
  llvm::SetVector<const CXXMethodDecl *> Methods;
  for (const auto &[Introduced, BySubobject] : Final)
    for (const auto &[Subobject, Overriders] : BySubobject)
      Methods.insert(Overriders.front().Method);
  for (const CXXMethodDecl *Method : Methods) {
    // An abstract class's destructor entries are null: nothing can call them.
    bool Destructor = isa<CXXDestructorDecl>(Method);
    if (Method->isPureVirtual() || (Destructor && Record->isAbstract()))
      continue;
    llvm::SetVector<const CXXMethodDecl *> Answered;
    Answered.insert(Method);
    addOverridden(Method, Answered);
    Overrider &Entry = S.Overriders.emplace_back();
    Entry.Method = R.id(Method);
    Entry.AlwaysCalled = Destructor;
    for (const CXXMethodDecl *Each : Answered) {
      Entry.Answers.push_back(R.id(Each));
      Entry.AlwaysCalled |= R.isForeign(Each);
    }
    request(Method);
  }
}

Symbol SymbolFinder::describe(const NamedDecl *D) {
  const auto *Function = dyn_cast<FunctionDecl>(D);
  const auto *Method = dyn_cast<CXXMethodDecl>(D);
  Symbol S{.Self = R.id(D)};
  // Only the edges of a library's symbols are of interest.
  bool Foreign = R.isForeign(D);
  if (!Foreign) {
    S.Name = R.name(D);
    S.Loc = R.locate(D->getLocation());
    S.DeclaredIn = R.locate(D->getCanonicalDecl()->getLocation()).File;
    S.Exported = isExported(R, D);
    S.Internal = !D->isExternallyVisible();
    S.Implicit =
        D->isImplicit() ||
        (Method && (Method->getParent()->isLambda() || Method->isTrivial()));
  }
  if (Method) {
    S.Class = R.id(Method->getParent());
    S.Virtual = Method->isVirtual();
    S.StaticallyBound = !S.Virtual && Method->isInstance() &&
                        !Method->getPrimaryTemplate() &&
                        !isa<CXXConstructorDecl, CXXDestructorDecl>(Method);
  }
  if (Function && !Foreign)
    S.LinkerNames =
        Method ? Mangler.getAllManglings(D) : std::vector{Mangler.getName(D)};

  if (Function)
    addFunction(Function, S);
  else if (const auto *Variable = dyn_cast<VarDecl>(D))
    addVariable(Variable, S);
  else
    addVtable(cast<CXXRecordDecl>(D), S);
  if (Foreign)
    S.Name.clear();
  for (std::vector<Id> *List : {&S.References, &S.Dispatches}) {
    llvm::sort(*List);
    List->erase(llvm::unique(*List), List->end());
  }
  return S;
}

void SymbolFinder::finish() {
  for (size_t I = 0; I < Requested.size(); ++I) {
    const NamedDecl *D = Requested[I];
    Symbol S = describe(D);
    R.linkingFactsOf(D).Symbols.push_back(std::move(S));
  }
}

} // namespace vtidy

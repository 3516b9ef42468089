#include "collect/Symbols.h"
#include "collect/Classes.h"
#include "collect/References.h"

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

void SymbolFinder::addDefinition(const ValueDecl *D, Symbol &S) {
  const auto *Function = dyn_cast<FunctionDecl>(D);
  if (Function)
    S.Name += TU.Names.parameters(Function);
  if (Function && Function->isMain())
    S.What = Symbol::Kind::Main;
  else if (isInitializer(TU, D))
    S.What = Symbol::Kind::Initializer;
  else if (!Function)
    S.What = Symbol::Kind::Variable;
  S.OnDemand =
      S.What != Symbol::Kind::Initializer &&
      isDiscardableGVALinkage(
          Function ? TU.AST.GetGVALinkageForFunction(Function)
                   : TU.AST.GetGVALinkageForVariable(cast<VarDecl>(D)));
  if (const auto *Method = dyn_cast<CXXMethodDecl>(D);
      Method &&
      Method->getCanonicalDecl() == keyFunctionOf(Method->getParent())) {
    S.KeyFunction = true;
    request(Method->getParent());
  }
  References Found = findReferences(TU, D);
  for (const NamedDecl *Each : Found.Named) {
    S.References.push_back(TU.Ids.of(Each));
    request(Each);
  }
  for (const CXXMethodDecl *Each : Found.Dispatched)
    S.Dispatches.push_back(TU.Ids.of(Each));
}

void SymbolFinder::addVtable(const CXXRecordDecl *Record, Symbol &S) {
  S.What = Symbol::Kind::Vtable;
  S.Class = S.Self;
  S.OnDemand = true;
  for (const CXXMethodDecl *Method : findVtableEntries(Record)) {
    llvm::SetVector<const CXXMethodDecl *> Answered;
    Answered.insert(Method);
    addOverridden(Method, Answered);
    Overrider &Entry = S.Overriders.emplace_back();
    Entry.Method = TU.Ids.of(Method);
    Entry.AlwaysCalled = isa<CXXDestructorDecl>(Method);
    for (const CXXMethodDecl *Each : Answered) {
      Entry.Answers.push_back(TU.Ids.of(Each));
      Entry.AlwaysCalled |= TU.Files.isForeign(Each);
    }
    request(Method);
  }
}

Symbol SymbolFinder::describe(const NamedDecl *D) {
  const auto *Function = dyn_cast<FunctionDecl>(D);
  const auto *Method = dyn_cast<CXXMethodDecl>(D);
  Symbol S{.Self = TU.Ids.of(D)};
  // Only the edges of a library's symbols are of interest.
  bool Foreign = TU.Files.isForeign(D);
  if (!Foreign) {
    S.Name = TU.Names.of(D);
    S.Loc = TU.Files.locate(D->getLocation());
    S.DeclaredIn = TU.Files.locate(D->getCanonicalDecl()->getLocation()).File;
    S.Exported = isExported(TU, D);
    S.Instantiation = isInstantiated(D);
    S.Internal = !D->isExternallyVisible();
    S.Implicit =
        D->isImplicit() ||
        (Method && (Method->getParent()->isLambda() || Method->isTrivial()));
  }
  if (Method) {
    S.Class = TU.Ids.of(Method->getParent());
    S.Virtual = Method->isVirtual();
    S.StaticallyBound = !S.Virtual && Method->isInstance() &&
                        !Method->getPrimaryTemplate() &&
                        !isa<CXXConstructorDecl, CXXDestructorDecl>(Method);
  }
  if (Function && !Foreign)
    S.LinkerNames =
        Method ? Mangler.getAllManglings(D) : std::vector{Mangler.getName(D)};

  if (const auto *Value = dyn_cast<ValueDecl>(D))
    addDefinition(Value, S);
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
    TU.Output.factsAt(Detail::Linking, D).Symbols.push_back(std::move(S));
  }
}

} // namespace vtidy

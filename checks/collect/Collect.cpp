// Decides which declarations to collect. Library headers are not walked: of
// their thousands of declarations, only instantiations that derive from a
// project class matter, and the functions that a followed object reaches.

#include "collect/Collect.h"
#include "collect/Bodies.h"
#include "collect/Classes.h"
#include "collect/Linkage.h"
#include "collect/Symbols.h"
#include "collect/Uses.h"
#include "clang/AST/DeclFriend.h"

using namespace clang;

namespace vtidy {
namespace {

class Collector {
public:
  Collector(Recorder &R, Detail Level) : R(R), Uses(R), Linkage(R) {
    if (Level == Detail::Linking)
      Symbols.emplace(R);
  }

  void requestInstantiatedClasses();
  void requestIsFinalQueries();
  void run();

private:
  void visit(const Decl *D);
  void visitClass(const CXXRecordDecl *Record);
  void visitFunction(const FunctionDecl *Function);
  void visitMembers(const DeclContext *Context);
  template <class Template> void visitTemplate(const Template *D);
  void recordIsFinalQuery(ArrayRef<TemplateArgument> Arguments);

  Recorder &R;
  UseFinder Uses;
  LinkageFinder Linkage;
  std::optional<SymbolFinder> Symbols;
};

} // namespace

void Collector::recordIsFinalQuery(ArrayRef<TemplateArgument> Arguments) {
  forEachTag(Arguments, [&](const TagDecl *Tag) {
    const auto *Record = dyn_cast_or_null<CXXRecordDecl>(Tag->getDefinition());
    if (Record && joinsHierarchy(R, Record))
      R.factsApart(Record).Uses.push_back(
          {Use::Kind::AskedIsFinal, R.id(Record)});
  });
}

/// Every class has a type, so this finds `NiceMock<T>` without a walk.
void Collector::requestInstantiatedClasses() {
  // Looking at a class can load more types from a precompiled header.
  for (size_t I = 0; I < R.AST.getTypes().size(); ++I) {
    const auto *Type = dyn_cast<RecordType>(R.AST.getTypes()[I]);
    if (!Type || !Type->isCanonicalUnqualified())
      continue;
    const auto *Record = dyn_cast<CXXRecordDecl>(Type->getDecl());
    if (!Record || !Record->isCompleteDefinition() || Record->isLambda())
      continue;
    if (identifierOf(Record) == "is_final")
      recordIsFinalQuery(argumentsOf(Record));
    if (Record->isDependentContext())
      continue;
    // Generated code in a system folder can derive from a project class too.
    if (isInstantiated(Record)
            ? joinsHierarchy(R, Record) ||
                  (Record->getNumBases() > 0 && !R.isForeign(Record))
            : R.isForeign(Record) && joinsHierarchy(R, Record))
      R.request(Record);
  }
}

void Collector::requestIsFinalQueries() {
  const TranslationUnitDecl *Unit = R.AST.getTranslationUnitDecl();
  for (const NamedDecl *Std : Unit->lookup(&R.AST.Idents.get("std")))
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Std))
      for (const NamedDecl *D :
           Namespace->lookup(&R.AST.Idents.get("is_final_v")))
        if (const auto *Template = dyn_cast<VarTemplateDecl>(D))
          for (const auto *Query : Template->specializations())
            recordIsFinalQuery(Query->getTemplateArgs().asArray());
}

void Collector::visitMembers(const DeclContext *Context) {
  // What comes from a precompiled header was collected with it.
  for (const Decl *D :
       Context->isFileContext() ? Context->noload_decls() : Context->decls())
    if (!D->isFromASTFile() && !D->isImplicit() && !R.isForeign(D))
      R.request(D);
}

template <class Template> void Collector::visitTemplate(const Template *D) {
  R.request(D->getTemplatedDecl());
  for (const auto *Specialization : D->specializations())
    R.request(Specialization);
}

void Collector::visitClass(const CXXRecordDecl *Record) {
  if (!Record->isThisDeclarationADefinition() || Record->isInvalidDecl())
    return;
  // A library's class that is no part of a hierarchy is never requested.
  if (Record->isDynamicClass() || joinsHierarchy(R, Record)) {
    recordClass(R, Record);
    if (Symbols && !Record->isDependentContext())
      recordLayout(R, Record);
  }
  if (R.isForeign(Record))
    return;
  recordSharedNames(R, Record);
  recordImplicitConstructor(R, Record);
  if (const CXXDestructorDecl *Destructor =
          Record->isPolymorphic() ? Record->getDestructor() : nullptr;
      Destructor && Destructor->isImplicit())
    recordDefinition(R, Linkage, Destructor);
  if (!Record->isFromASTFile())
    visitMembers(Record);
}

void Collector::visitFunction(const FunctionDecl *Function) {
  if (!Function->isThisDeclarationADefinition() || Function->isInvalidDecl() ||
      Function->isDeleted())
    return;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && !R.isForeign(Method) && !Method->isImplicit())
    recordDefinition(R, Linkage, Method);
  Linkage.add(Function);
  if (!Function->doesThisDeclarationHaveABody() || !Function->getBody())
    return;
  // Nothing collects an editor's preamble, and there may be no index yet.
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(Function) &&
      !R.isForeign(Function))
    if (const auto *Record = cast<CXXRecordDecl>(Function->getParent());
        Record->isFromASTFile())
      R.request(Record);
  Uses.findInSignature(Function);
  for (const ParmVarDecl *Parameter : Function->parameters())
    Uses.findInType(Parameter, Function);
  // Whether a defaulted function has a body depends on the unit.
  if (!Function->isDefaulted())
    forEachStatement(Function, [&](const Stmt *S) { Uses.find(S, Function); });
  if (Function->isDependentContext())
    return;
  if (recordSteps(R, Function))
    Uses.markExposing(Function);
  if (Symbols && !R.isForeign(Function))
    Symbols->request(Function);
}

void Collector::visit(const Decl *D) {
  if (isa<FunctionDecl, VarDecl, FieldDecl, TypedefNameDecl>(D) &&
      !D->isFromASTFile() && !D->isImplicit())
    Uses.findInType(cast<NamedDecl>(D), D);
  if (const auto *Record = dyn_cast<CXXRecordDecl>(D))
    return visitClass(Record);
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    return visitFunction(Function);
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(D))
    return visitTemplate(Template);
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D))
    return visitTemplate(Template);
  if (const auto *Template = dyn_cast<VarTemplateDecl>(D))
    return visitTemplate(Template);
  if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, TranslationUnitDecl>(D))
    return visitMembers(cast<DeclContext>(D));

  const Expr *Value = nullptr;
  if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
    if (Friend->getFriendDecl())
      R.request(Friend->getFriendDecl());
  } else if (const auto *Alias = dyn_cast<TypedefNameDecl>(D)) {
    const CXXRecordDecl *Record = definitionOf(Alias->getUnderlyingType());
    if (Record && !isInstantiated(Alias) && joinsHierarchy(R, Record))
      R.factsOf(D).Aliases.push_back(
          {wordOf(Alias->getName()), R.patternId(Record)});
  } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
    Value = Variable->getInit();
    if (Variable->hasGlobalStorage() && Variable->getDefinition() == Variable &&
        !Variable->isInvalidDecl())
      Linkage.add(Variable);
    if (Symbols)
      Symbols->request(Variable);
  } else if (const auto *Field = dyn_cast<FieldDecl>(D)) {
    Value = Field->getInClassInitializer();
  } else if (const auto *Assertion = dyn_cast<StaticAssertDecl>(D)) {
    Value = Assertion->getAssertExpr();
  }
  if (Value)
    Uses.find(Value, D);
}

void Collector::run() {
  while (const Decl *D = R.nextRequest())
    visit(D);
  Uses.finish();
  Linkage.finish();
  if (Symbols)
    Symbols->finish();
}

std::vector<Facts> collect(ASTContext &AST, const SkippedRanges &Skipped,
                           StringRef Root, Detail Level,
                           ArrayRef<Decl *> Instantiated) {
  Recorder R(AST, Root);
  Collector C(R, Level);
  // clangd narrows the scope to the declarations of the main file.
  for (const Decl *D : AST.getTraversalScope())
    R.request(D);
  for (const Decl *D : Instantiated)
    if (!R.isForeign(D))
      R.request(D);
  C.requestInstantiatedClasses();
  C.requestIsFinalQueries();
  C.run();
  R.recordFiles(Skipped);
  return R.take();
}

std::vector<File> collectFiles(ASTContext &AST, const SkippedRanges &Skipped,
                               StringRef Root) {
  Recorder R(AST, Root);
  R.recordFiles(Skipped);
  std::vector<File> Files;
  for (const Facts &Set : R.take())
    llvm::append_range(Files, Set.Files);
  return Files;
}

} // namespace vtidy

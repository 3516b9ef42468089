// Decides which declarations to collect. Library headers are not walked: of
// their thousands of declarations, only instantiations that derive from a
// project class matter, and the functions that a followed object reaches.

#include "collect/Collect.h"
#include "collect/Classes.h"
#include "collect/Definitions.h"
#include "collect/Linkage.h"
#include "collect/ObjectTypes.h"
#include "collect/Symbols.h"
#include "collect/Uses.h"
#include "collect/WrittenCode.h"
#include "collect/lower/Lower.h"
#include "clang/AST/DeclFriend.h"
#include "clang/Basic/Module.h"

using namespace clang;

namespace vtidy {
namespace {

class Collector {
public:
  Collector(UnitContext &TU, Detail Level)
      : TU(TU), Level(Level), Uses(TU), Linkage(TU) {
    if (Level >= Detail::Linking)
      Symbols.emplace(TU);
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

  UnitContext &TU;
  Detail Level;
  UseFinder Uses;
  LinkageFinder Linkage;
  std::optional<SymbolFinder> Symbols;
};

} // namespace

void Collector::recordIsFinalQuery(ArrayRef<TemplateArgument> Arguments) {
  forEachTag(Arguments, [&](const TagDecl *Tag) {
    const auto *Record = dyn_cast_or_null<CXXRecordDecl>(Tag->getDefinition());
    if (Record && joinsHierarchy(TU, Record))
      TU.Output.factsApart(Record).Uses.push_back(
          {Use::Kind::AskedIsFinal, TU.Ids.of(Record)});
  });
}

void Collector::requestInstantiatedClasses() {
  forEachCompleteClass(TU, [&](const CXXRecordDecl *Record) {
    if (identifierOf(Record) == "is_final")
      recordIsFinalQuery(argumentsOf(Record));
    if (Record->isDependentContext())
      return;
    // Generated code in a system folder can derive from a project class too.
    if (isInstantiated(Record)
            ? joinsHierarchy(TU, Record) ||
                  (Record->getNumBases() > 0 && !TU.Files.isForeign(Record))
            : TU.Files.isForeign(Record) && joinsHierarchy(TU, Record))
      TU.Pending.request(Record);
  });
}

void Collector::requestIsFinalQueries() {
  const TranslationUnitDecl *Unit = TU.AST.getTranslationUnitDecl();
  for (const NamedDecl *Std : Unit->lookup(&TU.AST.Idents.get("std")))
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Std))
      for (const NamedDecl *D :
           Namespace->lookup(&TU.AST.Idents.get("is_final_v")))
        if (const auto *Template = dyn_cast<VarTemplateDecl>(D))
          for (const auto *Query : Template->specializations())
            recordIsFinalQuery(Query->getTemplateArgs().asArray());
}

void Collector::visitMembers(const DeclContext *Context) {
  // What comes from a precompiled header was collected with it.
  for (const Decl *D : TU.declarationsIn(Context))
    if (!isPrecompiled(D) && !D->isImplicit() && !TU.Files.isForeign(D))
      TU.Pending.request(D);
}

template <class Template> void Collector::visitTemplate(const Template *D) {
  TU.Pending.request(D->getTemplatedDecl());
  for (const auto *Specialization : D->specializations())
    TU.Pending.request(Specialization);
}

void Collector::visitClass(const CXXRecordDecl *Record) {
  if (!Record->isThisDeclarationADefinition() || Record->isInvalidDecl())
    return;
  // A library's class that is no part of a hierarchy is never requested.
  if (Record->isDynamicClass() || joinsHierarchy(TU, Record)) {
    recordClass(TU, Record);
    if (Symbols && !Record->isDependentContext())
      recordLayout(TU, Record);
  }
  if (TU.Files.isForeign(Record))
    return;
  recordClassDefinition(TU, Record);
  recordSharedNames(TU, Record);
  recordSimilarNames(TU, Record);
  recordObjectType(TU, Record);
  lowerImplicitConstructor(TU, Record);
  if (const CXXDestructorDecl *Destructor =
          Record->isPolymorphic() ? Record->getDestructor() : nullptr;
      Destructor && Destructor->isImplicit())
    recordDefinition(TU, Linkage, Destructor);
  if (!isPrecompiled(Record))
    visitMembers(Record);
}

void Collector::visitFunction(const FunctionDecl *Function) {
  if (!Function->isThisDeclarationADefinition() || Function->isInvalidDecl() ||
      Function->isDeleted())
    return;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && !TU.Files.isForeign(Method) && !Method->isImplicit())
    recordDefinition(TU, Linkage, Method);
  Linkage.add(Function);
  if (!Function->doesThisDeclarationHaveABody() || !Function->getBody())
    return;
  // Nothing collects an editor's preamble, and there may be no index yet.
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(Function) &&
      !TU.Files.isForeign(Function))
    if (const auto *Record = cast<CXXRecordDecl>(Function->getParent());
        isPrecompiled(Record) && TU.isOnDemand(Record))
      TU.Pending.request(Record);
  Uses.findInSignature(Function);
  for (const ParmVarDecl *Parameter : Function->parameters())
    Uses.findInType(Parameter, Function);
  // Whether a defaulted function has a body depends on the unit.
  if (!Function->isDefaulted())
    forEachStatement(Function, [&](const Stmt *S) { Uses.find(S, Function); });
  if (Function->isDependentContext())
    return;
  lowerFunction(TU, Function);
  if (Symbols && !TU.Files.isForeign(Function))
    Symbols->request(Function);
}

void Collector::visit(const Decl *D) {
  if (isa<FunctionDecl, VarDecl, FieldDecl, TypedefNameDecl>(D) &&
      !isPrecompiled(D) && !D->isImplicit())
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
      TU.Pending.request(Friend->getFriendDecl());
  } else if (const auto *Alias = dyn_cast<TypedefNameDecl>(D)) {
    const CXXRecordDecl *Record = definitionOf(Alias->getUnderlyingType());
    if (Record && !isInstantiated(Alias) && joinsHierarchy(TU, Record))
      TU.Output.factsOf(D).Aliases.push_back(
          {wordOf(Alias->getName()), TU.Ids.ofPattern(Record)});
  } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
    Value = Variable->getInit();
    if (Variable->hasGlobalStorage() && Variable->getDefinition() == Variable &&
        !Variable->isInvalidDecl()) {
      Linkage.add(Variable);
      lowerGlobal(TU, Variable);
    }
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
  while (const Decl *D = TU.Pending.next())
    visit(D);
  Linkage.finish();
  if (Symbols)
    Symbols->finish();
  if (Level == Detail::Refactoring)
    recordWrittenCode(TU, Symbols->reached());
}

static Facts namesOfAll(const UnitContext &TU) {
  Facts Result;
  for (const auto &[D, Self] : TU.Ids.given())
    if (const auto *Named = dyn_cast<NamedDecl>(D))
      Result.Names.push_back({Self, TU.Names.of(Named)});
  return Result;
}

std::vector<Facts> collect(ASTContext &AST, const SkippedRanges &Skipped,
                           StringRef Root, const CollectOptions &How) {
  UnitContext TU(AST, Root);
  TU.PreambleIsCollected = How.PreambleIsCollected;
  Collector C(TU, How.Level);
  // clangd narrows the scope to the declarations of the main file.
  for (const Decl *D : AST.getTraversalScope())
    TU.Pending.request(D);
  for (const Decl *D : How.Instantiated)
    if (!TU.Files.isForeign(D))
      TU.Pending.request(D);
  C.requestInstantiatedClasses();
  C.requestIsFinalQueries();
  C.run();
  std::vector<Facts> Result = TU.Output.finish(Skipped);
  if (const Module *Own = AST.getCurrentNamedModule();
      Own && Own->isInterfaceOrPartition()) {
    Id Main =
        TU.Files.fileOf(TU.SM.getLocForStartOfFile(TU.SM.getMainFileID()));
    for (Facts &Set : Result)
      for (File &Each : Set.Files)
        Each.Importable = Set.InFile == Main;
  }
  if (How.NamesAll)
    Result.push_back(namesOfAll(TU));
  return Result;
}

std::vector<File> collectFiles(ASTContext &AST, const SkippedRanges &Skipped,
                               StringRef Root) {
  std::vector<File> Files;
  for (auto &[Self, Record] :
       SourceFiles(AST.getSourceManager(), Root).describe(Skipped))
    Files.push_back(std::move(Record));
  return Files;
}

} // namespace vtidy

#include "collect/WrittenCode.h"
#include "collect/Classes.h"
#include "collect/Exprs.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;

namespace vtidy {

/// A class with no vtable has a record only at this level of detail.
static void recordPlainClass(UnitContext &TU, const CXXRecordDecl *Record) {
  if (!Record->isThisDeclarationADefinition() || Record->isInvalidDecl() ||
      Record->isLambda() || TU.Files.isForeign(Record) ||
      Record->isDynamicClass() || joinsHierarchy(TU, Record))
    return;
  Facts &Set = TU.Output.factsAt(Detail::Refactoring, Record);
  Set.Classes.push_back(describeClass(TU, Record));
  if (!Record->isDependentContext())
    Set.Layouts.push_back(
        {.Class = TU.Ids.of(Record),
         .Size = uint64_t(
             TU.AST.getASTRecordLayout(Record).getSize().getQuantity())});
}

namespace {

/// Unlike the rest of the collector, it sees types and unevaluated operands.
class WrittenCodeVisitor : public RecursiveASTVisitor<WrittenCodeVisitor> {
public:
  WrittenCodeVisitor(UnitContext &TU, const Decl *Owner)
      : TU(TU), Owner(Owner) {}

  // NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
  bool VisitDecl(const Decl *D) {
    if (const auto *Record = dyn_cast<CXXRecordDecl>(D))
      recordPlainClass(TU, Record);
    else if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
      addAlias(Alias);
    else if (const auto *Using = dyn_cast<UnresolvedUsingValueDecl>(D))
      add(Using->getDeclName(), Using->getLocation());
    else if (const auto *Named = dyn_cast<NamedDecl>(D))
      recordDeclaration(TU, Named);
    recordClassUses(TU, D);
    return true;
  }

  bool VisitStmt(const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      add(Name->getDecl(), Name->getLocation());
    } else if (const auto *Access = dyn_cast<MemberExpr>(S)) {
      add(Access->getMemberDecl(), Access->getExprLoc());
    } else if (const auto *Made = dyn_cast<CXXConstructExpr>(S)) {
      add(Made->getConstructor(), Made->getLocation());
    } else if (const auto *Overloads = dyn_cast<OverloadExpr>(S)) {
      add(Overloads->getName(), Overloads->getNameLoc());
      for (const NamedDecl *Each : Overloads->decls())
        add(Each->getUnderlyingDecl(), Overloads->getNameLoc());
    } else if (const auto *Open = dyn_cast<CXXDependentScopeMemberExpr>(S)) {
      add(Open->getMember(), Open->getMemberLoc());
    } else if (const auto *Scoped = dyn_cast<DependentScopeDeclRefExpr>(S)) {
      add(Scoped->getDeclName(), Scoped->getLocation());
    }
    recordClassUses(TU, S, Owner);
    return true;
  }
  // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

private:
  Facts &facts() { return TU.Output.factsAt(Detail::Refactoring, Owner); }

  void add(const NamedDecl *Target, SourceLocation Loc) {
    if (Id Self = referenceTo(TU, Target); Self != Id::None)
      facts().References.push_back(
          {Self, TU.Files.locate(Loc), Loc.isMacroID()});
  }
  void add(DeclarationName Name, SourceLocation Loc) {
    facts().References.push_back(
        {idOf(Name.getAsString()), TU.Files.locate(Loc)});
  }
  void addAlias(const TypedefNameDecl *Alias) {
    const CXXRecordDecl *Record = definitionOf(Alias->getUnderlyingType());
    if (Record && !TU.Files.isForeign(Record) && !joinsHierarchy(TU, Record))
      facts().Aliases.push_back(
          {wordOf(Alias->getName()), TU.Ids.ofPattern(Record)});
  }

  UnitContext &TU;
  const Decl *Owner;
};

} // namespace

static void walkWritten(UnitContext &TU, const DeclContext *Context) {
  // What comes from a precompiled header was collected with it.
  for (Decl *D : TU.declarationsIn(Context)) {
    if (isPrecompiled(D) || D->isImplicit() || TU.Files.isForeign(D))
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(D))
      walkWritten(TU, cast<DeclContext>(D));
    else
      WrittenCodeVisitor(TU, D).TraverseDecl(D);
  }
}

static void walkInstantiated(UnitContext &TU, const Stmt *S,
                             const FunctionDecl *Owner) {
  recordClassUses(TU, S, Owner);
  if (const auto *Locals = dyn_cast<DeclStmt>(S);
      Locals && !TU.Files.isForeign(Owner))
    for (const Decl *Each : Locals->decls())
      recordClassUses(TU, Each);
  forEachEvaluatedChild(
      S, [&](const Stmt *Child) { walkInstantiated(TU, Child, Owner); });
}

void recordWrittenCode(UnitContext &TU, ArrayRef<const NamedDecl *> Reached) {
  walkWritten(TU, TU.AST.getTranslationUnitDecl());
  for (const NamedDecl *D : Reached)
    if (const auto *Function = dyn_cast<FunctionDecl>(D);
        Function && isInstantiated(Function))
      forEachStatement(
          Function, [&](const Stmt *S) { walkInstantiated(TU, S, Function); });
  forEachCompleteClass(TU, [&](const CXXRecordDecl *Record) {
    if (!isInstantiated(Record))
      return;
    recordPlainClass(TU, Record);
    recordClassUses(TU, Record);
  });
}

} // namespace vtidy

// Finds the names that a class shares with its bases, and describes each
// declaration well enough for a rule to tell hiding from design.

#include "collect/Classes.h"
#include "collect/Spelling.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace vtidy {
namespace {

struct Ancestor {
  const CXXRecordDecl *Record;
  bool Private;
};

/// Hashes what an inline body does, by names rather than by declarations, so
/// that a template's member compares equal whether instantiated or not.
class BehaviourHasher {
public:
  BehaviourHasher(Recorder &R, const CXXRecordDecl *Subclass)
      : R(R), Subclass(patternOf(Subclass)) {}

  Id hash(const FunctionDecl *Function) {
    const FunctionDecl *Definition = nullptr;
    const Stmt *Body = patternOf(Function)->getBody(Definition);
    if (!Body || !Definition->isInlined() || isStandard(Function))
      return Id::None;
    for (const ParmVarDecl *Parameter : Definition->parameters())
      Locals.insert(Parameter);
    add(Body);
    return idOf(Text);
  }

private:
  void add(const Stmt *S) {
    if (const auto *E = dyn_cast_or_null<Expr>(S))
      S = E->IgnoreParenImpCasts();
    if (!S || isa<CXXThisExpr>(S))
      return;
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D)) {
          Locals.insert(Variable);
          Out << R.name(Variable->getType());
          // Each copy of the body has a static of its own.
          if (Variable->isStaticLocal())
            Out << uint64_t(R.id(Variable));
        }
    addOwnMeaning(S);
    Out << '(';
    for (const Stmt *Child : S->children())
      add(Child);
    Out << ')';
  }

  void addOwnMeaning(const Stmt *S) {
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
      return addName(Reference->getDecl());
    if (const auto *Access = dyn_cast<MemberExpr>(S)) {
      Out << (Access->hasQualifier() ? "::" : "");
      return addName(Access->getMemberDecl());
    }
    if (const auto *Access = dyn_cast<CXXDependentScopeMemberExpr>(S)) {
      Out << Access->getMember();
      return;
    }
    Out << S->getStmtClassName();
    if (const auto *Binary = dyn_cast<BinaryOperator>(S))
      Out << Binary->getOpcode();
    else if (const auto *Unary = dyn_cast<UnaryOperator>(S))
      Out << Unary->getOpcode();
    else if (const auto *Overloads = dyn_cast<OverloadExpr>(S))
      Out << Overloads->getName();
    else if (isa<ExplicitCastExpr, CXXNewExpr, CXXConstructExpr,
                 CXXUnresolvedConstructExpr>(S))
      Out << R.name(cast<Expr>(S)->getType());
    else if (isa<Expr>(S) && S->children().empty())
      S->printPretty(Out, nullptr, R.AST.getPrintingPolicy());
  }

  void addName(const ValueDecl *D) {
    if (Locals.contains(D))
      Out << '$' << llvm::find(Locals, D) - Locals.begin();
    else if (!D->isCXXClassMember())
      Out << R.name(D);
    else
      Out << (isOwn(D) ? "own " : "") << D->getDeclName();
  }

  /// The subclass's own member is not the base's of that name.
  bool isOwn(const ValueDecl *D) const {
    const DeclContext *Parent = D->getDeclContext();
    return Subclass->Encloses(Parent);
  }

  Recorder &R;
  const CXXRecordDecl *Subclass;
  llvm::SetVector<const ValueDecl *> Locals;
  std::string Text;
  llvm::raw_string_ostream Out{Text};
};

class SharedNameFinder {
public:
  SharedNameFinder(Recorder &R, const CXXRecordDecl *Record)
      : R(R), Record(Record) {
    // Breadth first, so that the nearest base comes first.
    Ancestors.push_back({Record, false});
    llvm::DenseSet<std::pair<const Decl *, int>> Seen;
    for (size_t I = 0; I < Ancestors.size(); ++I)
      for (const CXXBaseSpecifier &Base : Ancestors[I].Record->bases()) {
        const CXXRecordDecl *Parent = definitionOf(Base.getType());
        bool Private =
            Ancestors[I].Private || Base.getAccessSpecifier() == AS_private;
        if (Parent && Seen.insert({Parent, Private}).second)
          Ancestors.push_back({Parent, Private});
      }
  }

  void record(DeclarationName Name, ArrayRef<const NamedDecl *> Own);

private:
  Member describe(const NamedDecl *D);
  void findVisible(const CXXRecordDecl *In, DeclarationName Name,
                   llvm::SmallPtrSetImpl<const Decl *> &Seen);
  bool isCrtp(const CXXRecordDecl *Base) const;
  std::optional<Edit> addUsing(const CXXRecordDecl *Base, const NamedDecl *Own);

  Recorder &R;
  const CXXRecordDecl *Record;
  /// Starts with the class itself.
  std::vector<Ancestor> Ancestors;
};

} // namespace

static bool canHide(const NamedDecl *D) {
  return isa<CXXMethodDecl, FunctionTemplateDecl, FieldDecl, VarDecl>(D) &&
         !D->isImplicit() && D->getDeclName() &&
         !isa_and_nonnull<CXXConstructorDecl, CXXDestructorDecl,
                          CXXDeductionGuideDecl>(D->getAsFunction());
}

static bool isOverride(const NamedDecl *D) {
  const auto *Method = dyn_cast<CXXMethodDecl>(D);
  return Method && Method->size_overridden_methods() > 0;
}

Member SharedNameFinder::describe(const NamedDecl *D) {
  const auto *Method = cast_or_null<CXXMethodDecl>(D->getAsFunction());
  // An instantiated member takes the location of its definition.
  const Decl *Written = Method ? patternOf(Method)->getCanonicalDecl() : D;
  Member M{.Self = R.id(Method ? Method : D),
           .Pattern = R.id(Written),
           .Loc = R.locate(Written->getLocation()),
           .Function = Method != nullptr,
           .Static = Method ? Method->isStatic() : isa<VarDecl>(D),
           .Template = isa<FunctionTemplateDecl>(D),
           .Private = D->getAccess() == AS_private,
           .FromMacro = Written->getLocation().isMacroID()};
  if (!Method)
    return M;
  const auto *Prototype = Method->getType()->castAs<FunctionProtoType>();
  for (QualType Parameter : Prototype->param_types())
    M.Parameters.push_back(idOf(R.name(Parameter.getUnqualifiedType())));
  if (Prototype->isVariadic())
    M.Parameters.push_back(Id::None);
  M.Qualifiers = Method->getMethodQualifiers().getCVRQualifiers() |
                 Method->getRefQualifier() << 3;
  M.Behaviour = BehaviourHasher(R, Record).hash(Method);
  M.Virtual = Method->isVirtual();
  M.Deleted = Method->isDeleted();
  return M;
}

/// Adds the members that lookup finds in the bases of `In`, and the bases that
/// it searches.
void SharedNameFinder::findVisible(const CXXRecordDecl *In,
                                   DeclarationName Name,
                                   llvm::SmallPtrSetImpl<const Decl *> &Seen) {
  for (const CXXBaseSpecifier &Base : In->bases()) {
    const CXXRecordDecl *Parent = definitionOf(Base.getType());
    if (!Parent || !Seen.insert(Parent).second)
      continue;
    DeclContext::lookup_result Found = Parent->lookup(Name);
    for (const NamedDecl *D : Found)
      Seen.insert(D->getUnderlyingDecl()->getCanonicalDecl());
    if (Found.empty())
      findVisible(Parent, Name, Seen);
  }
}

bool SharedNameFinder::isCrtp(const CXXRecordDecl *Base) const {
  bool Crtp = false;
  for (const TemplateArgument &Argument : argumentsOf(Base)) {
    const CXXRecordDecl *Given = Argument.getKind() == TemplateArgument::Type
                                     ? definitionOf(Argument.getAsType())
                                     : nullptr;
    Crtp |= Given && Given->isDerivedFrom(Base);
  }
  return Crtp;
}

std::optional<Edit> SharedNameFinder::addUsing(const CXXRecordDecl *Base,
                                               const NamedDecl *Own) {
  // The injected class name needs no namespace or arguments, but it is not
  // found in a dependent base, and must not be shared with another class.
  if (isInstantiated(Record) || !Base->getIdentifier())
    return std::nullopt;
  bool Shared = llvm::any_of(Ancestors, [&](const Ancestor &Other) {
    return Other.Record != Base && Other.Record->getName() == Base->getName();
  });
  if (Shared && Base->isLocalClass())
    return std::nullopt;
  std::string Qualifier = Shared ? "::" + R.name(Base) : Base->getName().str();
  return addMember(R, Own,
                   "using " + Qualifier + "::" + Own->getNameAsString() + ";");
}

void SharedNameFinder::record(DeclarationName Name,
                              ArrayRef<const NamedDecl *> Own) {
  auto Declaring = llvm::make_filter_range(
      llvm::drop_begin(Ancestors), [&](const Ancestor &Base) {
        return llvm::any_of(Base.Record->lookup(Name), canHide);
      });
  if (Declaring.empty())
    return;

  SharedName C{.ClassName = R.name(Record), .Name = Name.getAsString()};
  for (const Ancestor &Each : Ancestors)
    C.Lineage.push_back(R.id(Each.Record));
  llvm::SetVector<const CXXMethodDecl *> Overridden;
  for (const NamedDecl *D : Own) {
    C.Own.emplace_back(describe(D)).Override = isOverride(D);
    if (isOverride(D))
      addOverridden(cast<CXXMethodDecl>(D), Overridden);
  }
  llvm::SmallPtrSet<const Decl *, 16> Visible, Restored;
  findVisible(Record, Name, Visible);
  for (const NamedDecl *D : Record->lookup(Name))
    if (isa<UsingShadowDecl>(D))
      Restored.insert(D->getUnderlyingDecl()->getCanonicalDecl());

  for (const Ancestor &Base : Declaring) {
    Inherited &From = C.Bases.emplace_back();
    From.ClassName = R.name(Base.Record);
    From.PrivateInheritance = Base.Private;
    From.Crtp = isCrtp(Base.Record);
    From.Allocator = isStandard(Base.Record) &&
                     identifierOf(Base.Record).ends_with("allocator");
    From.AddUsing = addUsing(Base.Record, Own.front());
    for (const NamedDecl *D : Base.Record->lookup(Name)) {
      if (!canHide(D))
        continue;
      D = cast<NamedDecl>(D->getCanonicalDecl());
      Member &M = From.Members.emplace_back(describe(D));
      M.Override = Overridden.contains(dyn_cast<CXXMethodDecl>(D));
      M.Visible = Visible.contains(D);
      M.Restored = Restored.contains(D);
    }
    // Lookup order differs between a parsed and a precompiled class.
    llvm::sort(From.Members, [](const Member &A, const Member &B) {
      return std::tie(A.Loc, A.Self) < std::tie(B.Loc, B.Self);
    });
  }
  R.factsOf(Record).SharedNames.push_back(std::move(C));
}

void recordSharedNames(Recorder &R, const CXXRecordDecl *Record) {
  if (Record->getNumBases() == 0)
    return;
  llvm::MapVector<DeclarationName, SmallVector<const NamedDecl *, 2>> ByName;
  for (const Decl *D : Record->decls())
    if (const auto *Named = dyn_cast<NamedDecl>(D); Named && canHide(Named))
      ByName[Named->getDeclName()].push_back(Named);

  // Only an instantiation can tell whether these override.
  bool Dependent = Record->isDependentContext();
  auto IsUndecided = [&](const NamedDecl *D) {
    const FunctionDecl *Function = D->getAsFunction();
    return Dependent && Function &&
           (Record->hasAnyDependentBases() ||
            llvm::any_of(Function->parameters(), [](const ParmVarDecl *P) {
              return P->getType()->isDependentType();
            }));
  };
  std::optional<SharedNameFinder> Finder;
  for (const auto &[Name, Own] : ByName) {
    if (llvm::all_of(Own, isOverride) || llvm::any_of(Own, IsUndecided))
      continue;
    if (!Finder)
      Finder.emplace(R, Record);
    Finder->record(Name, Own);
  }
}

} // namespace vtidy

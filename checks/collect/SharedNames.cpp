// Finds the names that a class shares with its bases, and describes each
// declaration well enough for a rule to tell hiding from design.

#include "collect/Classes.h"
#include "collect/Spelling.h"
#include "facts/LibraryModels.h"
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
  BehaviourHasher(UnitContext &TU, const CXXRecordDecl *Subclass)
      : TU(TU), Subclass(patternOf(Subclass)) {}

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
          Out << TU.Names.of(Variable->getType());
          // Each copy of the body has a static of its own.
          if (Variable->isStaticLocal())
            Out << uint64_t(TU.Ids.of(Variable));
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
      // An override answers the same calls as the base's method.
      const ValueDecl *Named = Access->getMemberDecl();
      if (const auto *Method = dyn_cast<CXXMethodDecl>(Named);
          Method && !Access->hasQualifier() &&
          Method->size_overridden_methods() > 0 && isOwn(Method))
        Named = *Method->begin_overridden_methods();
      return addName(Named);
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
      Out << TU.Names.of(cast<Expr>(S)->getType());
    else if (isa<Expr>(S) && S->children().empty())
      S->printPretty(Out, nullptr, TU.AST.getPrintingPolicy());
  }

  void addName(const ValueDecl *D) {
    if (Locals.contains(D))
      Out << '$' << llvm::find(Locals, D) - Locals.begin();
    else if (!D->isCXXClassMember())
      Out << TU.Names.of(D);
    else
      Out << (isOwn(D) ? "own " : "") << D->getDeclName();
  }

  /// The subclass's own member is not the base's of that name.
  bool isOwn(const ValueDecl *D) const {
    const DeclContext *Parent = D->getDeclContext();
    return Subclass->Encloses(Parent);
  }

  UnitContext &TU;
  const CXXRecordDecl *Subclass;
  llvm::SetVector<const ValueDecl *> Locals;
  std::string Text;
  llvm::raw_string_ostream Out{Text};
};

class SharedNameFinder {
public:
  SharedNameFinder(UnitContext &TU, const CXXRecordDecl *Record)
      : TU(TU), Record(Record) {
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
  Inherited::Relation relationTo(const Ancestor &Base,
                                 DeclarationName Name) const;
  std::string qualifierOf(const CXXRecordDecl *Base) const;

  UnitContext &TU;
  const CXXRecordDecl *Record;
  /// Starts with the class itself.
  std::vector<Ancestor> Ancestors;
};

} // namespace

static bool canHide(const NamedDecl *D) {
  return isa<CXXMethodDecl, FunctionTemplateDecl, FieldDecl, IndirectFieldDecl,
             VarDecl>(D) &&
         (!D->isImplicit() || isa<IndirectFieldDecl>(D)) && D->getDeclName() &&
         !isa_and_nonnull<CXXConstructorDecl, CXXDestructorDecl,
                          CXXDeductionGuideDecl>(D->getAsFunction());
}

static bool isOverride(const NamedDecl *D) {
  const auto *Method = dyn_cast<CXXMethodDecl>(D);
  return Method && Method->size_overridden_methods() > 0;
}

/// An instantiated member takes the location of its definition, so this goes
/// back to the declaration in the class.
static const Decl *writtenDeclOf(const NamedDecl *D) {
  const FunctionDecl *Function = D->getAsFunction();
  return Function ? patternOf(Function)->getCanonicalDecl() : D;
}

static Id kindOf(UnitContext &TU, QualType Type) {
  Type = Type.getNonReferenceType();
  if (Type->isArithmeticType() || Type->isUnscopedEnumerationType())
    return Id::None;
  while (Type->isPointerType())
    Type = Type->getPointeeType();
  for (const CXXRecordDecl *Record = definitionOf(Type);
       Record && !Record->isDependentContext() && Record->getNumBases() > 0 &&
       Record->isPolymorphic();
       Record = definitionOf(Type))
    Type = Record->bases_begin()->getType();
  return idOf(TU.Names.of(Type.getCanonicalType().getUnqualifiedType()));
}

static bool narrows(const NamedDecl *Own, const NamedDecl *Base) {
  auto ResultOf = [](const NamedDecl *D) -> const CXXRecordDecl * {
    const auto *Method = dyn_cast<CXXMethodDecl>(D);
    return Method && Method->param_empty()
               ? pointeeClassOf(Method->getReturnType())
               : nullptr;
  };
  const CXXRecordDecl *Narrow = ResultOf(Own), *Wide = ResultOf(Base);
  return Narrow && Wide && Narrow->isDerivedFrom(Wide);
}

Member SharedNameFinder::describe(const NamedDecl *D) {
  if (const auto *Indirect = dyn_cast<IndirectFieldDecl>(D))
    D = Indirect->getAnonField();
  const auto *Method = cast_or_null<CXXMethodDecl>(D->getAsFunction());
  const Decl *Written = writtenDeclOf(D);
  Member M{.Self = TU.Ids.of(Method ? Method : D),
           .Pattern = TU.Ids.of(Written),
           .Loc = TU.Files.locate(Written->getLocation()),
           .Static = Method ? Method->isStatic() : isa<VarDecl>(D)};
  if (!Method) {
    if (const auto *Data = dyn_cast<ValueDecl>(D))
      M.DataKind = kindOf(TU, Data->getType());
    return M;
  }
  M.Function = MemberFunction{
      .Result = kindOf(TU, Method->getDeclaredReturnType()),
      .Defaults = Method->getNumParams() - Method->getMinRequiredArguments(),
      .Qualifiers = Method->getMethodQualifiers().getCVRQualifiers() |
                    Method->getRefQualifier() << 3,
      .Behaviour = BehaviourHasher(TU, Record).hash(Method),
      .Template = isa<FunctionTemplateDecl>(D),
      .Virtual = Method->isVirtual(),
      .Deleted = Method->isDeleted()};
  std::vector<Id> &Parameters = M.Function->Parameters;
  const auto *Prototype = Method->getType()->castAs<FunctionProtoType>();
  for (QualType Parameter : Prototype->param_types()) {
    Parameters.push_back(idOf(TU.Names.of(Parameter.getUnqualifiedType())));
    M.Function->ParameterKinds.push_back(kindOf(TU, Parameter));
  }
  if (Prototype->isVariadic())
    Parameters.push_back(Id::None);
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

Inherited::Relation SharedNameFinder::relationTo(const Ancestor &Base,
                                                 DeclarationName Name) const {
  using enum Inherited::Relation;
  // A public base can pass a member of its private one on, with `using`.
  auto Republishes = [&](const Ancestor &Between) {
    return !Between.Private && Between.Record != Record &&
           llvm::any_of(Between.Record->lookup(Name), [&](const NamedDecl *D) {
             return isa<UsingShadowDecl>(D) && D->getAccess() != AS_private &&
                    D->getUnderlyingDecl()->getDeclContext() == Base.Record;
           });
  };
  if (Base.Private && llvm::none_of(Ancestors, Republishes))
    return Private;
  if (isCrtp(Base.Record))
    return Crtp;
  const auto *Ours = dyn_cast<ClassTemplateSpecializationDecl>(Record),
             *Theirs = dyn_cast<ClassTemplateSpecializationDecl>(Base.Record);
  if (Ours && Theirs &&
      declaresSameEntity(Ours->getSpecializedTemplate(),
                         Theirs->getSpecializedTemplate()))
    return SameTemplate;
  return isStandard(Base.Record) && offersDefaults(identifierOf(Base.Record))
             ? LibraryDefaults
             : Ordinary;
}

std::string SharedNameFinder::qualifierOf(const CXXRecordDecl *Base) const {
  // The injected class name needs no namespace or arguments, but it is not
  // found in a dependent base, and must not be shared with another class.
  if (isInstantiated(Record) || !Base->getIdentifier())
    return "";
  bool Shared = llvm::any_of(Ancestors, [&](const Ancestor &Other) {
    return Other.Record != Base && Other.Record->getName() == Base->getName();
  });
  if (!Shared)
    return Base->getName().str();
  return Base->isLocalClass() ? "" : "::" + TU.Names.of(Base);
}

void SharedNameFinder::record(DeclarationName Name,
                              ArrayRef<const NamedDecl *> Own) {
  auto Declaring = llvm::make_filter_range(
      llvm::drop_begin(Ancestors), [&](const Ancestor &Base) {
        return llvm::any_of(Base.Record->lookup(Name), canHide);
      });
  if (Declaring.empty())
    return;

  SharedName C{.ClassName = TU.Names.of(Record), .Name = Name.getAsString()};
  for (const Ancestor &Each : Ancestors)
    C.Lineage.push_back(TU.Ids.of(Each.Record));
  llvm::SetVector<const CXXMethodDecl *> Overridden;
  for (const NamedDecl *D : Own) {
    C.Own.push_back({.Decl = describe(D),
                     .Overrides = isOverride(D),
                     .FromMacro = writtenDeclOf(D)->getLocation().isMacroID()});
    if (isOverride(D))
      addOverridden(cast<CXXMethodDecl>(D), Overridden);
  }
  if (!isInstantiated(Record))
    C.Start = startOf(TU, Own.front());
  llvm::SmallPtrSet<const Decl *, 16> Visible, Restored;
  findVisible(Record, Name, Visible);
  for (const NamedDecl *D : Record->lookup(Name))
    if (isa<UsingShadowDecl>(D))
      Restored.insert(D->getUnderlyingDecl()->getCanonicalDecl());

  for (const Ancestor &Base : Declaring) {
    Inherited &From = C.Bases.emplace_back();
    From.Class = TU.Ids.of(Base.Record);
    From.ClassName = TU.Names.of(Base.Record);
    From.Is = relationTo(Base, Name);
    From.Qualifier = qualifierOf(Base.Record);
    for (const NamedDecl *D : Base.Record->lookup(Name)) {
      if (!canHide(D))
        continue;
      D = cast<NamedDecl>(D->getCanonicalDecl());
      From.Members.push_back(
          {.Decl = describe(D),
           .Private = D->getAccess() == AS_private,
           .Overridden = Overridden.contains(dyn_cast<CXXMethodDecl>(D)),
           .Visible = Visible.contains(D),
           .Restored = Restored.contains(D),
           .Narrowed = llvm::any_of(
               Own, [&](const NamedDecl *Each) { return narrows(Each, D); })});
    }
    // Lookup order differs between a parsed and a precompiled class.
    llvm::sort(From.Members,
               [](const InheritedMember &A, const InheritedMember &B) {
                 return std::tie(A.Decl.Loc, A.Decl.Self) <
                        std::tie(B.Decl.Loc, B.Decl.Self);
               });
  }
  TU.Output.factsOf(Record).SharedNames.push_back(std::move(C));
}

void recordSharedNames(UnitContext &TU, const CXXRecordDecl *Record) {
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
      Finder.emplace(TU, Record);
    Finder->record(Name, Own);
  }
}

} // namespace vtidy

#include "collect/Classes.h"
#include "collect/Spelling.h"
#include "collect/lower/TypeRoles.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace vtidy {

void addOverridden(const CXXMethodDecl *Method,
                   llvm::SetVector<const CXXMethodDecl *> &Overridden) {
  for (const CXXMethodDecl *Other : Method->overridden_methods())
    if (Overridden.insert(Other->getCanonicalDecl()))
      addOverridden(Other, Overridden);
}

void forEachCompleteClass(
    UnitContext &TU, llvm::function_ref<void(const CXXRecordDecl *)> Visit) {
  // Looking at a class can load more types from a precompiled header.
  for (size_t I = 0; I < TU.AST.getTypes().size(); ++I) {
    const auto *Type = dyn_cast<RecordType>(TU.AST.getTypes()[I]);
    if (!Type || !Type->isCanonicalUnqualified())
      continue;
    const auto *Record = dyn_cast<CXXRecordDecl>(Type->getDecl());
    if (Record && Record->isCompleteDefinition() && !Record->isLambda())
      Visit(Record);
  }
}

static bool hasDependentBase(const CXXRecordDecl *Record) {
  return Record->hasDefinition() &&
         llvm::any_of(Record->bases(), [](const CXXBaseSpecifier &Base) {
           return Base.getType()->isDependentType();
         });
}

bool joinsHierarchy(UnitContext &TU, const CXXRecordDecl *Record) {
  static const char Tag = 0;
  if (!Record->isPolymorphic() && Record->getNumBases() == 0)
    return false;
  return TU.Cache.remember(&Tag, Record, [&] {
    const CXXRecordDecl *Pattern = patternOf(Record);
    if (!TU.Files.isForeign(Pattern) &&
        (Record->isPolymorphic() || hasDependentBase(Pattern)))
      return true;
    return llvm::any_of(Record->bases(), [&](const CXXBaseSpecifier &Base) {
      const CXXRecordDecl *Parent = definitionOf(Base.getType());
      return Parent && joinsHierarchy(TU, Parent);
    });
  });
}

static bool hasExportAttribute(const Decl *D) {
  const auto *Visibility = D->getAttr<VisibilityAttr>();
  const auto *TypeVisibility = D->getAttr<TypeVisibilityAttr>();
  return D->hasAttr<DLLExportAttr>() || D->hasAttr<DLLImportAttr>() ||
         D->hasAttr<UuidAttr>() || D->hasAttr<LTOVisibilityPublicAttr>() ||
         (Visibility &&
          Visibility->getVisibility() != VisibilityAttr::Hidden) ||
         (TypeVisibility &&
          TypeVisibility->getVisibility() != TypeVisibilityAttr::Hidden);
}

/// Calls `Visit` with what each name that the unit exports stands for.
static void forEachExportedName(UnitContext &TU, const DeclContext *Context,
                                llvm::function_ref<void(const Decl *)> Visit) {
  for (const Decl *D : TU.declarationsIn(Context)) {
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(D))
      forEachExportedName(TU, cast<DeclContext>(D), Visit);
    else if (D->isInExportDeclContext() && isa<NamedDecl>(D)) {
      const NamedDecl *Meant = cast<NamedDecl>(D)->getUnderlyingDecl();
      if (const auto *Template = dyn_cast<TemplateDecl>(Meant))
        Meant = Template->getTemplatedDecl();
      if (const auto *Alias = dyn_cast_or_null<TypedefNameDecl>(Meant))
        Meant = definitionOf(Alias->getUnderlyingType());
      if (Meant)
        Visit(Meant);
    }
  }
}

/// The `export` may stand on any declaration, on another name, or on the
/// template that it specializes.
static bool isExportedFromModule(UnitContext &TU, const NamedDecl *D) {
  static const char Walked = 0, Named = 0;
  if (TU.AST.getCurrentNamedModule())
    TU.Cache.remember(&Walked, nullptr, [&] {
      forEachExportedName(TU, TU.AST.getTranslationUnitDecl(),
                          [&](const Decl *Meant) {
                            TU.Cache.remember(&Named, Meant->getCanonicalDecl(),
                                              [] { return true; });
                          });
      return true;
    });
  if (const auto *Special = dyn_cast<ClassTemplateSpecializationDecl>(D);
      Special && isExportedFromModule(
                     TU, Special->getSpecializedTemplate()->getTemplatedDecl()))
    return true;
  return D->isInExportDeclContext() ||
         TU.Cache.remember(&Named, D->getCanonicalDecl(), [] { return false; });
}

bool isExported(UnitContext &TU, const NamedDecl *D) {
  static const char Tag = 0;
  return TU.Cache.remember(&Tag, D, [&] {
    const auto *Record = dyn_cast<CXXRecordDecl>(D);
    if (hasExportAttribute(D) ||
        (!isa<NamespaceDecl>(D) && isExportedFromModule(TU, D)) ||
        (Record && hasExportMacro(TU, patternOf(Record))))
      return true;
    const DeclContext *Parent = D->getDeclContext()->getRedeclContext();
    return !Parent->isFunctionOrMethod() && isa<NamedDecl>(Parent) &&
           !D->hasAttr<VisibilityAttr>() &&
           isExported(TU, cast<NamedDecl>(Parent));
  });
}

/// Whether destroying the class needs a type that is incomplete at `Where`.
static bool holdsIncomplete(UnitContext &TU, const CXXRecordDecl *Record,
                            SourceLocation Where,
                            llvm::SmallPtrSetImpl<const Decl *> &Seen) {
  if (!Record || !Seen.insert(Record).second)
    return false;
  bool Holds = false;
  // A smart pointer is any template with a destructor that names the type.
  if (Record->hasNonTrivialDestructor())
    forEachTag(argumentsOf(Record), [&](const TagDecl *Tag) {
      const TagDecl *Definition = Tag->getDefinition();
      if (isa<ClassTemplateSpecializationDecl>(Tag))
        Holds |= holdsIncomplete(TU, cast_or_null<CXXRecordDecl>(Definition),
                                 Where, Seen);
      else
        Holds |= !Definition || TU.SM.isBeforeInTranslationUnit(
                                    Where, Definition->getLocation());
    });
  if (Holds || isStandard(Record))
    return Holds;
  return llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
    return holdsIncomplete(
        TU, definitionOf(TU.AST.getBaseElementType(Field->getType())), Where,
        Seen);
  });
}

static bool hasPrivateResult(const CXXMethodDecl *Method) {
  const TagDecl *Result = Method->getReturnType()
                              .getNonReferenceType()
                              ->getPointeeOrArrayElementType()
                              ->getAsTagDecl();
  return Result && Result->getAccess() == AS_private;
}

const CXXRecordDecl *pointeeClassOf(QualType Type) {
  const CXXRecordDecl *Smart = Type->getAsCXXRecordDecl();
  QualType Target = Smart ? typeArgumentOf(Smart) : Type->getPointeeType();
  return Target.isNull() ? nullptr : definitionOf(Target);
}

static Method::ResultKind resultKindOf(const CXXMethodDecl *D) {
  QualType Result = D->getReturnType().getCanonicalType();
  if (Result->isVoidType())
    return Method::ResultKind::Void;
  const CXXRecordDecl *Record = pointeeClassOf(Result);
  return Record && !Result->isReferenceType() && !D->isDependentContext() &&
                 (Record == D->getParent() ||
                  D->getParent()->isDerivedFrom(Record)) &&
                 libraryClassOf(Result) != LibraryClass::Container
             ? Method::ResultKind::OwnKind
             : Method::ResultKind::Other;
}

const CXXMethodDecl *keyFunctionOf(const CXXRecordDecl *Record) {
  if (Record->isDependentContext() || isInstantiated(Record))
    return nullptr;
  for (const CXXMethodDecl *D : Record->methods())
    if (D->isVirtual() && !D->isPureVirtual() && D->isUserProvided() &&
        !D->isInlined())
      return D;
  return nullptr;
}

static Method describe(UnitContext &TU, const CXXMethodDecl *D, bool Editable) {
  const FunctionDecl *Pattern = patternOf(D);
  Method M{.Self = TU.Ids.of(D),
           .Pattern = TU.Ids.of(Pattern),
           .Name = D->getNameAsString(),
           .Loc = TU.Files.locate(Pattern->getCanonicalDecl()->getLocation()),
           .Arity = D->getNumParams(),
           .Returns = resultKindOf(D),
           .Pure = D->isPureVirtual(),
           .Final = D->hasAttr<FinalAttr>(),
           .Destructor = isa<CXXDestructorDecl>(D),
           .SaysVirtual = D->isVirtualAsWritten(),
           .SaysOverride = D->hasAttr<OverrideAttr>(),
           .Private = D->getAccess() == AS_private,
           .PrivateResult = hasPrivateResult(D),
           .NeedsNoDefinition =
               !D->isUserProvided() ||
               (TU.Files.isForeign(Pattern) && Pattern->isDefined()),
           .NoDiscard = D->hasAttr<WarnUnusedResultAttr>(),
           .WrittenTypes = hashWrittenTypes(TU, D)};
  for (const CXXMethodDecl *Other : D->overridden_methods()) {
    M.Overrides.push_back(TU.Ids.of(Other));
    M.OverriddenPatterns.push_back(TU.Ids.ofPattern(Other));
  }
  if (Editable && !D->isImplicit())
    M.Spelling = spellingOf(TU, D);
  return M;
}

static void addMethods(UnitContext &TU, const CXXRecordDecl *Record, Class &C) {
  const CXXMethodDecl *Key = keyFunctionOf(Record);
  for (const CXXMethodDecl *D : Record->methods()) {
    C.Exported |= hasExportAttribute(D);
    // Clang declares other implicit members only in units that use them.
    if (D->isImplicit() && !isa<CXXDestructorDecl>(D))
      continue;
    if (D->isVirtual())
      C.Methods.emplace_back(describe(TU, D, C.Editable.has_value())).Key =
          D == Key;
    if (C.isDependent() && D->isInstance() && !isa<CXXConstructorDecl>(D) &&
        !isa<CXXDestructorDecl>(D) &&
        (C.hasDependentBase() || D->getType()->isDependentType())) {
      Candidate &Maybe = C.Template->Candidates.emplace_back();
      Maybe.Name = D->getNameAsString();
      if (llvm::none_of(D->parameters(), std::mem_fn(&Decl::isParameterPack)))
        Maybe.Arity = D->getNumParams();
    }
  }
}

static void addBases(UnitContext &TU, const CXXRecordDecl *Record, Class &C) {
  for (const CXXBaseSpecifier &Specifier : Record->bases()) {
    QualType Type = Specifier.getType().getCanonicalType();
    const CXXRecordDecl *Parent = definitionOf(Type);
    if (const auto *Named = dyn_cast<TemplateSpecializationType>(Type))
      if (const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
              Named->getTemplateName().getAsTemplateDecl()))
        Parent = Template->getTemplatedDecl();
    if (!Parent) {
      if (C.Template)
        C.Template->Bases = TemplatedClass::BaseKind::Unknown;
      continue;
    }
    C.Bases.push_back({TU.Ids.of(Parent), TU.Ids.ofPattern(Parent),
                       Specifier.isVirtual(), Type->isDependentType()});
    Parent = Parent->getDefinition();
    if (!Parent)
      continue;
    C.Bases.back().Polymorphic = Parent->isPolymorphic();
    if (Parent->isPolymorphic() || hasDependentBase(patternOf(Parent)))
      TU.Pending.request(Parent);
  }
}

static const CXXRecordDecl *primaryOf(const CXXRecordDecl *Record) {
  if (const auto *Special = dyn_cast<ClassTemplateSpecializationDecl>(Record))
    return Special->getSpecializedTemplate()->getTemplatedDecl();
  return Record->getDescribedClassTemplate() ? Record : nullptr;
}

static std::optional<TemplatedClass>
describeTemplate(UnitContext &TU, const CXXRecordDecl *Record) {
  const CXXRecordDecl *Primary = primaryOf(Record),
                      *Pattern = patternOf(Record);
  if (!Primary && Pattern == Record && !Record->isDependentContext())
    return std::nullopt;
  return TemplatedClass{.Primary = Primary ? TU.Ids.of(Primary) : Id::None,
                        .Dependent = Record->isDependentContext(),
                        .Bases = hasDependentBase(Pattern)
                                     ? TemplatedClass::BaseKind::Dependent
                                     : TemplatedClass::BaseKind::Fixed};
}

static EditableClass describeEditable(UnitContext &TU,
                                      const CXXRecordDecl *Record) {
  llvm::SmallPtrSet<const Decl *, 16> Seen;
  return {
      .Spelling = spellingOf(TU, Record),
      .HoldsIncomplete =
          keyFunctionOf(Record) &&
          holdsIncomplete(TU, Record, Record->getBraceRange().getEnd(), Seen)};
}

Class describeClass(UnitContext &TU, const CXXRecordDecl *Record) {
  const CXXRecordDecl *Pattern = patternOf(Record);
  bool Foreign = TU.Files.isForeign(Pattern);
  SourceRange Braces = Pattern->getBraceRange();
  Class C{
      .Self = TU.Ids.of(Record),
      .Pattern = TU.Ids.of(Pattern),
      .Name = TU.Names.of(Record),
      .Identifier = identifierOf(Record).str(),
      .Loc = TU.Files.locate(Pattern->getLocation()),
      .Body = {TU.Files.locate(Braces.getBegin()).Offset,
               TU.Files.locate(Braces.getEnd()).Offset},
      .Polymorphic = Record->isPolymorphic(),
      .Abstract = Record->isAbstract(),
      .Final = Record->hasAttr<FinalAttr>(),
      .LocalToFunction = Record->isLocalClass() != nullptr,
      .Internal = Record->isInAnonymousNamespace(),
      .Exported = !Foreign && isExported(TU, Record),
      .Template = describeTemplate(TU, Record),
  };
  if (Pattern == Record && !Foreign)
    C.Editable = describeEditable(TU, Record);
  addBases(TU, Record, C);
  addMethods(TU, Record, C);
  return C;
}

void recordClass(UnitContext &TU, const CXXRecordDecl *Record) {
  const CXXRecordDecl *Pattern = patternOf(Record);
  if (const TypedefNameDecl *Typedef = Record->getTypedefNameForAnonDecl())
    TU.Output.factsOf(Record).Aliases.push_back(
        {wordOf(Typedef->getName()), TU.Ids.of(Pattern)});
  TU.Output.factsOf(Record).Classes.push_back(describeClass(TU, Record));
  if (Pattern != Record && !TU.Files.isForeign(Pattern) &&
      Pattern->hasDefinition())
    TU.Pending.request(Pattern->getDefinition());
}

} // namespace vtidy

#include "collect/Classes.h"
#include "collect/Spelling.h"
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

static bool hasDependentBase(const CXXRecordDecl *Record) {
  return Record->hasDefinition() &&
         llvm::any_of(Record->bases(), [](const CXXBaseSpecifier &Base) {
           return Base.getType()->isDependentType();
         });
}

bool joinsHierarchy(Recorder &R, const CXXRecordDecl *Record) {
  static const char Tag = 0;
  if (!Record->isPolymorphic() && Record->getNumBases() == 0)
    return false;
  return R.remember(&Tag, Record, [&] {
    const CXXRecordDecl *Pattern = patternOf(Record);
    if (!R.isForeign(Pattern) &&
        (Record->isPolymorphic() || hasDependentBase(Pattern)))
      return true;
    return llvm::any_of(Record->bases(), [&](const CXXBaseSpecifier &Base) {
      const CXXRecordDecl *Parent = definitionOf(Base.getType());
      return Parent && joinsHierarchy(R, Parent);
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

bool isExported(Recorder &R, const NamedDecl *D) {
  static const char Tag = 0;
  return R.remember(&Tag, D, [&] {
    const auto *Record = dyn_cast<CXXRecordDecl>(D);
    if (hasExportAttribute(D) ||
        (Record && hasExportMacro(R, patternOf(Record))))
      return true;
    const DeclContext *Parent = D->getDeclContext()->getRedeclContext();
    return !Parent->isFunctionOrMethod() && isa<NamedDecl>(Parent) &&
           !D->hasAttr<VisibilityAttr>() &&
           isExported(R, cast<NamedDecl>(Parent));
  });
}

/// Whether destroying the class needs a type that is incomplete at `Where`.
static bool holdsIncomplete(Recorder &R, const CXXRecordDecl *Record,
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
        Holds |= holdsIncomplete(R, cast_or_null<CXXRecordDecl>(Definition),
                                 Where, Seen);
      else
        Holds |= !Definition || R.SM.isBeforeInTranslationUnit(
                                    Where, Definition->getLocation());
    });
  if (Holds || isStandard(Record))
    return Holds;
  return llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
    return holdsIncomplete(
        R, definitionOf(R.AST.getBaseElementType(Field->getType())), Where,
        Seen);
  });
}

static bool isTripwire(const CXXMethodDecl *Method) {
  const TagDecl *Result = Method->getReturnType()
                              .getNonReferenceType()
                              ->getPointeeOrArrayElementType()
                              ->getAsTagDecl();
  return Method->getAccess() == AS_private && Result &&
         Result->getAccess() == AS_private;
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

static Method describe(Recorder &R, const CXXMethodDecl *D, bool Editable) {
  const FunctionDecl *Pattern = patternOf(D);
  Method M{.Self = R.id(D),
           .Pattern = R.id(Pattern),
           .Name = D->getNameAsString(),
           .Loc = R.locate(Pattern->getCanonicalDecl()->getLocation()),
           .Arity = D->getNumParams(),
           .Pure = D->isPureVirtual(),
           .Final = D->hasAttr<FinalAttr>(),
           .Destructor = isa<CXXDestructorDecl>(D),
           .SaysVirtual = D->isVirtualAsWritten(),
           .SaysOverride = D->hasAttr<OverrideAttr>(),
           .Tripwire = isTripwire(D),
           .NeedsNoDefinition = !D->isUserProvided() ||
                                (R.isForeign(Pattern) && Pattern->isDefined()),
           .NoDiscard = D->hasAttr<WarnUnusedResultAttr>(),
           .WrittenTypes = hashWrittenTypes(R, D),
           .OverrideMacro = macroOf(R, D->getAttr<OverrideAttr>()),
           .FinalMacro = macroOf(R, D->getAttr<FinalAttr>())};
  for (const CXXMethodDecl *Other : D->overridden_methods()) {
    M.Overrides.push_back(R.id(Other));
    M.OverriddenPatterns.push_back(R.patternId(Other));
  }
  if (Editable && !D->isImplicit()) {
    if (M.Overrides.empty())
      M.DropVirtual = dropVirtual(R, D);
    else if (auto Final =
                 M.Final || M.Destructor ? std::nullopt : addFinal(R, D))
      M.AddFinal = {*Final};
  }
  return M;
}

static void addMethods(Recorder &R, const CXXRecordDecl *Record, bool Editable,
                       Class &C) {
  const CXXMethodDecl *Key = keyFunctionOf(Record);
  for (const CXXMethodDecl *D : Record->methods()) {
    C.Exported |= hasExportAttribute(D);
    // Clang declares other implicit members only in units that use them.
    if (D->isImplicit() && !isa<CXXDestructorDecl>(D))
      continue;
    if (D->isVirtual())
      C.Methods.emplace_back(describe(R, D, Editable)).Key = D == Key;
    if (C.Dependent && D->isInstance() && !isa<CXXConstructorDecl>(D) &&
        !isa<CXXDestructorDecl>(D) &&
        (C.HasDependentBase || D->getType()->isDependentType())) {
      Candidate &Maybe = C.Candidates.emplace_back();
      Maybe.Name = D->getNameAsString();
      if (llvm::none_of(D->parameters(), std::mem_fn(&Decl::isParameterPack)))
        Maybe.Arity = D->getNumParams();
    }
  }
}

static void addBases(Recorder &R, const CXXRecordDecl *Record, Class &C) {
  for (const CXXBaseSpecifier &Specifier : Record->bases()) {
    QualType Type = Specifier.getType().getCanonicalType();
    const CXXRecordDecl *Parent = definitionOf(Type);
    if (const auto *Named = dyn_cast<TemplateSpecializationType>(Type))
      if (const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
              Named->getTemplateName().getAsTemplateDecl()))
        Parent = Template->getTemplatedDecl();
    if (!Parent) {
      C.HasUnknownBase = true;
      continue;
    }
    C.Bases.push_back({R.id(Parent), R.patternId(Parent), Specifier.isVirtual(),
                       Type->isDependentType()});
    Parent = Parent->getDefinition();
    if (!Parent)
      continue;
    C.InheritsVirtuals |= Parent->isPolymorphic();
    if (Parent->isPolymorphic() || hasDependentBase(patternOf(Parent)))
      R.request(Parent);
  }
}

static const CXXRecordDecl *primaryOf(const CXXRecordDecl *Record) {
  if (const auto *Special = dyn_cast<ClassTemplateSpecializationDecl>(Record))
    return Special->getSpecializedTemplate()->getTemplatedDecl();
  return Record->getDescribedClassTemplate() ? Record : nullptr;
}

void recordClass(Recorder &R, const CXXRecordDecl *Record) {
  const CXXRecordDecl *Pattern = patternOf(Record);
  bool Foreign = R.isForeign(Pattern);
  bool Editable = Pattern == Record && !Foreign;
  SourceRange Braces = Pattern->getBraceRange();
  llvm::SmallPtrSet<const Decl *, 16> Seen;
  Class C{
      .Self = R.id(Record),
      .Pattern = R.id(Pattern),
      .Primary = primaryOf(Record) ? R.id(primaryOf(Record)) : Id::None,
      .Name = R.name(Record),
      .Identifier = identifierOf(Record).str(),
      .Loc = R.locate(Pattern->getLocation()),
      .Body = {R.locate(Braces.getBegin()).Offset,
               R.locate(Braces.getEnd()).Offset},
      .Polymorphic = Record->isPolymorphic(),
      .Abstract = Record->isAbstract(),
      .Final = Record->hasAttr<FinalAttr>(),
      .LocalToFunction = Record->isLocalClass() != nullptr,
      .Internal = Record->isInAnonymousNamespace(),
      .Exported = !Foreign && isExported(R, Record),

      .HeadFromMacro = Pattern->getLocation().isMacroID(),
      .Dependent = Record->isDependentContext(),
      .HasDependentBase = hasDependentBase(Pattern),
      .FinalMacro = macroOf(R, Record->getAttr<FinalAttr>()),
  };
  if (const TypedefNameDecl *Typedef = Record->getTypedefNameForAnonDecl())
    R.factsOf(Record).Aliases.push_back(
        {wordOf(Typedef->getName()), C.Pattern});
  if (Editable && !C.Final)
    C.AddFinal = addFinal(R, Record);
  addBases(R, Record, C);
  addMethods(R, Record, Editable, C);
  C.HoldsIncomplete = Editable &&
                      llvm::any_of(C.Methods, std::mem_fn(&Method::Key)) &&
                      holdsIncomplete(R, Record, Braces.getEnd(), Seen);
  R.factsOf(Record).Classes.push_back(std::move(C));
  if (Pattern != Record && !Foreign && Pattern->hasDefinition())
    R.request(Pattern->getDefinition());
}

} // namespace vtidy

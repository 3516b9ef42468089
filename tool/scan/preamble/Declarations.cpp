// The declarations of a NameLog: those whose place among the headers can change
// what a name means.

#include "collect/Decls.h"
#include "scan/preamble/NameLogger.h"

using namespace clang;

namespace vtidy {
namespace {

class Lister {
public:
  Lister(ASTContext &AST, llvm::function_ref<bool(Id)> IsLibrary, NameLog &To)
      : SM(AST.getSourceManager()), IsLibrary(IsLibrary), To(To) {}

  void addAll(const DeclContext *Context);

private:
  Position positionOf(const Decl *D) const;
  void add(const NamedDecl *D, Word Name, const Decl *Entity);
  void addNamed(const NamedDecl *D);
  void addSpecialization(const NamedDecl *D, const NamedDecl *Template);
  void addNeed(const TagDecl *Class, NameLog::Declaration &Needy) const;

  const SourceManager &SM;
  llvm::function_ref<bool(Id)> IsLibrary;
  NameLog &To;
};

} // namespace

Position Lister::positionOf(const Decl *D) const {
  auto [FID, Offset] = SM.getDecomposedExpansionLoc(D->getLocation());
  return {identityOf(SM.getFileEntryRefForID(FID)), Offset};
}

void Lister::addNeed(const TagDecl *Class, NameLog::Declaration &Needy) const {
  // A template's instantiation is as good as there once the template is.
  if (const auto *Special =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class))
    Class = Special->getSpecializedTemplate()->getTemplatedDecl();
  if (Class && Class->getIdentifier())
    Needy.Needs.push_back(
        {wordOf(Class->getName()), Class->getDefinition()
                                       ? positionOf(Class->getDefinition())
                                       : Position()});
}

static const Type *innerTypeOf(QualType Outer) {
  return Outer.getNonReferenceType()->getPointeeOrArrayElementType();
}

static const ClassTemplateDecl *classTemplateOf(const Type *Written) {
  const auto *Dependent = Written->getAs<TemplateSpecializationType>();
  return dyn_cast_or_null<ClassTemplateDecl>(
      Dependent ? Dependent->getTemplateName().getAsTemplateDecl() : nullptr);
}

void Lister::add(const NamedDecl *D, Word Name, const Decl *Entity) {
  Position First = positionOf(Entity);
  NameLog::Declaration &Entry =
      To.Declarations.emplace_back(NameLog::Declaration{
          Name, positionOf(D), combine(First.File, Id(First.Offset))});
  for (const DeclContext *In = D->getDeclContext(); In; In = In->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(In);
        Namespace && !Namespace->isInline() &&
        !Namespace->isAnonymousNamespace())
      Entry.Namespaces.push_back(wordOf(Namespace->getName()));

  forEachTag(argumentsOf(D), [&](const TagDecl *Tag) { addNeed(Tag, Entry); });
  if (const FunctionDecl *Function = D->getAsFunction())
    for (const ParmVarDecl *Parameter : Function->parameters()) {
      const Type *Inner = innerTypeOf(Parameter->getType());
      const ClassTemplateDecl *Template = classTemplateOf(Inner);
      if (!Parameter->hasDefaultArg())
        addNeed(Template ? Template->getTemplatedDecl() : Inner->getAsTagDecl(),
                Entry);
    }
}

/// The class templates that a pattern such as `Box<List<T> *>` spells out.
static void forEachTemplate(ArrayRef<TemplateArgument> Pattern,
                            llvm::function_ref<void(const Decl *)> Visit) {
  for (const TemplateArgument &Each : Pattern)
    if (Each.getKind() == TemplateArgument::Pack)
      forEachTemplate(Each.pack_elements(), Visit);
    else if (Each.getKind() != TemplateArgument::Type)
      continue;
    else if (const auto *Inner = innerTypeOf(Each.getAsType())
                                     ->getAs<TemplateSpecializationType>();
             Inner && classTemplateOf(Inner)) {
      Visit(classTemplateOf(Inner));
      forEachTemplate(Inner->template_arguments(), Visit);
    }
}

/// Code can reach a specialization without naming it, through an alias or
/// another template, as soon as the template and its arguments are declared.
void Lister::addSpecialization(const NamedDecl *D, const NamedDecl *Template) {
  Position At = positionOf(D);
  NameLog::Declaration Entry{anyOperator(), At,
                             combine(At.File, Id(At.Offset))};
  auto Need = [&](const Decl *Known) {
    Entry.Needs.push_back({Word::None, positionOf(Known->getCanonicalDecl())});
  };
  Need(Template);
  forEachTag(argumentsOf(D), Need);
  forEachTemplate(argumentsOf(D), Need);
  forEachTag(argumentsOf(cast<Decl>(D->getDeclContext())), Need);
  To.Declarations.push_back(std::move(Entry));
}

/// The template that a declaration is a written specialization of, or null.
static const NamedDecl *specializedBy(const NamedDecl *D) {
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
    return Class->isExplicitSpecialization() ? Class->getSpecializedTemplate()
                                             : nullptr;
  if (const auto *Variable = dyn_cast<VarTemplateSpecializationDecl>(D))
    return Variable->isExplicitSpecialization()
               ? Variable->getSpecializedTemplate()
               : nullptr;
  const auto *Function = dyn_cast<FunctionDecl>(D);
  if (!Function ||
      Function->getTemplateSpecializationKind() != TSK_ExplicitSpecialization)
    return nullptr;
  if (const NamedDecl *Primary = Function->getPrimaryTemplate())
    return Primary;
  return Function->getInstantiatedFromMemberFunction();
}

/// A declaration can add default arguments to those before it.
static bool givesDefaults(const NamedDecl *D) {
  auto IsOwn = [](const auto *Parameter) {
    return Parameter && Parameter->hasDefaultArgument() &&
           !Parameter->defaultArgumentWasInherited();
  };
  if (const auto *Template = dyn_cast<TemplateDecl>(D))
    for (const NamedDecl *Each : *Template->getTemplateParameters())
      if (IsOwn(dyn_cast<TemplateTypeParmDecl>(Each)) ||
          IsOwn(dyn_cast<NonTypeTemplateParmDecl>(Each)))
        return true;
  const FunctionDecl *Function = D->getAsFunction();
  return Function &&
         llvm::any_of(Function->parameters(), [](const ParmVarDecl *Each) {
           return Each->hasDefaultArg() && !Each->hasInheritedDefaultArg();
         });
}

void Lister::addNamed(const NamedDecl *D) {
  if (const NamedDecl *Template = specializedBy(D))
    addSpecialization(D, Template);
  const FunctionDecl *Function = D->getAsFunction();
  if (Function && Function->doesThisDeclarationHaveABody() &&
      (Function->isInlined() || Function->isTemplated()) &&
      Function->getFirstDecl()->isFromASTFile())
    To.CompletesPreamble = true;
  if (!D->getDeclContext()->getRedeclContext()->isFileContext())
    return;

  if (const auto *Directive = dyn_cast<UsingDirectiveDecl>(D)) {
    // It can change the meaning of any name.
    To.Opened.push_back(wordOf(Directive->getNominatedNamespace()->getName()));
    return add(D, anyOperator(), D);
  }
  if (D->getDeclName().isEmpty())
    return;
  Word Name = D->getIdentifier() ? wordOf(D->getName()) : anyOperator();
  add(D, Name, D->getCanonicalDecl());
  To.Declarations.back().GlobalClass =
      isa<RecordDecl>(D) &&
      D->getDeclContext()->getRedeclContext()->isTranslationUnit();
  if (givesDefaults(D)) {
    add(D, Name, D);
    To.Declarations.back().Entity =
        combine(To.Declarations.back().Entity, idOf("defaults"));
  }
  const auto *Template = dyn_cast<ClassTemplateDecl>(D);
  if (const auto *Class =
          dyn_cast<CXXRecordDecl>(Template ? Template->getTemplatedDecl() : D);
      Class && Class->isThisDeclarationADefinition())
    add(D, asArgument(Name), D);
}

void Lister::addAll(const DeclContext *Context) {
  for (const Decl *D : Context->noload_decls()) {
    if (D->isFromASTFile() || (D->isImplicit() && !isa<UsingShadowDecl>(D)))
      continue;
    const auto *Named = dyn_cast<NamedDecl>(D);
    const auto *Enum = dyn_cast<EnumDecl>(D);
    // The C library's overloads are global, as with abs() in <math.h>.
    if (IsLibrary(positionOf(D).File)) {
      if (isa<LinkageSpecDecl>(D))
        addAll(cast<DeclContext>(D));
      else if (isa<UsingShadowDecl>(D) && Named->getAsFunction() &&
               Named->getIdentifier())
        add(Named, wordOf(Named->getName()),
            Named->getUnderlyingDecl()->getCanonicalDecl());
      continue;
    }
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(D) ||
        (Enum && !Enum->isScoped()))
      addAll(cast<DeclContext>(D));
    if (Named && !isa<NamespaceDecl, UsingShadowDecl>(D))
      addNamed(Named);
  }
}

void addDeclarations(ASTContext &AST, llvm::function_ref<bool(Id)> IsLibrary,
                     NameLog &To) {
  Lister(AST, IsLibrary, To).addAll(AST.getTranslationUnitDecl());
}

} // namespace vtidy

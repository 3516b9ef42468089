#include "collect/Decls.h"

using namespace clang;

namespace vtidy {

const CXXRecordDecl *patternOf(const CXXRecordDecl *Record) {
  const CXXRecordDecl *Pattern = Record->getTemplateInstantiationPattern();
  return Pattern ? Pattern : Record;
}

const FunctionDecl *patternOf(const FunctionDecl *Function) {
  // An explicit specialization of a member still takes `virtual` from the
  // declaration in the template.
  while (const FunctionDecl *From =
             Function->getInstantiatedFromMemberFunction())
    Function = From;
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  return Pattern ? Pattern : Function;
}

bool isInstantiated(const Decl *D) {
  for (; D; D = dyn_cast_or_null<Decl>(D->getDeclContext())) {
    TemplateSpecializationKind Kind = TSK_Undeclared;
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      Kind = Function->getTemplateSpecializationKind();
    else if (const auto *Record = dyn_cast<CXXRecordDecl>(D))
      Kind = Record->getTemplateSpecializationKind();
    else if (const auto *Variable = dyn_cast<VarDecl>(D))
      Kind = Variable->getTemplateSpecializationKind();
    if (Kind != TSK_Undeclared)
      return Kind != TSK_ExplicitSpecialization;
  }
  return false;
}

bool isStandard(const Decl *D) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *In = D->getDeclContext(); In; In = In->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(In))
      Outermost = Namespace;
  return Outermost && (Outermost->getName() == "std" ||
                       Outermost->getName().starts_with("__gnu"));
}

StringRef identifierOf(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

const CXXRecordDecl *definitionOf(QualType Type) {
  const CXXRecordDecl *Record =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  return Record ? Record->getDefinition() : nullptr;
}

void forEachTag(ArrayRef<TemplateArgument> Arguments,
                llvm::function_ref<void(const TagDecl *)> Visit) {
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Pack)
      forEachTag(Argument.getPackAsArray(), Visit);
    if (Argument.getKind() != TemplateArgument::Type)
      continue;
    const Type *Inner = Argument.getAsType().getNonReferenceType().getTypePtr();
    while (Inner->isPointerType() || Inner->isArrayType())
      Inner = Inner->getPointeeOrArrayElementType();
    if (const TagDecl *Tag = Inner->getAsTagDecl())
      Visit(Tag);
  }
}

ArrayRef<TemplateArgument> argumentsOf(const Decl *D) {
  if (const auto *Record = dyn_cast<ClassTemplateSpecializationDecl>(D))
    return Record->getTemplateArgs().asArray();
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    if (const auto *List = Function->getTemplateSpecializationArgs())
      return List->asArray();
  return {};
}

} // namespace vtidy

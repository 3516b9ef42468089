#include "collect/Linkage.h"
#include "collect/Classes.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace vtidy {

/// An object file holds such a definition only if its code uses it.
static bool isEmittedOnUse(const ValueDecl *Definition) {
  const auto *Function = dyn_cast<FunctionDecl>(Definition);
  const auto *Variable = dyn_cast<VarDecl>(Definition);
  TemplateSpecializationKind Kind =
      Function ? Function->getTemplateSpecializationKind()
               : Variable->getTemplateSpecializationKind();
  return Kind != TSK_ExplicitInstantiationDefinition &&
         (isInstantiated(Definition) || !Definition->isExternallyVisible() ||
          (Function ? Function->isInlined() : Variable->isInline()));
}

/// Whether a library's function can lead back to the project's code.
static bool hasOwnArgument(UnitContext &TU, const Decl *D) {
  static const char Tag = 0;
  return TU.Cache.remember(&Tag, D, [&] {
    bool Has = false;
    forEachTag(argumentsOf(D), [&](const TagDecl *Argument) {
      Has =
          Has || !TU.Files.isForeign(Argument) || hasOwnArgument(TU, Argument);
    });
    const DeclContext *Parent = D->getDeclContext()->getRedeclContext();
    return Has ||
           (!Parent->isFileContext() && hasOwnArgument(TU, cast<Decl>(Parent)));
  });
}

std::optional<References>
LinkageFinder::expandFunction(const FunctionDecl *Function) {
  if (TU.Files.isForeign(Function) && !hasOwnArgument(TU, Function))
    return References();
  // These have a body only in the units that use them, so go by the subobjects.
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Function);
      Destructor && (!Destructor->getCanonicalDecl()->isUserProvided() ||
                     isInstantiated(Destructor))) {
    const CXXRecordDecl *Record = Destructor->getParent();
    References Needed{findPartDestructors(TU, Record)};
    if (Record->isDynamicClass())
      Needed.Named.push_back(Record);
    // A container or smart pointer destroys its argument.
    for (const TemplateArgument &Argument : argumentsOf(Record))
      if (const CXXRecordDecl *Held =
              Argument.getKind() == TemplateArgument::Type
                  ? definitionOf(Argument.getAsType())
                  : nullptr;
          Held && Held->getDestructor() &&
          !Held->getDestructor()->isVirtual() && !Held->hasTrivialDestructor())
        Needed.Named.push_back(Held->getDestructor());
    return Needed;
  }
  const FunctionDecl *Body = Function->getDefinition();
  if (!Body)
    return TU.Files.isForeign(Function) || Function->isDefaulted()
               ? std::optional(References())
               : std::nullopt;
  // Where only a later file says `inline`, not every caller need have seen it.
  const FunctionDecl *First = Body->getFirstDecl();
  auto FileOf = [&](const Decl *D) {
    return TU.SM.getFileID(TU.SM.getFileLoc(D->getLocation()));
  };
  if (!isEmittedOnUse(Body) ||
      (!First->isInlined() && !isInstantiated(Body) &&
       Body->isExternallyVisible() && FileOf(First) != FileOf(Body)))
    return TU.Files.isForeign(Function) ? std::optional(References())
                                        : std::nullopt;
  return findReferences(TU, Body);
}

std::optional<References>
LinkageFinder::expandVtable(const CXXRecordDecl *Record) {
  if (TU.Files.isForeign(Record) && !hasOwnArgument(TU, Record))
    return References();
  if (keyFunctionOf(Record))
    return std::nullopt;
  References Entries;
  llvm::append_range(Entries.Named, findVtableEntries(Record));
  // The type information points to that of each base.
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (const CXXRecordDecl *Parent = definitionOf(Base.getType());
        Parent && keyFunctionOf(Parent))
      Entries.Named.push_back(Parent);
  return Entries;
}

const References *LinkageFinder::expand(const NamedDecl *D) {
  auto [It, New] = Expanded.try_emplace(D->getCanonicalDecl());
  std::optional<References> &Result = It->second;
  if (!New)
    return Result ? &*Result : nullptr;
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    Result = expandFunction(Function);
  } else if (const auto *Record = dyn_cast<CXXRecordDecl>(D)) {
    Result = expandVtable(Record);
  } else if (const VarDecl *Variable = cast<VarDecl>(D)->getDefinition();
             TU.Files.isForeign(D)) {
    Result.emplace();
  } else if (Variable && isEmittedOnUse(Variable)) {
    Result = findReferences(TU, Variable);
    Result->HasStaticLocal |= !Variable->getType().isConstQualified();
  }
  return Result ? &*Result : nullptr;
}

LinkageFinder::Needs
LinkageFinder::findNeeds(ArrayRef<const NamedDecl *> Start) {
  Needs Result;
  llvm::SetVector<const NamedDecl *> Reached(Start.begin(), Start.end());
  for (size_t I = 0; I < Reached.size(); ++I) {
    const References *Inner = expand(Reached[I]);
    if (!Inner) {
      Result.Symbols.push_back(TU.Ids.of(Reached[I]));
      continue;
    }
    Result.HasState |= Inner->HasStaticLocal && !TU.Files.isForeign(Reached[I]);
    Reached.insert(Inner->Named.begin(), Inner->Named.end());
  }
  llvm::sort(Result.Symbols);
  Result.Symbols.erase(llvm::unique(Result.Symbols), Result.Symbols.end());
  return Result;
}

void LinkageFinder::describeCall(const CXXMethodDecl *Method,
                                 Definition &Result) {
  if (Method->isDependentContext())
    return;
  Needs Found = findNeeds(Method);
  Result.Inline = expand(Method) != nullptr;
  Result.HasState = Found.HasState;
  Result.Needs = std::move(Found.Symbols);
}

void LinkageFinder::add(const ValueDecl *Definition) {
  if (Definition->isTemplated() || TU.Files.isForeign(Definition))
    return;
  bool Initializer = isInitializer(TU, Definition);
  bool Exported = !isEmittedOnUse(Definition);
  if (!Exported && !Initializer)
    return;
  Pending &File = ByFile[&TU.Output.factsOf(Definition)];
  const auto *Function = dyn_cast<FunctionDecl>(Definition);
  File.Code.HasMain |= Function && Function->isMain();
  File.Code.HasInitializer |= Initializer;
  if (Exported)
    File.Code.Exports.push_back(
        {TU.Ids.of(Definition),
         Definition->getVisibility() == HiddenVisibility});
  llvm::append_range(File.Named, findReferences(TU, Definition).Named);
  // The vtable goes where the key function does.
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
      Method && Method->isVirtual() &&
      keyFunctionOf(Method->getParent()) == Method->getCanonicalDecl()) {
    const CXXRecordDecl *Record = Method->getParent();
    File.Code.Exports.push_back(
        {TU.Ids.of(Record), Record->getVisibility() == HiddenVisibility});
    llvm::append_range(File.Named, findVtableEntries(Record));
  }
}

void LinkageFinder::finish() {
  for (auto &[Set, File] : ByFile) {
    llvm::sort(File.Code.Exports);
    File.Code.Imports = findNeeds(File.Named).Symbols;
    Set->Objects.push_back(std::move(File.Code));
  }
}

} // namespace vtidy

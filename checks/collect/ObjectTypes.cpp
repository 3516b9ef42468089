#include "collect/ObjectTypes.h"
#include "collect/Classes.h"
#include "collect/lower/TypeRoles.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace vtidy {

bool holdsVtablePointer(UnitContext &TU, QualType Type) {
  return holdsVtablePointer(
      TU, definitionOf(QualType(Type->getBaseElementTypeUnsafe(), 0)));
}

bool holdsVtablePointer(UnitContext &TU, const CXXRecordDecl *Record) {
  static const char Tag = 0;
  if (!Record || Record->isDependentContext() || Record->isInvalidDecl() ||
      !Record->isCompleteDefinition())
    return false;
  return Record->isDynamicClass() || TU.Cache.remember(&Tag, Record, [&] {
    auto Holds = [&](QualType Part) { return holdsVtablePointer(TU, Part); };
    return llvm::any_of(Record->bases(),
                        [&](auto &Base) { return Holds(Base.getType()); }) ||
           llvm::any_of(Record->fields(),
                        [&](auto *Field) { return Holds(Field->getType()); });
  });
}

Visibility visibilityOf(UnitContext &TU, const NamedDecl *D) {
  Id File = TU.Files.fileOf(D->getCanonicalDecl()->getLocation());
  // Only a friend could use a private member, and those are the project's own.
  if (!D->isExternallyVisible() || D->getAccess() == AS_private)
    return {.Name = wordOf(identifierOf(D))};
  return {.Name = wordOf(identifierOf(D)),
          .DeclaredIn = File,
          .Exported = isExported(TU, D)};
}

Id constructorId(UnitContext &TU, const CXXConstructorDecl *Constructor) {
  while (Constructor->isInheritingConstructor())
    Constructor = Constructor->getInheritedConstructor().getConstructor();
  if (Constructor->isDefaultConstructor() && !Constructor->isUserProvided())
    return TU.Ids.of(Constructor->getParent());
  return TU.Ids.of(Constructor);
}

/// The class that is destroyed with a variable of the type, or null.
static const CXXRecordDecl *destroyedWith(QualType Type) {
  const CXXRecordDecl *Record =
      Type.isNull() ? nullptr
                    : Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  LibraryClass Is = libraryClassOf(Record);
  return Is == LibraryClass::Container || Is == LibraryClass::UniqueOwner
             ? destroyedWith(typeArgumentOf(Record))
             : Record;
}

static void describeDestructor(UnitContext &TU, const CXXRecordDecl *Record,
                               ObjectType &Result) {
  // A virtual destructor is always declared, even if implicitly.
  const CXXDestructorDecl *Destructor = Record->getDestructor();
  Result.VirtualDestructor = Destructor && Destructor->isVirtual();
  if (!Destructor || Result.VirtualDestructor || Destructor->isImplicit() ||
      Record->isUnion() || TU.Files.isForeign(Record))
    return;
  if (SourceLocation Tilde =
          patternOf(Destructor)->getCanonicalDecl()->getLocation();
      Tilde.isFileID())
    Result.PlainDestructor = TU.Files.locate(Tilde);
}

static void addMembers(UnitContext &TU, const CXXRecordDecl *Record,
                       ObjectType &Result) {
  const ASTRecordLayout &Layout = TU.AST.getASTRecordLayout(Record);
  Result.Size = Layout.getSize().getQuantity();
  for (const FieldDecl *Field : Record->fields()) {
    ObjectType::DataMember Member{
        .Self = TU.Ids.of(Field),
        .Offset = TU.AST
                      .toCharUnitsFromBits(int64_t(
                          Layout.getFieldOffset(Field->getFieldIndex())))
                      .getQuantity()};
    if (!isStandard(Field)) {
      const CXXRecordDecl *Ends = destroyedWith(Field->getType());
      Member.JoinsThread = libraryClassOf(Ends) == LibraryClass::JoiningThread;
      if (Ends && !isStandard(Ends))
        Member.Destroys = TU.Ids.of(Ends);
      Member.Name = identifierOf(Field);
      Member.Loc = TU.Files.locate(Field->getLocation());
    }
    if (holdsVtablePointer(TU, Field->getType())) {
      const auto *Array = TU.AST.getAsConstantArrayType(Field->getType());
      Member.Class = useObjectType(
          TU, definitionOf(TU.AST.getBaseElementType(Field->getType())));
      Member.Count =
          Array ? int64_t(TU.AST.getConstantArrayElementCount(Array)) : 1;
    }
    if (Member.Class != Id::None || !Member.Name.empty())
      Result.Members.push_back(std::move(Member));
  }
}

static Constructors constructorsOf(UnitContext &TU,
                                   const CXXRecordDecl *Record) {
  Constructors Result{.Class = TU.Ids.of(Record),
                      .Inherits = Record->hasInheritedConstructor(),
                      .CopiesImplicitly = true};
  for (const CXXConstructorDecl *Each : Record->ctors()) {
    if (Each->isImplicit())
      continue;
    if (Each->isCopyConstructor())
      Result.CopiesImplicitly = !Each->isUserProvided() && !Each->isDeleted();
    // An instantiation has only the bodies that some code uses.
    else if (!Each->isMoveConstructor() && Each->isUserProvided() &&
             !isInstantiated(Record))
      Result.Declared.push_back(TU.Ids.of(Each));
  }
  return Result;
}

/// Clang's layout builder walks each path to a virtual base, and stacked
/// diamonds have billions.
static bool hasTooManyPaths(const CXXRecordDecl *Record) {
  constexpr unsigned MostSteps = 100'000;
  unsigned Steps = 0;
  SmallVector<const CXXRecordDecl *> Waiting{Record};
  while (!Waiting.empty() && ++Steps < MostSteps)
    if (const CXXRecordDecl *Next = Waiting.pop_back_val();
        Next->getNumVBases() > 0)
      for (const CXXBaseSpecifier &Base : Next->bases())
        Waiting.push_back(definitionOf(Base.getType()));
  return !Waiting.empty();
}

static int64_t offsetOf(const ASTRecordLayout &Layout,
                        const CXXBaseSpecifier &Base) {
  const CXXRecordDecl *Parent = definitionOf(Base.getType());
  return (Base.isVirtual() ? Layout.getVBaseClassOffset(Parent)
                           : Layout.getBaseClassOffset(Parent))
      .getQuantity();
}

static void recordOnce(UnitContext &TU, const CXXRecordDecl *Record) {
  for (const FieldDecl *Field : Record->fields())
    if (!isStandard(Record) && leadsToObjects(TU, Field->getType()))
      TU.Output.factsOf(Record).Variables.push_back(
          {TU.Ids.of(Field), visibilityOf(TU, Field)});
  if (Record->isLambda())
    return;

  ObjectType Result{.Self = TU.Ids.of(Record),
                    .Name = TU.Names.of(Record),
                    .Loc = TU.Files.locate(patternOf(Record)->getLocation())};
  if (Record->isDynamicClass())
    Result.Pointer = Record->isPolymorphic()
                         ? ObjectType::Vtable::VirtualMethods
                         : ObjectType::Vtable::VirtualBases;
  else if (holdsVtablePointer(TU, Record))
    Result.Pointer = ObjectType::Vtable::InMember;
  bool LaysOut = !hasTooManyPaths(Record);
  for (const CXXBaseSpecifier &Base : Record->bases()) {
    const CXXRecordDecl *Parent = definitionOf(Base.getType());
    // The standard library's plain bases are many, and no code casts to them.
    if (isStandard(Parent) && !holdsVtablePointer(TU, Parent))
      continue;
    Result.Bases.push_back(
        {useObjectType(TU, Parent),
         LaysOut ? offsetOf(TU.AST.getASTRecordLayout(Record), Base) : 0,
         Base.isVirtual()});
  }
  if (LaysOut)
    for (const CXXBaseSpecifier &Base : Record->vbases())
      Result.VirtualBases.push_back(
          {useObjectType(TU, definitionOf(Base.getType())),
           offsetOf(TU.AST.getASTRecordLayout(Record), Base), true});
  Result.Union = Record->isUnion();
  describeDestructor(TU, Record, Result);
  if (Result.holdsVtablePointer())
    Result.Size = Result.PointerSize =
        TU.AST.getTypeSizeInChars(TU.AST.VoidPtrTy).getQuantity();
  if (Result.holdsVtablePointer() && LaysOut)
    addMembers(TU, Record, Result);
  Facts &Group = TU.Output.factsOf(Record);
  Group.Types.push_back(std::move(Result));
  if (Record->isPolymorphic() && Record->getNumBases() > 0 &&
      !TU.Files.isForeign(Record))
    Group.Constructions.push_back(constructorsOf(TU, Record));
}

void recordObjectType(UnitContext &TU, const CXXRecordDecl *Record) {
  static const char Tag = 0;
  if (Record->isCompleteDefinition() && !Record->isDependentContext() &&
      !Record->isInvalidDecl())
    TU.Cache.remember(&Tag, Record, [&] {
      recordOnce(TU, Record);
      return true;
    });
}

Id useObjectType(UnitContext &TU, const CXXRecordDecl *Record) {
  if (Record && (Record->isLambda() || TU.isOnDemand(Record)))
    recordObjectType(TU, Record);
  return TU.Ids.of(Record);
}

} // namespace vtidy

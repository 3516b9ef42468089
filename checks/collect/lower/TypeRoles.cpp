#include "collect/lower/TypeRoles.h"
#include "collect/Exprs.h"
#include "collect/ObjectTypes.h"

using namespace clang;

namespace vtidy {

LibraryClass libraryClassOf(const CXXRecordDecl *Record) {
  return Record && isStandard(Record) ? modelOfClass(identifierOf(Record))
                                      : LibraryClass::Other;
}

LibraryClass libraryClassOf(QualType Type) {
  return libraryClassOf(Type.isNull() ? nullptr : Type->getAsCXXRecordDecl());
}

QualType typeArgumentOf(const Decl *D, size_t Position) {
  ArrayRef<TemplateArgument> Arguments = argumentsOf(D);
  return Position < Arguments.size() &&
                 Arguments[Position].getKind() == TemplateArgument::Type
             ? Arguments[Position].getAsType()
             : QualType();
}

static bool anyLeadsToObjects(UnitContext &TU,
                              ArrayRef<TemplateArgument> Arguments) {
  return llvm::any_of(Arguments, [&](const TemplateArgument &Each) {
    if (Each.getKind() == TemplateArgument::Pack)
      return anyLeadsToObjects(TU, Each.getPackAsArray());
    return Each.getKind() == TemplateArgument::Type &&
           leadsToObjects(TU, Each.getAsType());
  });
}

static TypeRole roleOfPointerTo(UnitContext &TU, QualType Pointee) {
  const Type *Target = Pointee->getBaseElementTypeUnsafe();
  if (Target->isVoidType() || Target->isCharType() || Target->isChar8Type() ||
      Target->isStdByteType() || Target->isFunctionType())
    return TypeRole::Holder;
  // Any class may be a base of another, but hardly a standard one.
  if (const CXXRecordDecl *Record = Target->getAsCXXRecordDecl();
      Record && !isStandard(Record))
    return TypeRole::Holder;
  return libraryClassOf(Pointee) == LibraryClass::Exception ||
                 leadsToObjects(TU, Pointee)
             ? TypeRole::Holder
             : TypeRole::Number;
}

static TypeRole roleOfStandard(UnitContext &TU, const CXXRecordDecl *Record) {
  static const char Tag = 0;
  auto HoldsObjects = [&] {
    return TU.Cache.remember(&Tag, Record, [&] {
      return anyLeadsToObjects(TU, argumentsOf(Record));
    });
  };
  switch (libraryClassOf(Record)) {
  case LibraryClass::Other:
    return TypeRole::Ignored;
  case LibraryClass::UniqueOwner:
  case LibraryClass::SharedOwner:
  case LibraryClass::View:
    return typeArgumentOf(Record).isNull()
               ? TypeRole::Ignored
               : roleOfPointerTo(TU, typeArgumentOf(Record));
  case LibraryClass::Atomic:
    return HoldsObjects() ? TypeRole::Holder : TypeRole::Number;
  case LibraryClass::Container:
  case LibraryClass::Iterator:
    return HoldsObjects() ? TypeRole::Holder : TypeRole::Ignored;
  case LibraryClass::Exception:
    return TypeRole::Object;
  case LibraryClass::Callable:
  case LibraryClass::Thread:
  case LibraryClass::JoiningThread:
    break;
  }
  return TypeRole::Holder;
}

static bool isWorthFollowing(UnitContext &TU, const CXXRecordDecl *Record) {
  static const char Tag = 0;
  return TU.Cache.remember(&Tag, Record, [&] {
    return Record->getNumBases() > 0 || holdsVtablePointer(TU, Record) ||
           llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
             return leadsToObjects(TU, Field->getType()) ||
                    roleOf(TU, Field->getType()) == TypeRole::Object;
           });
  });
}

TypeRole roleOf(UnitContext &TU, QualType Whole) {
  if (Whole.isNull())
    return TypeRole::Ignored;
  Whole = Whole.getNonReferenceType().getCanonicalType();
  const Type *Element = Whole->getBaseElementTypeUnsafe();
  if (Element->isPointerType())
    return roleOfPointerTo(TU, Element->getPointeeType());
  if (Element->isMemberFunctionPointerType())
    return TypeRole::Holder;
  if (Element->isIntegralOrEnumerationType() || Element->isNullPtrType())
    return Whole.isVolatileQualified() ? TypeRole::Ignored : TypeRole::Number;
  const CXXRecordDecl *Record = Element->getAsCXXRecordDecl();
  if (Record && isStandard(Record))
    return roleOfStandard(TU, Record);
  Record = Record ? Record->getDefinition() : nullptr;
  return Record && isWorthFollowing(TU, Record) ? TypeRole::Object
                                                : TypeRole::Ignored;
}

bool leadsToObjects(UnitContext &TU, QualType Type) {
  if (Type->isReferenceType())
    return !Type->getPointeeType()->isScalarType()
               ? !Type->getPointeeType()
                         ->getBaseElementTypeUnsafe()
                         ->isCharType() &&
                     roleOfPointerTo(TU, Type->getPointeeType()) ==
                         TypeRole::Holder
               : leadsToObjects(TU, Type->getPointeeType());
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  const auto *Pointee = Element->isPointerType()
                            ? Element->getPointeeType()->getAs<BuiltinType>()
                            : nullptr;
  if (Pointee && (Pointee->getKind() == BuiltinType::Char_S ||
                  Pointee->getKind() == BuiltinType::Char_U))
    return false;
  return roleOf(TU, Type) == TypeRole::Holder;
}

} // namespace vtidy

// Lowers the construction and the methods of standard classes, by their models.

#include "collect/lower/BodyLowering.h"

using namespace clang;

namespace vtidy {

using ir::Value;
using enum LibraryFunction::Kind;

/// The type that a container holds; for a map, that of its values.
static QualType elementTypeOf(QualType Container) {
  const CXXRecordDecl *Record = Container->getAsCXXRecordDecl();
  return Record ? typeArgumentOf(Record, isMap(identifierOf(Record)) ? 1 : 0)
                : QualType();
}

Value BodyLowering::makeContent(QualType Type, Exprs Arguments,
                                const Expr *At) {
  LibraryClass Is = libraryClassOf(Type);
  Arguments = Arguments.take_while(
      [](const Expr *Each) { return !Each->isDefaultArgument(); });
  if (Is == LibraryClass::Container)
    return gather(Type, Arguments, At);
  if (Arguments.empty())
    return Is == LibraryClass::Atomic ? Value::None : B.constant(0);
  QualType Given = Arguments[0]->getType();

  if (Is == LibraryClass::Callable)
    return lowerCallable(Arguments[0]);
  if ((Is == LibraryClass::Thread || Is == LibraryClass::JoiningThread) &&
      libraryClassOf(Given) != Is)
    return invoke(At, Arguments, /*OnThread=*/true);

  Value Content = read(Arguments[0]);
  for (const Expr *Other : Arguments.drop_front())
    lower(Other);
  // A span over a container is a way into its cell, which is not followed.
  if (libraryClassOf(Given) == LibraryClass::Container)
    return leadsToObjects(TU, Type) ? B.add(ir::Unknown{}, /*IsObject=*/true)
                                    : Value::None;

  QualType Deleted;
  // An owner of the same class has been through this already.
  bool SameClass = libraryClassOf(Given) == LibraryClass::UniqueOwner &&
                   definitionOf(typeArgumentOf(Given->getAsCXXRecordDecl())) ==
                       definitionOf(typeArgumentOf(Type->getAsCXXRecordDecl()));
  if (Is == LibraryClass::UniqueOwner && !SameClass) {
    const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
    QualType Deleter = typeArgumentOf(Record, 1);
    if (Deleter.isNull() ||
        isDefaultDeleter(identifierOf(Deleter->getAsTagDecl())))
      Deleted = typeArgumentOf(Record);
  } else if (Is == LibraryClass::SharedOwner && Arguments.size() == 1) {
    Deleted = Given->getPointeeType();
  }
  if (const CXXRecordDecl *Record = definitionOf(Deleted);
      Record && !isStandard(Record))
    B.effect(ir::Destroy{Content, ir::Destroy::Kind::HandToOwner,
                         useObjectType(TU, Record),
                         TU.Files.locate(Arguments[0]->getBeginLoc())},
             Keep::IfGivenObject);
  return Content;
}

void BodyLowering::addElements(Value Cell, QualType Type, Exprs Arguments,
                               const Expr *At) {
  for (const Expr *Argument : Arguments) {
    if (!Argument)
      continue;
    QualType Given = Argument->getType();
    Value Added = read(Argument);
    copyIfSubclass(Added, Argument, elementTypeOf(Type), At);
    if (Cell == Value::None || !B.isObject(Added) || !leadsToObjects(TU, Given))
      continue;
    if (libraryClassOf(Given) == LibraryClass::Iterator)
      Added = B.add(ir::Load{Added}, /*IsObject=*/true);
    store(B.add(ir::Element{Cell}, /*IsObject=*/true), Added);
  }
}

Value BodyLowering::gather(QualType Type, Exprs Arguments, const Expr *At) {
  Value Cell = leadsToObjects(TU, Type) ? B.add(ir::Local{}, /*IsObject=*/true)
                                        : Value::None;
  size_t Before = B.code().size();
  addElements(Cell, Type, Arguments, At);
  return B.code().size() == Before ? Value::None : load(Cell, Type);
}

/// What `Result` gives of the container in `Cell`.
Value BodyLowering::elementOf(Value Cell, const Expr *Result) {
  QualType Type = Result->getType();
  if (Cell == Value::None || !leadsToObjects(TU, Type))
    return unknown(Result);
  Value Element = B.add(ir::Element{Cell}, /*IsObject=*/true);
  bool IsPlace =
      Result->isGLValue() || libraryClassOf(Type) == LibraryClass::Iterator ||
      (Type->isPointerType() && leadsToObjects(TU, Type->getPointeeType()));
  return IsPlace ? Element : unknown(Result);
}

void BodyLowering::swap(Value Left, Value Right, QualType Type) {
  Value First = load(Left, Type), Second = load(Right, Type);
  store(Left, Second);
  store(Right, First);
}

/// `Cell` is none for a container of objects or of plain data.
Value BodyLowering::lowerContainerMethod(const CallExpr *E,
                                         const CallParts &Call, QualType Type,
                                         Value Cell,
                                         LibraryFunction::Kind Does) {
  QualType Element = elementTypeOf(Type);
  if (Does == Emplaces && !Element.isNull()) {
    // A position or a key comes before the arguments for the element.
    size_t Leading =
        !Call.Arguments.empty() &&
        libraryClassOf(Call.Arguments[0]->getType()) == LibraryClass::Iterator;
    Leading += isMap(identifierOf(Type->getAsCXXRecordDecl())) &&
               Call.Arguments.size() > Leading + 1;
    addElements(Cell, Type, Call.Arguments.take_front(Leading), E);
    Value Target =
        isCell(roleOf(TU, Element))
            ? Value::None
            : newObject(Element, ir::New::Storage::Automatic, E->getExprLoc());
    Value Made = constructFrom(Call.Callee, Element,
                               Call.Arguments.drop_front(Leading), Target, E);
    if (Cell != Value::None && leadsToObjects(TU, Element))
      store(B.add(ir::Element{Cell}, /*IsObject=*/true), Made);
  } else if (Does == Stores) {
    addElements(Cell, Type, Call.Arguments, E);
  } else {
    lowerAlgorithm(E, Call, Does == CallsNow);
  }
  return elementOf(Cell, E);
}

Value BodyLowering::lowerLibraryMethod(const CallExpr *E, const CallParts &Call,
                                       const LibraryFunction *Model) {
  // The method may belong to a base that only the library knows.
  QualType Type;
  for (const Expr *Object = Call.Object;;) {
    Type = Object->getType();
    Type = Type->isPointerType() ? Type->getPointeeType() : Type;
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Object->IgnoreParens());
    if (!Cast || libraryClassOf(Type) != LibraryClass::Other)
      break;
    Object = Cast->getSubExpr();
  }
  const auto *Method = cast<CXXMethodDecl>(Call.Callee);
  LibraryClass Is = libraryClassOf(Type);
  LibraryFunction::Kind Does = Model ? Model->Does : Inert;
  Value Cell = lowerObject(Call.Object);
  bool IsCell = isCell(roleOf(TU, Type));
  if (!Method->isConst() && Is != LibraryClass::Iterator)
    modify(Cell);
  if (IsCell && Does == Swaps && Call.Arguments.size() == 1) {
    swap(Cell, lower(Call.Arguments[0]), Type);
    return Value::None;
  }
  if (Is == LibraryClass::Container)
    return lowerContainerMethod(E, Call, Type, IsCell ? Cell : Value::None,
                                Does);
  if (!IsCell) {
    if (Is == LibraryClass::Exception && Method->isCopyAssignmentOperator()) {
      copyAs(lower(Call.Arguments[0]), Call.Arguments[0], Method->getParent(),
             /*Explicit=*/Call.Access != nullptr, E->getExprLoc());
      return Cell;
    }
    return lowerAlgorithm(E, Call, Does == CallsNow);
  }

  Value Content = load(Cell, Type);
  if (Does == Stores) {
    store(Cell, makeContent(Type, Call.Arguments, E));
  } else if (Does == Releases) {
    store(Cell, B.constant(0));
  } else if (Does == Joins) {
    B.effect(ir::Join{Content, TU.Files.locate(E->getExprLoc())});
    return unknown(E);
  } else if (Method->getOverloadedOperator() == OO_Call) {
    Values Given;
    if (Method->getPrimaryTemplate())
      forwardArguments(nullptr, Call.Arguments, Given);
    else
      lowerArguments(Call.Arguments, Given);
    return B.add(
        ir::Invoke{Content, std::move(Given), TU.Files.locate(E->getExprLoc())},
        isObject(E), Keep::Always);
  } else {
    lowerAlgorithm(E, Call, /*RunsCallables=*/false);
  }

  QualType Result = E->getType();
  if (E->isGLValue() && TU.AST.hasSameUnqualifiedType(Result, Type))
    return Cell;
  if (Is == LibraryClass::Atomic)
    return Method->isConst() && Call.Arguments.size() <= 1 ? Content
                                                           : unknown(E);
  if (Result->isBooleanType())
    return isa<CXXConversionDecl>(Method) ||
                   testsForThread(identifierOf(Method))
               ? compare(BO_NE, Content, B.constant(0))
               : Value::None;
  return E->isGLValue() || roleOf(TU, Result) == TypeRole::Holder ||
                 Result->isPointerType()
             ? Content
             : Value::None;
}

} // namespace vtidy

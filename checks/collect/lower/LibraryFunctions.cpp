// Lowers calls of free library functions, by their models.

#include "collect/lower/BodyLowering.h"

using namespace clang;

namespace vtidy {

using ir::Value;
using enum LibraryFunction::Kind;

/// The constructor that a function such as `make_unique` ends up running. The
/// way there leads through functions that forward a parameter pack.
static const CXXConstructorDecl *findConstructor(const FunctionDecl *Maker,
                                                 const CXXRecordDecl *Record) {
  llvm::SmallSetVector<const FunctionDecl *, 8> Forwarders;
  const CXXConstructorDecl *Found = nullptr;
  auto Search = [&](auto &Recurse, const Stmt *S) -> void {
    const auto *E = dyn_cast<Expr>(S);
    const FunctionDecl *Callee = E ? dissectCall(E).Callee : nullptr;
    if (const auto *Constructor = dyn_cast_or_null<CXXConstructorDecl>(Callee);
        Constructor && Constructor->getParent() == Record && !Found)
      Found = Constructor;
    else if (Callee && isStandard(Callee) && Callee->isDefined() &&
             llvm::any_of(patternOf(Callee)->parameters(),
                          std::mem_fn(&Decl::isParameterPack)))
      Forwarders.insert(Callee->getDefinition());
    forEachEvaluatedChild(S,
                          [&](const Stmt *Child) { Recurse(Recurse, Child); });
  };
  Forwarders.insert(Maker->isDefined() ? Maker->getDefinition() : Maker);
  for (size_t I = 0; I < Forwarders.size() && !Found; ++I)
    forEachStatement(Forwarders[I], [&](const Stmt *S) { Search(Search, S); });
  return Found;
}

Value BodyLowering::constructFrom(const FunctionDecl *Maker, QualType Type,
                                  Exprs Arguments, Value Target,
                                  const Expr *At) {
  if (isCell(roleOf(TU, Type)))
    return makeContent(Type, Arguments, At);
  const CXXRecordDecl *Record = definitionOf(Type);
  const CXXConstructorDecl *Constructor =
      Record && !isStandard(Record) ? findConstructor(Maker, Record) : nullptr;
  Values Given{Target};
  forwardArguments(Constructor, Arguments, Given);
  // A map reaches the constructor through that of a pair.
  if (!Constructor && Arguments.size() == 1 && Given.size() == 2)
    copyIfSubclass(Given[1], Arguments[0], Type, At);
  if (!Constructor || Constructor->isTrivial())
    return Target;
  if (Constructor->isCopyOrMoveConstructor() && !Arguments.empty())
    copyAs(Given[1], Arguments[0], Record,
           /*Explicit=*/false, At->getExprLoc());
  call(Constructor, ir::CallKind::Direct, Record, std::move(Given),
       At->getExprLoc());
  return Target;
}

Value BodyLowering::invoke(const Expr *E, Exprs Arguments, bool OnThread) {
  Value Callable = lowerCallable(Arguments.front());
  const FunctionDecl *Callee = calleeOf(Arguments.front());
  Arguments = Arguments.drop_front();
  Values Given;
  if (!Arguments.empty() && Arguments[0]->getType()->isPointerType() &&
      isa_and_nonnull<CXXMethodDecl>(Callee) && Callee->isCXXInstanceMember() &&
      !cast<CXXMethodDecl>(Callee)->getParent()->isLambda()) {
    Given.push_back(read(Arguments.front()));
    Arguments = Arguments.drop_front();
  }
  size_t First = Given.size();
  forwardArguments(Callee, Arguments, Given);
  Location Loc = TU.Files.locate(E->getExprLoc());
  if (!OnThread)
    return B.add(ir::Invoke{Callable, std::move(Given), Loc}, isObject(E),
                 Keep::IfGivenObject);
  // A thread gets its own copy of an object that is not passed by pointer.
  for (auto [Index, Argument] : llvm::enumerate(Arguments)) {
    if (roleOf(TU, Argument->getType()) != TypeRole::Object)
      continue;
    Value &Passed = Given[First + Index];
    copyIfSubclass(Passed, Argument, Argument->getType(), Argument);
    if (Argument->isLValue())
      Passed = newObject(Argument->getType(), ir::New::Storage::Automatic,
                         Argument->getExprLoc());
  }
  return B.add(ir::Spawn{Callable, std::move(Given), Loc}, /*IsObject=*/true,
               Keep::Always);
}

Value BodyLowering::lowerBind(Exprs Arguments) {
  Value Callable = lowerCallable(Arguments.front());
  const auto *Known = ir::definitionOf<ir::Closure>(B.code(), Callable);
  ir::Closure Result = Known ? *Known : ir::Closure();
  // The arguments from the first placeholder on come with the call.
  bool Given = true;
  for (const Expr *Argument : Arguments.drop_front()) {
    const CXXRecordDecl *Record = definitionOf(Argument->getType());
    Given &=
        !(Record && isStandard(Record) && isPlaceholder(identifierOf(Record)));
    Value Bound = read(Argument);
    copyIfSubclass(Bound, Argument, Argument->getType(), Argument);
    if (Given)
      Result.Bound.push_back(Record && Record->isPolymorphic() ? Value::None
                                                               : Bound);
  }
  return Result.Callee == Id::None
             ? Callable
             : B.add(std::move(Result), /*IsObject=*/true);
}

Value BodyLowering::lowerPointerCast(const CallExpr *E, const Expr *Operand,
                                     LibraryFunction::Kind Does) {
  auto TargetOf = [](QualType Type) {
    const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
    return Record ? typeArgumentOf(Record) : Type->getPointeeType();
  };
  Value Pointer = read(Operand);
  QualType From = TargetOf(Operand->getType()), To = TargetOf(E->getType());
  if (From.isNull() || To.isNull())
    return unknown(E);
  const CXXRecordDecl *Base = definitionOf(From), *Derived = definitionOf(To);
  if (Does == Reinterprets || Does == ViewsAsBytes || !Base || !Derived)
    return reinterpret(Pointer, From, To, /*Written=*/false, E->getExprLoc());
  if (Base == Derived || Base->isDerivedFrom(Derived))
    return Pointer;
  return convert(Pointer,
                 Does == CastsDown ? ir::Cast::Kind::Down
                                   : ir::Cast::Kind::Dynamic,
                 From, To, E->getExprLoc());
}

Value BodyLowering::lowerByteAccess(const CallExpr *E, const CallParts &Call,
                                    const LibraryFunction &Model) {
  using Kind = ir::AccessBytes::Kind;
  if (Call.Object)
    lower(Call.Object);
  Values Given, Size;
  for (auto [Index, Argument] : llvm::enumerate(Call.Arguments)) {
    Given.push_back(read(Argument));
    if (Model.Parameters.substr(Index, 1) == "n")
      Size.push_back(Given.back());
  }
  StringRef Name = Model.Name;
  Name.consume_front("std::");
  for (auto [Role, Bytes] : llvm::zip(Model.Parameters, Given))
    if (B.isObject(Bytes) && StringRef("rwm").contains(Role))
      B.effect(ir::AccessBytes{Bytes,
                               Role == 'r'
                                   ? Kind::Reads
                                   : (Role == 'm' ? Kind::Moves : Kind::Writes),
                               Size, Name.str(),
                               TU.Files.locate(E->getExprLoc())},
               Keep::IfGivenObject);
  return unknown(E);
}

/// A function that may run its callables on the elements that it is given, and
/// may change what it gets by reference or through an iterator.
Value BodyLowering::lowerAlgorithm(const CallExpr *E, const CallParts &Call,
                                   bool RunsCallables) {
  Value Element = Value::None;
  SmallVector<std::pair<Value, const FunctionDecl *>, 2> Callables;
  SmallVector<std::pair<Value, QualType>, 2> Changed;
  for (const Expr *Argument : Call.Arguments) {
    QualType Type = Argument->getType();
    LibraryClass Is = libraryClassOf(Type);
    const CXXRecordDecl *Record = definitionOf(Type);
    if (RunsCallables && Record &&
        (Is == LibraryClass::Callable || Is == LibraryClass::View ||
         !isStandard(Record))) {
      Callables.emplace_back(lowerCallable(Argument), calleeOf(Argument));
      continue;
    }
    bool Iterates =
        (Is == LibraryClass::Iterator && leadsToObjects(TU, Type)) ||
        (Type->isPointerType() && leadsToObjects(TU, Type->getPointeeType()));
    Value Given = Iterates ? read(Argument) : lower(Argument);
    if (Element == Value::None && (Iterates || Is == LibraryClass::Container) &&
        B.isObject(Given))
      Element = Given;
    if (Iterates ? !Call.Object && Call.Callee->getIdentifier()
                 : Argument->isLValue())
      Changed.emplace_back(Given, Type.getNonReferenceType());
  }
  for (auto [Callable, Callee] : Callables) {
    if (!ir::definitionOf<ir::Closure>(B.code(), Callable) &&
        !ir::definitionOf<ir::Load>(B.code(), Callable))
      continue;
    Values Given;
    if (Callee && Element != Value::None)
      for (const ParmVarDecl *Parameter : Callee->parameters()) {
        QualType Type = Parameter->getType();
        Given.push_back(Type->isReferenceType() ? Element
                                                : load(Element, Type));
      }
    B.effect(ir::Invoke{Callable, std::move(Given),
                        TU.Files.locate(E->getExprLoc())});
  }
  for (auto [Place, Type] : Changed)
    escape(Place, Type);
  // `std::find` and its kin return a place in their input.
  if (Element != Value::None &&
      libraryClassOf(E->getType()) == LibraryClass::Iterator)
    return Element;
  return unknown(E);
}

Value BodyLowering::lowerLibraryCall(const CallExpr *E, const CallParts &Call,
                                     const LibraryFunction *Model) {
  Exprs Arguments = Call.Arguments;
  LibraryFunction::Kind Does = Model ? Model->Does : CallsNow;
  if (Does == AccessesBytes && llvm::any_of(Arguments, [](const Expr *Each) {
        return isBytePointer(Each->getType());
      }))
    return lowerByteAccess(E, Call, *Model);
  Location Loc = Model ? TU.Files.locate(E->getExprLoc()) : Location();
  if (Does == Allocates || Does == ProvidesStorage) {
    lowerAlgorithm(E, Call, /*RunsCallables=*/false);
    return B.add(ir::Allocate{Model->Name.str(), Loc}, /*IsObject=*/true);
  }
  if (Call.Object && !Call.algorithmObject() && Does != ConstructsAt &&
      Does != Destroys)
    return lowerLibraryMethod(E, Call, Model);
  if (Arguments.empty() && Does != Makes)
    return unknown(E);

  switch (Does) {
  case ReturnsArgument:
    if (Arguments.size() > 2)
      break;
    return lower(Arguments[0]);
  case Reinterprets:
  case CastsDown:
  case CastsDynamically:
  case ViewsAsBytes:
    return lowerPointerCast(E, Arguments[0], Does);
  case GivesElement:
    if (!leadsToObjects(TU, Arguments[0]->getType()))
      break;
    return elementOf(lower(Arguments[0]), E);
  case Gathers:
    return gather(E->getType(), Arguments, E);
  case Swaps: {
    if (Arguments.size() != 2 ||
        roleOf(TU, Arguments[0]->getType()) == TypeRole::Ignored)
      break;
    QualType Type = Arguments[0]->getType();
    Value Left = lower(Arguments[0]), Right = lower(Arguments[1]);
    if (isCell(roleOf(TU, Type))) {
      swap(Left, Right, Type);
      return Value::None;
    }
    Value Spare = newObject(Type, ir::New::Storage::Automatic, E->getExprLoc());
    for (auto [From, To] :
         {std::pair(Left, Spare), {Right, Left}, {Spare, Right}})
      B.effect(ir::Copy{From, To});
    for (auto [Side, Argument] : llvm::zip(std::array{Left, Right}, Arguments))
      copyAs(Side, Argument, definitionOf(Type), /*Explicit=*/false,
             E->getExprLoc());
    return Value::None;
  }
  case Binds:
    return lowerBind(Arguments);
  case Invokes:
  case CallsOnThread: {
    Exprs Rest = Arguments.drop_while([&](const Expr *Each) {
      // `std::async` may get a launch policy first.
      return Model->Parameters.contains('c')
                 ? Each != argumentFor(Call, *Model, 'c')
                 : Each->getType()->isEnumeralType();
    });
    if (Rest.empty())
      break;
    Value Handle = Model->Parameters.contains('t')
                       ? lower(argumentFor(Call, *Model, 't'))
                       : Value::None;
    Value Result = invoke(E, Rest, Does == CallsOnThread);
    store(Handle, Result);
    return Model->Parameters.contains('t') ? Value::None : Result;
  }
  case Joins:
    B.effect(ir::Join{read(Arguments[0]), Loc});
    return Value::None;
  case Makes: {
    QualType Type = typeArgumentOf(Call.Callee);
    if (Type.isNull() || Type->isArrayType() ||
        Arguments.size() < Model->Parameters.size())
      break;
    Value Made = newObject(Type, ir::New::Storage::Heap, E->getExprLoc());
    Value Content =
        constructFrom(Call.Callee, Type,
                      Arguments.drop_front(Model->Parameters.size()), Made, E);
    if (isCell(roleOf(TU, Type)))
      store(Made, Content);
    return Made;
  }
  case ConstructsAt: {
    std::optional<Placement> Placed = placementOf(E);
    if (!Placed || roleOf(TU, Placed->Type) != TypeRole::Object)
      break;
    Value Made =
        B.add(ir::Construct{read(Placed->Storage),
                            useObjectType(TU, definitionOf(Placed->Type)), Loc},
              /*IsObject=*/true, Keep::Always);
    Exprs Rest = Arguments.drop_until(
        [&](const Expr *Each) { return Each == Placed->Storage; });
    return constructFrom(Call.Callee, Placed->Type, Rest.drop_front(), Made, E);
  }
  case Destroys:
  case Frees:
    if (const Expr *Storage = argumentFor(Call, *Model, 's'))
      B.effect(ir::Destroy{read(Storage),
                           Does == Frees ? ir::Destroy::Kind::Free
                                         : ir::Destroy::Kind::InPlace,
                           Id::None, Loc},
               Keep::IfGivenObject);
    return Value::None;
  default:
    break;
  }

  // `Pointer == nullptr` for a smart pointer.
  if (OverloadedOperatorKind Operator = Call.Callee->getOverloadedOperator();
      (Operator == OO_EqualEqual || Operator == OO_ExclaimEqual) &&
      Arguments.size() == 2 && llvm::any_of(Arguments, [](const Expr *Each) {
        return Each->getType()->isNullPtrType();
      })) {
    Value Left = read(Arguments[0]);
    return compare(Operator == OO_EqualEqual ? BO_EQ : BO_NE, Left,
                   read(Arguments[1]));
  }
  return lowerAlgorithm(E, Call,
                        Does == CallsNow &&
                            (Call.Object || Call.Callee->getIdentifier()));
}

} // namespace vtidy

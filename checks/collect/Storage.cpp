#include "collect/Storage.h"
#include "collect/VtablePointers.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace vtidy {

std::optional<std::pair<QualType, const Expr *>> placementOf(const Expr *E) {
  if (const auto *New = dyn_cast<CXXNewExpr>(E)) {
    for (const Expr *Argument : New->placement_arguments())
      if (Argument->getType()->isPointerType())
        return {{New->getAllocatedType(), Argument}};
    return std::nullopt;
  }
  const auto *Call = dyn_cast<CallExpr>(E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  StringRef Name = identifierOf(Callee);
  if ((Name != "construct_at" && Name != "construct" &&
       !Name.starts_with("uninitialized_")) ||
      !isStandard(Callee))
    return std::nullopt;
  bool Copies = Name.contains("_copy") || Name.contains("_move");
  for (const Expr *Argument :
       llvm::drop_begin(Call->arguments(), Copies ? Call->getNumArgs() - 1 : 0))
    if (Argument->getType()->isPointerType())
      return {{Argument->getType()->getPointeeType(), Argument}};
  return std::nullopt;
}

/// The call, if `E` is the result of one that returns fresh raw storage.
static const CallExpr *asAllocation(const Expr *E) {
  const auto *Call = dyn_cast<CallExpr>(unwrap(E)->IgnoreParenCasts());
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getReturnType()->isVoidPointerType())
    return nullptr;
  StringRef Name = identifierOf(Callee);
  bool Fresh = Callee->getOverloadedOperator() == OO_New ||
               Callee->getOverloadedOperator() == OO_Array_New ||
               (Name.contains_insensitive("alloc") &&
                !Name.contains_insensitive("realloc"));
  return Fresh ? Call : nullptr;
}

static bool isAllocationOperator(const NamedDecl *D) {
  return llvm::is_contained({OO_New, OO_Array_New, OO_Delete, OO_Array_Delete},
                            D->getDeclName().getCXXOverloadedOperator());
}

Storage::Root Storage::rootOf(const Expr *E) const {
  E = unwrap(unwrap(E)->IgnoreParenCasts());
  if (isa<CXXThisExpr>(E))
    return Owner;
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return rootOf(Unary->getSubExpr());
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return rootOf(Subscript->getBase());
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return rootOf(Binary->getLHS());
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E)) {
    // Two getters of one object lead to two objects.
    const Expr *Object = Call->getImplicitObjectArgument();
    return Call->getCalleeDecl() && isStandard(Call->getCalleeDecl())
               ? rootOf(Object)
               : Call->getCalleeDecl();
  }
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return isa<CXXOperatorCallExpr>(E) || isPassThrough(Call->getDirectCallee())
               ? rootOf(Call->getArg(0))
               : nullptr;
  const Decl *Named = nullptr;
  if (const auto *Access = dyn_cast<MemberExpr>(E))
    Named = Access->getMemberDecl();
  else if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    Named = Reference->getDecl();
  Root Aliased = Roots.lookup(Named);
  return Aliased ? Aliased : Named;
}

std::optional<Storage::Place> Storage::place(const Expr *Object) const {
  Object = unwrap(Object);
  if (holdsVtablePointer(R, Object->getType()))
    return Place{Object->getType()};

  std::optional<Place> Outer;
  int64_t Offset = 0;
  if (const auto *Access = dyn_cast<MemberExpr>(Object)) {
    const auto *Field = dyn_cast<FieldDecl>(Access->getMemberDecl());
    if (!Field || Field->getType()->isReferenceType() ||
        Field->getParent()->isDependentContext())
      return std::nullopt;
    // Through an implicit cast, the offset is from the base's start.
    Outer = Access->isArrow() ? pointee(Access->getBase())
                              : place(Access->getBase());
    if (Outer)
      Offset = R.AST.toCharUnitsFromBits(int64_t(R.AST.getFieldOffset(Field)))
                   .getQuantity();
  } else if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Object)) {
    Outer = pointee(Subscript->getBase());
    Operand Index = Outer ? Scalars.operand(Subscript->getIdx()) : Operand();
    if (Index.What != Operand::Kind::Literal ||
        !Object->getType()->isConstantSizeType())
      return std::nullopt;
    Offset = int64_t(uint64_t(Index.Value) *
                     R.AST.getTypeSizeInChars(Object->getType()).getQuantity());
  }
  if (Outer) {
    Outer->Offset += Offset;
    Outer->Interior |= isa<MemberExpr>(Object) || Offset != 0;
  }
  return Outer;
}

std::optional<Storage::Place> Storage::pointee(const Expr *Pointer) const {
  Pointer = unwrap(Pointer);
  if (!Pointer->getType()->isPointerType())
    return std::nullopt;
  if (QualType Type = Pointer->getType()->getPointeeType();
      holdsVtablePointer(R, Type))
    return Place{Type};

  if (const auto *Cast = dyn_cast<CastExpr>(Pointer)) {
    const Expr *Inner = unwrap(Cast->getSubExpr());
    std::optional<Place> Found;
    if (Cast->getCastKind() == CK_ArrayToPointerDecay)
      Found = place(Inner);
    else if (llvm::is_contained(
                 {CK_BitCast, CK_NoOp, CK_LValueToRValue, CK_Dynamic},
                 Cast->getCastKind()))
      Found = pointee(Inner);
    if (Found)
      Found->VoidCast |=
          isa<ExplicitCastExpr>(Cast) && Cast->getType()->isVoidPointerType();
    return Found;
  }
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Pointer)) {
    auto Known = Pointers.find(Reference->getDecl());
    return Known == Pointers.end() ? std::nullopt
                                   : std::optional(Known->second);
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(Pointer);
      Unary && Unary->getOpcode() == UO_AddrOf)
    return place(Unary->getSubExpr());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Pointer)) {
    std::optional<Place> Found = pointee(Choice->getTrueExpr());
    return Found ? Found : pointee(Choice->getFalseExpr());
  }
  // `(char *)this + sizeof(void *)` steps over the vtable pointer on purpose.
  const auto *Sum = dyn_cast<BinaryOperator>(Pointer);
  if (!Sum || Sum->getOpcode() != BO_Add || !isBytePointer(Sum->getType()))
    return std::nullopt;
  std::optional<Place> Start = pointee(Sum->getLHS());
  Operand Offset = Start ? Scalars.operand(Sum->getRHS()) : Operand();
  if (!Start || Offset.What != Operand::Kind::Literal)
    return std::nullopt;
  Start->Offset += Offset.Value;
  Start->Interior |= Offset.Value != 0;
  return Start;
}

void Storage::assign(const ValueDecl *Target, const Expr *Value) {
  QualType Type = Target->getType();
  if (!Type->isPointerType() && !Type->isReferenceType())
    return;
  std::optional<Place> Found = pointee(Value);
  Root From = rootOf(Value);
  Pointers.erase(Target);
  Roots.erase(Target);
  AllocatedBy.erase(Target);
  Histories.erase(Target);
  if (Found && isa<VarDecl>(Target))
    Pointers[Target] = *Found;
  if (const CallExpr *Call = asAllocation(Value)) {
    Histories[Target].State = History::Raw;
    AllocatedBy[Target] = Call;
  } else if (isa<CXXNewExpr>(unwrap(Value)->IgnoreParenCasts())) {
    Histories[Target].State = History::Alive;
  } else if (From && From != Target) {
    Roots[Target] = From;
  }
}

Storage::Allocated *Storage::allocationOf(const Expr *E) {
  const CallExpr *Call =
      Allocations.empty() ? nullptr : AllocatedBy.lookup(rootOf(E));
  auto Found = llvm::find_if(
      Allocations, [&](const Allocated &Each) { return Each.Call == Call; });
  return Found == Allocations.end() ? nullptr : &*Found;
}

void Storage::observeCall(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  StringRef Name = identifierOf(Callee);
  if (isa_and_nonnull<CXXDestructorDecl>(Callee)) {
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
      Histories[rootOf(Member->getImplicitObjectArgument())].State =
          History::Raw;
  } else if (Name.starts_with("destroy") && isStandard(Callee)) {
    for (const Expr *Argument : Call->arguments())
      Histories[rootOf(Argument)].State = History::Raw;
  }

  for (const Expr *Argument : Call->arguments()) {
    Allocated *Block = allocationOf(Argument);
    if (!Block)
      continue;
    if (isa<CXXOperatorCallExpr>(Call) && Argument == Call->getArg(0) &&
        !Block->Used && !Block->HandedOn)
      Block->Used = Call;
    Block->Freed |= Name == "free";
    // Anything but the C library may construct the object.
    Block->HandedOn |= !Callee || !Callee->isExternC();
  }
}

void Storage::observe(const Expr *E) {
  if (auto Placement = placementOf(E)) {
    Constructs |= holdsVtablePointer(R, Placement->first);
    History &Past = Histories[rootOf(Placement->second)];
    Past.State = History::Alive;
    llvm::append_range(Withdrawn, std::exchange(Past.Doubted, {}));
  } else if (const auto *Call = dyn_cast<CallExpr>(E)) {
    observeCall(Call);
  } else if (const auto *Access = dyn_cast<MemberExpr>(E)) {
    Allocated *Block = allocationOf(Access->getBase());
    if (Block && !Block->Used && !Block->HandedOn)
      Block->Used = E;
  } else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E);
             Cast && Cast->getType()->isPointerType() &&
             holdsVtablePointer(R, Cast->getType()->getPointeeType())) {
    const CallExpr *Call = asAllocation(Cast);
    if (!Call && isBytePointer(Cast->getSubExprAsWritten()->getType()))
      Call = AllocatedBy.lookup(rootOf(Cast));
    if (Call && llvm::none_of(Allocations, [&](const Allocated &Each) {
          return Each.Call == Call;
        }))
      Allocations.push_back({Call, Cast->getType()->getPointeeType()});
  }
}

std::optional<Exposure> Storage::expose(const Expr *Argument, uint32_t To,
                                        size_t Index) {
  std::optional<Place> At = pointee(Argument);
  if (!At || At->Offset < 0 || isAllocationOperator(Owner))
    return std::nullopt;
  std::optional<VtablePointer> Next =
      findVtablePointer(R, At->Type, At->Offset);
  if (!Next)
    return std::nullopt;
  if (Root Object = rootOf(Argument)) {
    History &Past = Histories[Object];
    if (Past.State == History::Raw)
      return std::nullopt;
    if (Past.State == History::Unknown)
      Past.Doubted.emplace_back(Index, To);
  }
  return Exposure{
      .To = To,
      .Type = R.name(R.AST.getBaseElementType(At->Type).getUnqualifiedType()),
      .Distance = uint64_t(std::max<int64_t>(Next->Offset - At->Offset, 0)),
      .Interior = At->Interior,
      .VoidCast = At->VoidCast,
      .Trail = trailOf(R, *Next)};
}

static bool isAssignable(const CXXRecordDecl *Record) {
  return Record->hasSimpleCopyAssignment() ||
         llvm::any_of(Record->methods(), [](const CXXMethodDecl *Method) {
           return Method->isCopyAssignmentOperator() && !Method->isDeleted() &&
                  Method->getAccess() == AS_public;
         });
}

std::optional<Edit> Storage::asAssignment(const CallExpr *Call) const {
  if (!identifierOf(Call->getDirectCallee()).ends_with("memcpy") ||
      Call->getNumArgs() != 3 || isInstantiated(Owner))
    return std::nullopt;
  const Expr *To = Call->getArg(0)->IgnoreParenCasts();
  const Expr *From = Call->getArg(1)->IgnoreParenCasts();
  QualType Type = To->getType()->getPointeeType();
  const CXXRecordDecl *Record = definitionOf(Type);
  if (!Record || Record != definitionOf(From->getType()->getPointeeType()) ||
      Type.hasQualifiers() || !isAssignable(Record) ||
      Scalars.operand(Call->getArg(2)) !=
          Operand{Operand::Kind::Literal,
                  R.AST.getTypeSizeInChars(Type).getQuantity()})
    return std::nullopt;
  // There the assignment would call itself, or read members not yet built.
  if (Owner->getDeclContext() == Record &&
      (isa<CXXConstructorDecl>(Owner) ||
       Owner->getDeclName().getCXXOverloadedOperator() == OO_Equal))
    return std::nullopt;

  bool InMacro =
      Call->getBeginLoc().isMacroID() || Call->getEndLoc().isMacroID();
  auto Spell = [&](const Expr *Pointer) {
    const auto *Unary = dyn_cast<UnaryOperator>(Pointer);
    bool Address = Unary && Unary->getOpcode() == UO_AddrOf;
    SourceRange Range =
        (Address ? Unary->getSubExpr() : Pointer)->getSourceRange();
    InMacro |= Range.getBegin().isMacroID() || Range.getEnd().isMacroID();
    std::string Text =
        Lexer::getSourceText(CharSourceRange::getTokenRange(Range), R.SM,
                             R.AST.getLangOpts())
            .str();
    if (isa<BinaryOperator, AbstractConditionalOperator>(Pointer))
      Text = "(" + Text + ")";
    return Address ? Text : "*" + Text;
  };
  std::string Text = Spell(To) + " = " + Spell(From);
  if (InMacro)
    return std::nullopt;
  return R.edit(Call->getBeginLoc(), Call->getEndLoc().getLocWithOffset(1),
                Text);
}

void Storage::finish(std::vector<Step> &Steps) {
  for (const std::pair<size_t, uint32_t> &Each : Withdrawn)
    llvm::erase_if(Steps[Each.first].Exposures,
                   [&](const Exposure &E) { return E.To == Each.second; });
  if (Constructs || isAllocationOperator(Owner))
    return;
  for (const Allocated &Block : Allocations) {
    std::optional<VtablePointer> Pointer = findVtablePointer(R, Block.Type);
    if (!Pointer || (Block.Freed && !Block.Used))
      continue;
    R.factsOf(Owner).Allocations.push_back(
        {.Loc = R.locate(Block.Call->getExprLoc()),
         .Allocator = R.name(Block.Call->getDirectCallee()),
         .Type = R.name(Block.Type.getUnqualifiedType()),
         .Within = R.name(Owner),
         .Class = R.id(Pointer->Owner),
         .Used = Block.Used ? std::optional(R.locate(Block.Used->getExprLoc()))
                            : std::nullopt,
         .Trail = trailOf(R, *Pointer)});
  }
}

} // namespace vtidy

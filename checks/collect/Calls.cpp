#include "collect/Calls.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace vtidy {

CallParts dissectCall(const Expr *E) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(E))
    return {.Callee = Construction->getConstructor(),
            .Arguments = {Construction->getArgs(), Construction->getNumArgs()}};
  const auto *Call = dyn_cast<CallExpr>(E);
  if (!Call)
    return {};
  CallParts Parts{.Callee = Call->getDirectCallee(),
                  .Arguments = {Call->getArgs(), Call->getNumArgs()}};
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Parts.Callee);
  if (!Method || Method->isExplicitObjectMemberFunction())
    return Parts;
  if (isa<CXXOperatorCallExpr>(Call)) {
    Parts.Object = Method->isStatic() ? nullptr : Call->getArg(0);
    Parts.Arguments = Parts.Arguments.drop_front();
  } else if (!Method->isStatic()) {
    Parts.Access = dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParens());
    Parts.Object = Parts.Access ? Parts.Access->getBase() : nullptr;
  }
  return Parts;
}

bool CallParts::isVirtual() const {
  return Object && cast<CXXMethodDecl>(Callee)->isVirtual() &&
         !(Access && Access->hasQualifier());
}

const CXXRecordDecl *CallParts::staticClass() const {
  QualType Type = Object->IgnoreParenImpCasts()->getType();
  const CXXRecordDecl *Record =
      definitionOf(Type->isPointerType() || Type->isArrayType()
                       ? QualType(Type->getPointeeOrArrayElementType(), 0)
                       : Type);
  return Record ? Record : cast<CXXMethodDecl>(Callee)->getParent();
}

static bool isThread(const TagDecl *Record) {
  StringRef Name = identifierOf(Record);
  return (Name == "thread" || Name == "jthread") && isStandard(Record);
}

/// Whether a standard function runs the callables that it is given. The
/// algorithms are too many to list, and those that keep one are few.
static bool runsCallables(const FunctionDecl *Callee) {
  StringRef Name = identifierOf(Callee);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee)) {
    // The algorithms of std::ranges are objects.
    StringRef Class = identifierOf(Method->getParent());
    return (Method->getOverloadedOperator() == OO_Call &&
            (Class.ends_with("_fn") || Class == "__fn")) ||
           Name.starts_with("wait") ||
           llvm::is_contained({"remove_if", "sort", "unique", "merge",
                               "and_then", "or_else", "transform"},
                              Name);
  }
  return !Name.empty() && !Name.starts_with("make_") &&
         !Name.starts_with("bind") && !Name.starts_with("_") &&
         !Name.starts_with("uninitialized_") && !isPassThrough(Callee) &&
         !llvm::is_contained({"swap", "exchange", "not_fn", "mem_fn", "tie",
                              "forward_as_tuple", "allocate_shared",
                              "construct_at", "fill", "fill_n"},
                             Name);
}

/// Calls that run a closure or a function that they are given. The standard
/// library's own way there leads through members, which are not followed.
std::optional<Step>
CallDescriber::describeInvocation(const CallParts &Call) const {
  const FunctionDecl *Callee = Call.Callee;
  StringRef Name = identifierOf(Callee);
  ArrayRef<const Expr *> Arguments = Call.Arguments;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  Step S{.What = Step::Kind::Invoke};
  Bindings Closures;
  if (Name == "pthread_create" && Arguments.size() == 4) {
    S.Async = true;
    Closures = Objects.bind(Arguments[2], Arguments[3]);
  } else if (Method && Method->getOverloadedOperator() == OO_Call &&
             Call.Object && isFollowed(Call.Object->getType())) {
    // A generic lambda has an operator for each kind of call.
    S.Target = Method->getParent()->isLambda() ? R.id(Callee) : Id::None;
    Closures = Objects.resolve(Call.Object);
  } else if (!Arguments.empty() && isStandard(Callee)) {
    S.Async = Name == "async" || (isa<CXXConstructorDecl>(Callee) &&
                                  isThread(Method->getParent()));
    if (Name.starts_with("emplace") && Method)
      forEachTag(argumentsOf(Method->getParent()),
                 [&](const TagDecl *Tag) { S.Async |= isThread(Tag); });
    else if (Name == "make_unique" || Name == "make_shared")
      forEachTag(argumentsOf(Callee).take_front(),
                 [&](const TagDecl *Tag) { S.Async |= isThread(Tag); });
    bool SkipsFirst =
        Name == "call_once" || Arguments[0]->getType()->isEnumeralType();
    if (S.Async || Name == "invoke" || Name == "call_once") {
      Arguments = Arguments.drop_front(SkipsFirst && Arguments.size() > 1);
      Closures = Objects.bind(Arguments.front(), Arguments.drop_front());
    } else if (runsCallables(Callee)) {
      for (const Expr *Argument : Arguments)
        if (Argument->getType()->isRecordType() &&
            isFollowed(Argument->getType()))
          llvm::append_range(Closures, Objects.resolve(Argument));
    }
  }
  if (Closures.empty())
    return std::nullopt;
  S.Bindings.assign(Closures.begin(), Closures.end());
  return S;
}

/// Nothing but its constructors leads out of the standard library again.
bool CallDescriber::shouldFollow(const FunctionDecl *Callee) const {
  StringRef Name = identifierOf(Callee);
  return !isStandard(Callee) || isStandard(Owner) || Name == "make_unique" ||
         Name == "make_shared" || Name == "allocate_shared" ||
         Name == "construct_at" || Name.starts_with("emplace");
}

void CallDescriber::bindArguments(const CallParts &Call, size_t Index,
                                  Step &S) {
  bool Follows = shouldFollow(Call.Callee);
  for (auto [Position, Argument] : llvm::enumerate(Call.Arguments)) {
    if (Position >= Call.Callee->getNumParams())
      break;
    QualType Type = Call.Callee->getParamDecl(Position)->getType();
    bool Bytes = isBytePointer(Type);
    uint32_t To = Position + 1;
    if (!Bytes && !(Follows && isFollowed(Type)))
      continue;
    std::optional<Exposure> Exposed =
        Bytes ? Memory.expose(Argument, To, Index) : std::nullopt;
    for (Binding Object : Objects.resolve(Argument)) {
      Object.To = To;
      // A typed object is reported where it turns into bytes, and only there.
      Object.Bytes = Bytes && !Exposed && Object.From != ThisSlot;
      if (Follows || Object.Bytes)
        S.Bindings.push_back(std::move(Object));
    }
    if (Exposed)
      S.Exposures.push_back(std::move(*Exposed));
  }
}

/// The function that a lambda is written in, or else `D`.
static const NamedDecl *enclosingMember(const NamedDecl *D) {
  while (const auto *Closure = dyn_cast<CXXRecordDecl>(D->getDeclContext())) {
    if (!Closure->isLambda() || !isa<FunctionDecl>(Closure->getParent()))
      break;
    D = cast<FunctionDecl>(Closure->getParent());
  }
  return D;
}

static const CXXRecordDecl *qualifierOf(const MemberExpr *Access) {
#if LLVM_VERSION_MAJOR >= 22
  const CXXRecordDecl *Record = Access->getQualifier().getAsRecordDecl();
#else
  const CXXRecordDecl *Record = Access->getQualifier()->getAsRecordDecl();
#endif
  return Record ? Record->getDefinition() : nullptr;
}

/// The class's name as its head spells it, which may be a macro. It is empty
/// where the name cannot be written in the function.
static std::string qualifierIn(Recorder &R, const FunctionDecl *Function,
                               const CXXRecordDecl *Class) {
  Class = patternOf(Class);
  // The function may have a type of its own with that name.
  if (!Class->getIdentifier() ||
      llvm::any_of(patternOf(Function)->decls(), [&](const Decl *D) {
        return isa<TypeDecl, NamespaceAliasDecl, UsingDecl>(D) &&
               identifierOf(cast<NamedDecl>(D)) == Class->getName();
      }))
    return "";
  CharSourceRange Name = R.SM.getExpansionRange(Class->getLocation());
  return Name.getBegin() == Name.getEnd() && Class->getLocation().isMacroID() &&
                 Class->getBraceRange().getBegin().isFileID()
             ? Lexer::getSourceText(Name, R.SM, R.AST.getLangOpts()).str()
             : Class->getName().str();
}

void CallDescriber::describeMemberCall(const CallParts &Call, Step &S) const {
  const auto *Method = cast<CXXMethodDecl>(Call.Callee);
  S.What = Call.isVirtual() ? Step::Kind::Dispatch : Step::Kind::Call;
  S.Class = R.id(Call.isVirtual() ? Call.staticClass() : Method->getParent());

  const MemberExpr *Access = Call.Access;
  if (!Access || !Method->isVirtual())
    return;
  const Expr *Object = Call.Object->IgnoreParenImpCasts();
  if (const auto *Unary = dyn_cast<UnaryOperator>(Object))
    Object = Unary->getSubExpr()->IgnoreParenImpCasts();
  if (!isa<CXXThisExpr>(Object))
    return;
  const NamedDecl *Member = enclosingMember(Owner);
  const auto *Class = dyn_cast<CXXRecordDecl>(Member->getDeclContext());
  SourceLocation Name = Access->getMemberLoc();
  // An implicit conversion has no name to qualify.
  bool Editable = Name.isFileID() && !isa<CXXConversionDecl>(Method);
  if (!Access->hasQualifier()) {
    if (Editable && InBody && isa<CXXConstructorDecl, CXXDestructorDecl>(Owner))
      if (std::string Qualifier =
              qualifierIn(R, cast<FunctionDecl>(Owner), Class);
          !Qualifier.empty())
        S.Rewrite = R.edit(Name, Name, Qualifier + "::");
  } else if (Class && qualifierOf(Access) == Class) {
    S.Class = R.id(Class);
    S.SelfQualified = true;
    S.InNamesake = Member->getDeclName() == Method->getDeclName();
    SourceLocation Qualifier = Access->getQualifierLoc().getBeginLoc();
    // In a template the qualifier may be what makes the name dependent.
    if (Editable && Qualifier.isFileID())
      S.Rewrite = R.edit(Qualifier, Name,
                         Access->isImplicitAccess() && isInstantiated(Owner) &&
                                 Method->getParent() != Class
                             ? "this->"
                             : "");
  }
}

std::optional<Step> CallDescriber::describe(const Expr *E, size_t Index) {
  CallParts Call = dissectCall(E);
  // `(this->*&C::f)()`
  if (const auto *Indirect = dyn_cast<CXXMemberCallExpr>(E);
      Indirect && !Call.Callee)
    if (const auto *Pointer =
            dyn_cast<BinaryOperator>(Indirect->getCallee()->IgnoreParens())) {
      Call.Callee = calleeOf(Pointer->getRHS());
      Call.Object = Pointer->getLHS();
    }
  if (!Call.Callee || isa<CXXDestructorDecl>(Call.Callee))
    return std::nullopt;

  std::optional<Step> Invocation = describeInvocation(Call);
  Step S = Invocation.value_or(Step());
  // A lambda is handed its other arguments as well.
  if (!Invocation || S.Target != Id::None)
    bindArguments(Call, Index, S);
  if (!Invocation && Call.Object &&
      (Call.isVirtual() || !isStandard(Call.Callee))) {
    Bindings Self = Objects.resolve(Call.Object);
    S.Bindings.insert(S.Bindings.begin(), Self.begin(), Self.end());
  }
  if (S.Bindings.empty() && S.Exposures.empty())
    return std::nullopt;

  S.Loc = R.locate(E->getExprLoc());
  for (auto [Position, Argument] : llvm::enumerate(Call.Arguments))
    if (Operand Value = Scalars.operand(Argument);
        Value.What != Operand::Kind::Unknown &&
        (!Invocation || S.Target != Id::None))
      S.Arguments.push_back({uint32_t(Position + 1), Value});
  if (Invocation)
    return S;

  S.Target = R.id(Call.Callee);
  if (Call.Object)
    describeMemberCall(Call, S);
  if (!S.Exposures.empty() ||
      llvm::any_of(S.Bindings, std::mem_fn(&Binding::Bytes))) {
    // Without template arguments, which do not change what it does.
    const FunctionDecl *Pattern = patternOf(Call.Callee);
    S.Name = Call.Object
                 ? (identifierOf(cast<NamedDecl>(Pattern->getParent())) +
                    "::" + identifierOf(Pattern))
                       .str()
                 : R.name(Pattern);
    S.Library = Pattern->isExternC() || isStandard(Pattern) ||
                R.isForeign(Pattern) ||
                R.SM.isInSystemHeader(Pattern->getLocation());
    if (E == Discarded && isa<CallExpr>(E) && !Call.Object &&
        !S.Exposures.empty())
      S.Rewrite = Memory.asAssignment(cast<CallExpr>(E));
  }
  if (const FunctionDecl *Definition = Call.Callee->getDefinition();
      Definition && shouldFollow(Definition))
    R.request(Definition);
  return S;
}

} // namespace vtidy

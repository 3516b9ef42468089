// vtidy-skipped-base; see docs/checks/skipped-base.md.

#include "program/flow/Members.h"
#include "rules/Context.h"

namespace vtidy {

constexpr Option RequiredMethods{"vtidy-skipped-base.Methods", ""};
constexpr size_t ManySiblings = 3;

namespace {

/// An override with a body, as written.
struct Sibling {
  MethodRef M;
  const Definition *Body;
  OwnEffects Does;
  bool CallsBase = false;
};

} // namespace

static OwnEffects effectsOf(Program &P, const MethodRef &M) {
  return findOwnEffects(P.objectFlow(), P.bodies(), P.types(), M.Is->Self,
                        M.In->Self);
}

static std::vector<Sibling> findSiblings(Program &P, Id InheritedPattern) {
  std::vector<Sibling> Found;
  llvm::SmallDenseMap<Id, size_t> Positions;
  for (const MethodRef &M : P.hierarchy().overridersOf(InheritedPattern)) {
    auto Bodies = P.usage().definitionsOf(M.Is->Self);
    if (M.In->isDependent() || Bodies.empty())
      continue;
    Sibling This{M, Bodies.front(), effectsOf(P, M)};
    This.CallsBase =
        llvm::any_of(P.hierarchy().overriddenBy(*M.Is), [&](Id Each) {
          return This.Does.DirectCalls.contains(Each);
        });
    auto [Old, New] = Positions.try_emplace(M.Is->Pattern, Found.size());
    if (New)
      Found.push_back(std::move(This));
    else
      Found[Old->second].CallsBase |= This.CallsBase;
  }
  return Found;
}

/// Whether a call of the inherited version could make a difference.
static bool doesSomething(Program &P, const MethodRef &Inherited) {
  auto Bodies = P.usage().definitionsOf(Inherited.Is->Self);
  if (Bodies.empty())
    return !Inherited.Is->Pure && (!Inherited.Is->NeedsNoDefinition ||
                                   !P.bodies().of(Inherited.Is->Self).empty());
  return !Bodies.front()->isEmpty() &&
         Bodies.front()->Is != Definition::Shape::Fails;
}

static MethodRef inheritedBy(const Hierarchy &H, const MethodRef &M,
                             Id Pattern) {
  for (auto [Self, Written] :
       llvm::zip(M.Is->Overrides, M.Is->OverriddenPatterns))
    if (Written == Pattern)
      return H.findMethod(Self);
  return {};
}

static bool isRequired(const Context &C, const MethodRef &M,
                       const Location &Loc) {
  const Settings *Here = C.at(Loc);
  std::vector<std::string> Names =
      Here ? Here->list(RequiredMethods) : std::vector<std::string>();
  return !Names.empty() &&
         llvm::any_of(C.P.hierarchy().overriddenBy(*M.Is), [&](Id Each) {
           MethodRef Above = C.P.hierarchy().findMethod(Each);
           return Above && (llvm::is_contained(Names, Above.name()) ||
                            llvm::is_contained(Names, "::" + Above.name()));
         });
}

/// Whether the override leaves undone what the inherited version does.
static bool isOddOneOut(Program &P, const Sibling &Odd,
                        const MethodRef &Inherited, size_t Callers,
                        size_t Others) {
  if (Odd.M.Is->Returns != Method::ResultKind::Void ||
      Odd.Body->Is != Definition::Shape::Other || Callers == 0 ||
      Callers * 10 < Others * 9 || !doesSomething(P, Inherited))
    return false;
  OwnEffects Base = effectsOf(P, Inherited);
  if (Base.VirtualCalls.contains(Inherited.Is->Self))
    return false;
  size_t Repeated = llvm::count_if(
      Base.Written, [&](Id Field) { return Odd.Does.Written.contains(Field); });
  return Repeated == 0 ||
         (Callers >= ManySiblings && Repeated < Base.Written.size());
}

/// Whether the override has a virtual method of its own class do the work, and
/// so starts a protocol of its own.
static bool handsOver(Program &P, const MethodRef &Odd) {
  return llvm::any_of(effectsOf(P, Odd).VirtualCalls, [&](Id Callee) {
    MethodRef To = P.hierarchy().findMethod(Callee);
    return To && To.In->Self == Odd.In->Self && To.Is->Overrides.empty() &&
           To.Is->Returns == Method::ResultKind::Void;
  });
}

/// Whether the method is a default that only combines other virtual methods.
static bool onlyDispatches(Program &P, const MethodRef &M) {
  auto Dispatches = [&](const Function *Body) {
    llvm::ArrayRef<ObjectCall> Calls = P.objectFlow().followThis(*Body).Calls;
    return !Calls.empty() &&
           llvm::all_of(Calls, std::mem_fn(&ObjectCall::isVirtualOnObject));
  };
  return llvm::any_of(P.bodies().of(M.Is->Self), Dispatches) &&
         llvm::none_of(P.usage().definitionsOf(M.Is->Self),
                       std::mem_fn(&Definition::NamesField));
}

/// Few siblings are weak evidence, unless some state is plainly left behind.
static bool isWeak(Program &P, const MethodRef &Odd, const MethodRef &Inherited,
                   size_t Callers) {
  OwnEffects Base = effectsOf(P, Inherited);
  return (Callers < ManySiblings && Base.Written.empty()) ||
         (Callers == 1 && !Base.AlwaysWrites) || handsOver(P, Odd) ||
         onlyDispatches(P, Inherited);
}

/// Whether the base is only a side role of the override's class, but is what
/// each of the siblings that call it mainly is.
static bool isOtherKindOfClass(const Hierarchy &H, const Sibling &Odd,
                               llvm::ArrayRef<Sibling> All, Id Pattern) {
  auto IsSideRole = [&](const Sibling &Each) {
    MethodRef Inherited = inheritedBy(H, Each.M, Pattern);
    return Inherited && H.isMixedIn(Each.M.In->Self, Inherited.In->Self);
  };
  return IsSideRole(Odd) && llvm::none_of(All, [&](const Sibling &Each) {
           return Each.CallsBase && IsSideRole(Each);
         });
}

static void checkSiblings(Context &C, Id InheritedPattern) {
  std::vector<Sibling> All = findSiblings(C.P, InheritedPattern);
  size_t Callers = llvm::count_if(All, std::mem_fn(&Sibling::CallsBase));
  size_t Counted = llvm::count_if(All, [](const Sibling &Each) {
    return Each.CallsBase || Each.Body->Is == Definition::Shape::Other;
  });
  for (const Sibling &Odd : All) {
    MethodRef Inherited = inheritedBy(C.P.hierarchy(), Odd.M, InheritedPattern);
    if (Odd.CallsBase || !Inherited || !C.at(Odd.Body->Loc))
      continue;
    bool Required = isRequired(C, Odd.M, Odd.Body->Loc) &&
                    (!Inherited.Is->Pure || doesSomething(C.P, Inherited));
    if (!Required && !isOddOneOut(C.P, Odd, Inherited, Callers, Counted - 1))
      continue;
    bool Weak = !Required && (isWeak(C.P, Odd.M, Inherited, Callers) ||
                              isOtherKindOfClass(C.P.hierarchy(), Odd, All,
                                                 InheritedPattern));
    Finding F{.Level = Weak ? Severity::Remark : Severity::Warning,
              .Loc = Odd.Body->Loc,
              .Subject = Odd.M.name(),
              .Message = llvm::formatv(
                  "'{0}' never calls '{1}', {2}; call it too", Odd.M.name(),
                  Inherited.name(),
                  Required ? "which every override must"
                           : "unlike " + count(Callers, "other override")),
              .Notes = {{Inherited.Is->Loc, "what '" + Inherited.name() +
                                                "' does is left undone"}}};
    for (const Sibling &Each : All)
      if (Each.CallsBase && F.Notes.size() <= MostExamples)
        F.Notes.push_back({Each.Body->Loc, "'" + Each.M.name() + "' calls it"});
    C.report(std::move(F));
  }
}

static void runSkippedBase(Context &C) {
  // Following the overrides is the slow part, and most methods need none of it.
  llvm::SetVector<Id> Inherited;
  auto IsCalledDirectly = [&](Id Method) {
    return llvm::any_of(
        C.P.bodies().callsOf(Method), [](const Bodies::CallSite &Site) {
          return Site.Call && Site.Call->How == ir::CallKind::Direct;
        });
  };
  llvm::DenseSet<Id> Asked;
  for (const SourceClass &Owner : C.P.hierarchy().sourceClasses())
    for (const Class *Record : Owner.Records)
      for (const Method &M : Record->Methods)
        for (auto [Self, Pattern] :
             llvm::zip(M.Overrides, M.OverriddenPatterns))
          if (!M.Destructor &&
              ((M.Returns == Method::ResultKind::Void &&
                Asked.insert(Self).second && IsCalledDirectly(Self)) ||
               llvm::any_of(C.P.usage().definitionsOf(M.Self),
                            [&](const Definition *Body) {
                              return isRequired(C, {Record, &M}, Body->Loc);
                            })))
            Inherited.insert(Pattern);
  for (Id Pattern : Inherited)
    checkSiblings(C, Pattern);
}

const Rule check::SkippedBase{
    .Name = "vtidy-skipped-base",
    .Summary = "an override that skips the base's version, unlike its siblings",
    .Run = runSkippedBase,
    .Worst = Severity::Warning,
    .Options = RequiredMethods};

} // namespace vtidy

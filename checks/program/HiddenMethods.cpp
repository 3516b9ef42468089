#include "program/HiddenMethods.h"
#include "program/flow/Members.h"

namespace vtidy {

namespace {

struct BoundCalls {
  /// See HidingEffect::Calls.
  std::vector<Location> Places;
  bool Reached = false;
  /// One gets to a call that is not the object's own.
  bool ReachedFromOutside = false;
};

} // namespace

/// Whether `virtual` would change nothing for a call on `this`: a constructor
/// or destructor makes it, or a method that the subclass replaces.
static bool wantsBaseVersion(Program &P, const Function &In,
                             const ir::Call &Call, Id Subclass) {
  if (!isOnThis(In, Call))
    return false;
  MethodRef Runs = P.hierarchy().findMethod(In.Self)
                       ? P.hierarchy().finalOverrider(Subclass, In.Self)
                       : MethodRef();
  return In.What != Function::Kind::Plain ||
         (Runs && Runs.Is->Self != In.Self &&
          !P.bodies().calls(Runs.Is->Self, In.Self));
}

static BoundCalls findBoundCalls(Program &P, const HiddenMethod &Pair) {
  Id Subclass = Pair.subclass(), Method = Pair.Base.Self;
  const ObjectTypes &Types = P.types();
  // Only an object that is known by one of the bases can be the subclass. The
  // uses have one such call for each function.
  std::set<Location> ThroughBase;
  for (const Use *Call : P.usage().of(Method, Use::Kind::StaticallyBoundCall))
    if (llvm::is_contained(llvm::drop_begin(Pair.Names.Lineage), Call->Other))
      ThroughBase.insert(Call->Loc);
  llvm::DenseSet<const Function *> Callers;
  for (auto [In, Call] : P.bodies().callsOf(Method))
    if (Call && ThroughBase.contains(Call->Loc) &&
        !wantsBaseVersion(P, *In, *Call, Subclass))
      Callers.insert(In);

  llvm::SetVector<Location, std::vector<Location>, std::set<Location>> Seen,
      Possible;
  bool FromOutside = false;
  for (auto [In, Call] : P.bodies().callsOf(Method)) {
    if (!Call || Call->Arguments.empty() || !Callers.contains(In))
      continue;
    Reaching Objects = P.classFlow().reaching(*In, Call->Arguments[0]);
    if (llvm::any_of(Objects.Objects, [&](const FlowItem::Object &Each) {
          return Types.isOrDerivesFrom(Each.Class, Subclass);
        })) {
      Seen.insert(Call->Loc);
      FromOutside |= !isOnThis(*In, *Call);
    } else if (!Objects.Complete) {
      Possible.insert(Call->Loc);
    }
  }
  bool Reached = !Seen.empty();
  Seen.insert(Possible.begin(), Possible.end());
  return {Seen.takeVector(), Reached, FromOutside};
}

/// Whether the method has work of its own, and so does not wait for the base's
/// callers: its class calls it, or several other functions do.
static bool isInRegularUse(Program &P, const Member &Method) {
  std::set<Location> Callers;
  for (auto [In, Call] : P.bodies().callsOf(Method.Self)) {
    if (!Call || In->Self == Method.Self)
      continue;
    if (isOnThis(*In, *Call))
      return true;
    Callers.insert(In->Loc);
  }
  return Callers.size() > 1;
}

/// Code outside the project may use the subclass through a polymorphic base,
/// but loses little by missing a wrapper.
static bool isHarmless(Program &P, const HiddenMethod &Pair,
                       const BoundCalls &Calls) {
  const SourceClass *Base = P.hierarchy().sourceClassOf(Pair.BaseClass);
  bool SeesAll = P.scope().WholeProgram ||
                 P.files().isSource(Pair.Names.Own.front().Decl.Loc.File);
  bool UsedOutside =
      Base && Base->any(&Class::Polymorphic) && P.openness().ofClass(*Base);
  return SeesAll && !Calls.Reached && P.isConstructed(Pair.subclass()) &&
         (!UsedOutside || P.bodies().calls(Pair.Own.Self, Pair.Base.Self) ||
          isInRegularUse(P, Pair.Own));
}

/// Whether the method is called, and only ever by its own object.
static bool isHelper(Program &P, const Member &Method) {
  llvm::ArrayRef<Bodies::CallSite> Sites = P.bodies().callsOf(Method.Self);
  return isInRegularUse(P, Method) &&
         llvm::all_of(Sites, [](const Bodies::CallSite &Each) {
           return !Each.Call || isOnThis(*Each.In, *Each.Call);
         });
}

/// Whether the base's version leaves the matter to a virtual method. Then the
/// subclass's only narrows the result, or is a short cut to its own override:
/// a getter of the same fields.
static bool dispatchesAlready(Program &P, const HiddenMethod &Pair) {
  auto EffectsOf = [&](Id Method, Id Class) {
    return findOwnEffects(P.objectFlow(), P.bodies(), P.types(), Method, Class);
  };
  OwnEffects Base = EffectsOf(Pair.Base.Self, Pair.BaseClass);
  if (Pair.Narrowed)
    return !Base.VirtualCalls.empty();
  if (Base.VirtualCalls.size() != 1)
    return false;
  MethodRef Runs =
      P.hierarchy().finalOverrider(Pair.subclass(), *Base.VirtualCalls.begin());
  if (!Runs || Runs.In->Self != Pair.subclass() || !Base.Written.empty() ||
      Pair.Own.Function->Result != Pair.Base.Function->Result)
    return false;
  OwnEffects Own = EffectsOf(Pair.Own.Self, Pair.subclass());
  return !Own.Named.empty() && Own.Written.empty() &&
         Own.VirtualCalls.empty() &&
         Own.Named == EffectsOf(Runs.Is->Self, Pair.subclass()).Named;
}

/// Whether the two only share a name: the subclass's is a handler that is
/// registered by its address, or the base is a side role of the subclass.
static bool isNamesake(Program &P, const HiddenMethod &Pair) {
  return P.bodies().isMadeCallable(Pair.Own.Self) ||
         P.hierarchy().isMixedIn(Pair.subclass(), Pair.BaseClass);
}

/// Whether the method belongs to a template, and no code has needed its body.
static bool isNeverInstantiated(Program &P, const Member &Method) {
  return Method.Self != Method.Pattern && !P.bodies().isNamed(Method.Self);
}

/// Whether the two methods are built to be chosen by the static type.
static bool isStaticByDesign(Program &P, const HiddenMethod &Pair,
                             const BoundCalls &Calls) {
  const Member &Own = Pair.Own, &Base = Pair.Base;
  // The base's hands over to the subclass's, or each serves its own class.
  if (P.bodies().calls(Base.Self, Own.Self) ||
      (isHelper(P, Own) && isHelper(P, Base)))
    return true;
  bool NeverMissed = P.scope().WholeProgram && Calls.Places.empty();
  if (dispatchesAlready(P, Pair) ||
      (NeverMissed && (isNeverInstantiated(P, Own) || isNamesake(P, Pair))))
    return true;
  bool OtherResult = Own.Function->Result != Base.Function->Result,
       Wraps = P.bodies().calls(Own.Self, Base.Self),
       InUse = isInRegularUse(P, Own);
  // A typed list converts the results of an untyped one. Any other wrapper is
  // for its own callers, while no one else goes round it.
  if (Wraps && ((OtherResult && P.isConstructed(Pair.subclass())) ||
                (InUse && !Calls.ReachedFromOutside)))
    return true;
  bool CannotOverride = Own.Function->Template || Pair.Narrowed ||
                        (OtherResult && !Wraps) ||
                        (P.files().isSystem(Base.Loc.File) &&
                         !P.hierarchy().isPolymorphic(Pair.BaseClass));
  return CannotOverride &&
         (InUse || (!Calls.Reached && P.scope().WholeProgram));
}

static bool isUsedByOthers(Program &P, Id Method) {
  return P.bodies().isMadeCallable(Method) ||
         llvm::any_of(P.bodies().callsOf(Method),
                      [&](const Bodies::CallSite &Each) {
                        return Each.In->Self != Method;
                      });
}

HidingEffect findEffect(Program &P, const HiddenMethod &Pair) {
  using enum HidingEffect::Kind;
  BoundCalls Calls = findBoundCalls(P, Pair);
  if (isHarmless(P, Pair, Calls))
    return {Harmless};
  if (isStaticByDesign(P, Pair, Calls))
    return {Meant, Calls.Places};
  if (isUsedByOthers(P, Pair.Own.Self))
    return {InUse, Calls.Places};
  if (Calls.Reached)
    return {Bypassed, Calls.Places};
  return {P.isConstructed(Pair.subclass()) ? InUse : Unused, Calls.Places};
}

} // namespace vtidy

#include "program/flow/SkippedOverrides.h"
#include "program/flow/Members.h"
#include "llvm/ADT/SetOperations.h"

namespace vtidy {

SkippedOverrides::SkippedOverrides(Program &P, CallSearch &Virtual)
    : P(P), H(P.hierarchy()), Virtual(Virtual),
      Methods(P.objectFlow(), [this](const ObjectCall &Call) {
        return Call.isOnObject() && Call.How == ir::CallKind::Direct &&
               H.findMethod(Call.Callee);
      }) {}

/// Whether one of the calls leads to a sink that passes the test.
static bool anySink(CallSearch &Search, const Activation &Structor,
                    llvm::function_ref<bool(const ObjectCall &)> IsStart,
                    llvm::function_ref<bool(const ObjectCall &)> Test) {
  bool Found = false;
  for (const ObjectCall &First : Structor.Calls)
    if (!Found && IsStart(First))
      Search.follow(First, Structor.Body->Class, [&](CallChain Chain) {
        Found = Test(*Chain.back());
        return Found ? Next::Stop : Next::Enter;
      });
  return Found;
}

bool SkippedOverrides::repeats(const Activation &Structor,
                               const Question &Asked) {
  Id Class = Structor.Body->Class, Wanted = Asked.Override.Is->Self;
  // An empty override suppresses the base's version, which has run by now. Only
  // a call that the constructor spells out shows that this is meant.
  bool Suppresses = llvm::any_of(P.usage().definitionsOf(Wanted),
                                 std::mem_fn(&Definition::isEmpty));
  return H.isOrDerivesFrom(Class, Asked.Override.In->Self) &&
         anySink(
             Methods, Structor, [](const ObjectCall &) { return true; },
             [&](const ObjectCall &Call) {
               MethodRef Runs = Call.isVirtualOnObject()
                                    ? H.finalOverrider(Class, Call.Callee)
                                    : MethodRef();
               return Call.isOnObject() &&
                      (!Suppresses || Call.In == Structor.Body) &&
                      (Runs ? Runs.Is->Self : Call.Callee) == Wanted;
             });
}

bool SkippedOverrides::reachesCall(const Activation &Constructor,
                                   const Question &Asked) {
  return anySink(
      Virtual, Constructor,
      [&](const ObjectCall &Call) { return Call.Loc == Asked.First.Loc; },
      [&](const ObjectCall &Call) { return Call.Callee == Asked.Method; });
}

bool SkippedOverrides::losesIn(const Activation &Constructor, Question &Asked) {
  const Function &Base = *Asked.First.In;
  if (Constructor.Body->Self == Base.Self)
    return reachesCall(Constructor, Asked);
  if (!Asked.Seen.insert(&Constructor).second || repeats(Constructor, Asked))
    return false;
  // Only the most derived class initializes a virtual base.
  bool Directly =
      llvm::any_of(Constructor.BaseInitializers, [&](const ObjectCall &Init) {
        return Init.Class == Base.Class;
      });
  return llvm::any_of(
      Constructor.BaseInitializers, [&](const ObjectCall &Init) {
        if (Directly ? Init.Class != Base.Class
                     : !H.isOrDerivesFrom(Init.Class, Base.Class))
          return false;
        auto Entered = P.objectFlow().enter(Init);
        // A constructor in between has a body, unless it is out of sight or is
        // an implicit copy.
        if (Entered.empty())
          return Init.Class != Base.Class;
        return llvm::any_of(Entered, [&](const Activation *Next) {
          return losesIn(*Next, Asked);
        });
      });
}

/// As in `Link() : Frame("URL") {}`.
static bool givesBasesLiterals(const Activation &Constructor) {
  using namespace ir;
  Code Body = Constructor.Body->Body;
  if (Constructor.BaseInitializers.empty())
    return false;
  size_t Last = Constructor.BaseInitializers.back().Index;
  bool UsesParameter = false;
  for (const Instruction &I : Body.take_front(Last + 1))
    forEachOperand(I, [&](Value V) {
      const auto *Given = definitionOf<Parameter>(Body, V);
      UsesParameter |= Given && Given->Position > 0;
    });
  auto Arguments = llvm::drop_begin(std::get<Call>(Body[Last]).Arguments);
  return !UsesParameter && !Arguments.empty() &&
         llvm::all_of(Arguments, [&](Value V) {
           return constantOf(Body, V) || definitionOf<New>(Body, V);
         });
}

/// Whether the constructor that the compiler writes for the class runs `Base`.
bool SkippedOverrides::callsBase(Id Class, const Function &Base) {
  return llvm::any_of(
      P.bodies().callsOf(Base.Self),
      [&](const Bodies::CallSite &Site) { return Site.In->Self == Class; });
}

bool SkippedOverrides::losesInConstructors(Id Subclass, Question &Asked) {
  const Function &Base = *Asked.First.In;
  const Constructors *Ways = P.types().constructorsOf(Subclass);
  auto HasNoBody = [&](Id Each) { return P.bodies().of(Each).empty(); };
  if (Subclass != Base.Class &&
      (!Ways || llvm::any_of(Ways->Declared, HasNoBody) ||
       (Ways->CopiesImplicitly &&
        Base.What == Function::Kind::CopyConstructor)))
    return true;
  // A class with no constructor and no object has made no choice yet.
  bool HasConstructor =
      llvm::any_of(P.bodies().structorsOf(Subclass),
                   std::mem_fn(&Function::isWrittenConstructor));
  if (Subclass != Base.Class && !HasConstructor && !Ways->Inherits &&
      P.bodies().callsOf(Subclass).empty() && !callsBase(Subclass, Base))
    return true;
  std::vector<const Activation *> Own;
  for (const Function *Each : P.bodies().structorsOf(Subclass))
    if (Each->isConstructor())
      Own.push_back(&P.objectFlow().followThis(*Each));
  // A subclass that repeats the call for its callers' data need not do so for a
  // literal of its own.
  bool Aware = llvm::any_of(
      Own, [&](const Activation *Each) { return repeats(*Each, Asked); });
  for (const Activation *Each : Own)
    if (!(Aware && givesBasesLiterals(*Each)) && losesIn(*Each, Asked))
      return true;
  if (!Ways || !Ways->Inherits || Subclass == Base.Class)
    return Own.empty();
  return llvm::any_of(H.findClass(Subclass)->Bases,
                      [&](const vtidy::Base &Parent) {
                        return H.isOrDerivesFrom(Parent.Class, Base.Class) &&
                               losesInConstructors(Parent.Class, Asked);
                      });
}

bool SkippedOverrides::losesInDestructors(Id Subclass, const Question &Asked) {
  for (Id Class : H.lineageOf(Subclass))
    for (const Function *Each : P.bodies().structorsOf(Class))
      if (!Each->isConstructor() &&
          repeats(P.objectFlow().followThis(*Each), Asked))
        return false;
  return true;
}

static bool allocates(const Function *Method) {
  return llvm::any_of(Method->Body, [](const ir::Instruction &I) {
    const auto *Made = std::get_if<ir::New>(&I);
    return std::holds_alternative<ir::Allocate>(I) ||
           (Made && Made->In >= ir::New::Storage::Heap);
  });
}

/// Whether a constructor of the override's class calls it or sets each field
/// that it does, or its destructor deals with each that the override adds.
bool SkippedOverrides::tendsItself(const MethodRef &Override, Id Overridden,
                                   bool InConstructor) {
  Id Class = Override.In->Self;
  auto EffectsOf = [&](Id Method) {
    return findOwnEffects(P.objectFlow(), P.bodies(), P.types(), Method, Class);
  };
  if (llvm::any_of(P.bodies().structorsOf(Class), [&](const Function *Each) {
        return Each->isConstructor() == InConstructor &&
               P.bodies().calls(Each->Self, Override.Is->Self);
      }))
    return true;
  // A constructor may only set to null what the override is to allocate.
  if (InConstructor &&
      llvm::any_of(P.bodies().of(Override.Is->Self), allocates))
    return false;
  auto Fields = InConstructor ? &OwnEffects::Written : &OwnEffects::Named;
  std::set<Id> Wanted = EffectsOf(Override.Is->Self).*Fields;
  if (!InConstructor || P.bodies().calls(Override.Is->Self, Overridden))
    llvm::set_subtract(Wanted, EffectsOf(Overridden).*Fields);
  return llvm::any_of(P.bodies().structorsOf(Class), [&](const Function *Each) {
    std::set<Id> Tended = EffectsOf(Each->Self).*Fields;
    return Each->isConstructor() == InConstructor && !Tended.empty() &&
           llvm::set_is_subset(Wanted, Tended);
  });
}

/// Whether the class has no objects, and other classes stand for it: its
/// subclasses if it is abstract, or its instantiations if it is a template.
static bool isDecidedByOthers(const Hierarchy &H, Id Self) {
  const Class &Record = *H.findClass(Self);
  if (Record.Abstract && !H.subclassesOf(Self).empty())
    return true;
  return Record.isDependent() &&
         !llvm::all_of(H.sourceClassOf(Self)->Records,
                       std::mem_fn(&Class::isDependent));
}

SkippedOverrides::Loss SkippedOverrides::findLost(const ObjectCall &First,
                                                  const ObjectCall &Last) {
  const Function &Base = *First.In;
  const Constructors *Ways = P.types().constructorsOf(Base.Class);
  // No repeat helps against a race. Default member initializers also run in
  // inherited constructors, which have no body to follow.
  if (Last.Entry->OnOtherThread ||
      (Base.Self == Base.Class && Ways && Ways->Inherits))
    return {H.otherOverrider(Base.Class, Last.Callee)};
  Loss Lost;
  H.anyOtherOverrider(
      Base.Class, Last.Callee, [&](Id Subclass, const MethodRef &Override) {
        if (isDecidedByOthers(H, Subclass))
          return false;
        if (P.usage().has(Override.Is->Pattern, Use::Kind::Forwards) &&
            P.bodies().calls(Override.Is->Self, Last.Callee))
          return false;
        Question Asked{First, Last.Callee, Override};
        if (Base.isConstructor() ? !losesInConstructors(Subclass, Asked)
                                 : !losesInDestructors(Subclass, Asked))
          return false;
        bool Tended = tendsItself(Override, Last.Callee, Base.isConstructor());
        if (!Lost.Override || !Tended)
          Lost = {Override, Tended};
        return !Tended;
      });
  return Lost;
}

} // namespace vtidy

// vtidy-call-in-ctor; see docs/checks/call-in-ctor.md.

#include "program/Habits.h"
#include "program/flow/Members.h"
#include "program/flow/SkippedOverrides.h"
#include "rules/Context.h"

namespace vtidy {

/// The plain functions that nothing names, and those that they lead to.
static llvm::DenseSet<const Function *> findOrdinary(const Bodies &Code) {
  llvm::SetVector<const Function *> Found;
  for (const Function *F : Code.all())
    if (F->What == Function::Kind::Plain && !Code.isNamed(F->Self))
      Found.insert(F);
  for (size_t I = 0; I < Found.size(); ++I)
    for (auto [Index, Call] : ir::allOf<ir::Call>(Found[I]->Body))
      for (const Function *Callee : Code.of(Call->Callee))
        if (Callee->What == Function::Kind::Plain)
          Found.insert(Callee);
  return {Found.begin(), Found.end()};
}

/// The methods that many classes of a hierarchy call while they are built or
/// destroyed, each for its own part. See firstDeclarationOf().
static llvm::DenseSet<Id> findPerClassMethods(Program &P) {
  std::map<Id, std::set<Id>> Callers;
  for (const Function *F : P.bodies().all())
    if (F->What != Function::Kind::Plain)
      for (auto [Index, Call] : ir::allOf<ir::Call>(F->Body))
        if (MethodRef M = P.hierarchy().findMethod(Call->Callee);
            M && !M.Is->Destructor && M.In->Self == F->Class)
          Callers[firstDeclarationOf(P.hierarchy(), M)].insert(M.In->Pattern);
  return findHabits(Callers);
}

namespace {

/// What all the searches of one run share.
struct Searches {
  explicit Searches(Program &P)
      : Virtual(P.objectFlow()),
        Members(P.objectFlow(),
                [&P](const ObjectCall &Call) {
                  const Class *Callee = P.hierarchy().findClass(Call.Class);
                  return Call.isOnObject() && Callee && Callee->Polymorphic;
                }),
        Skipped(P, Virtual), PerClass(findPerClassMethods(P)) {
    for (const Facts *Set : P.factSets())
      for (const UnqualifiedCall &Each : Set->UnqualifiedCalls)
        Spellings.try_emplace(Each.Loc, &Each);
  }

  /// Whether the function can run with no constructor or destructor above it.
  bool isOrdinary(const Bodies &Code, const Function &F) {
    if (!Ordinary)
      Ordinary = findOrdinary(Code);
    return Ordinary->contains(&F);
  }

  CallSearch Virtual, Members;
  std::optional<llvm::DenseSet<const Function *>> Ordinary;
  SkippedOverrides Skipped;
  llvm::DenseSet<Id> PerClass;
  std::map<Location, const UnqualifiedCall *> Spellings;
  /// For a constructor and a pure call, the first call that leads from one to
  /// the other.
  std::map<std::pair<const Function *, Location>, const ObjectCall *> Doubtful;
};

/// Looks for the worst thing that one call in a constructor or destructor
/// leads to.
class CallChecker {
public:
  CallChecker(Context &C, Searches &Shared, const ObjectCall &First)
      : C(C), H(C.P.hierarchy()), Shared(Shared), Structor(*First.In),
        First(First) {}

  void run();

private:
  Next visitEarly(CallChain Chain);
  Next visit(CallChain Chain);
  void visitSubclassCall(CallChain Chain, const MethodRef &Named);
  /// The new finding, or null if one as bad is known.
  Finding *record(CallChain Chain, Severity Level, llvm::StringRef Callee,
                  const llvm::Twine &Outcome);
  bool isRoutine(CallChain Chain, const MethodRef &Runs,
                 const SkippedOverrides::Loss &Lost) const;
  bool isEverydayCall(CallChain Chain, const MethodRef &Runs) const;
  bool isMadeLater(const MethodRef &Override) const;
  Severity levelOfLoss(CallChain Chain, const MethodRef &Runs,
                       const SkippedOverrides::Loss &Lost) const;
  Severity levelOfPureCall(CallChain Chain);
  Fix qualify(Severity Level) const;
  bool isFinal(const MethodRef &Runs) const {
    return Runs.Is->Final || H.findClass(Structor.Class)->Final;
  }

  Context &C;
  const Hierarchy &H;
  Searches &Shared;
  const Function &Structor;
  const ObjectCall &First;
  std::optional<Finding> Worst;
};

} // namespace

Finding *CallChecker::record(CallChain Chain, Severity Level,
                             llvm::StringRef Callee,
                             const llvm::Twine &Outcome) {
  const char *Verb = Chain.size() > 1 ? "indirectly calls" : "calls";
  // The thread may or may not get there before construction ends.
  if (Chain.back()->Entry->OnOtherThread) {
    Level = std::min(Level, Severity::Warning);
    Verb = "starts a thread that may call";
  }
  if (Worst && Worst->Level >= Level)
    return nullptr;
  Worst = Finding{.Level = Level,
                  .Loc = First.Loc,
                  .Subject = Structor.Name,
                  .Message = llvm::formatv(
                      "{0} {1} {2}",
                      Structor.isConstructor() ? "constructor" : "destructor",
                      Verb, Outcome.str())};
  addChain(Chain, Callee, *Worst);
  return &*Worst;
}

void CallChecker::visitSubclassCall(CallChain Chain, const MethodRef &Named) {
  const Class &Subclass = *H.findClass(Chain.back()->Class);
  if (Finding *F =
          record(Chain, Severity::Error, Named.name(),
                 "virtual '" + Named.name() + "' through a cast to '" +
                     Subclass.Name + "', which does not exist at that point"))
    F->Notes.push_back({Subclass.Loc, "'" + Subclass.Name +
                                          "' is built after its bases, and "
                                          "destroyed before them"});
}

/// Whether the call is one that the class makes throughout an object's life,
/// and the override only concerns the subclass's part, which does not exist at
/// this point. That shows where it adds to the base's version, or where the
/// subclass has a constructor or destructor for that part. A constructor that
/// asks for a value does go on with the wrong one. Deep in such a routine, and
/// past a test, the call is seldom made at all.
bool CallChecker::isRoutine(CallChain Chain, const MethodRef &Runs,
                            const SkippedOverrides::Loss &Lost) const {
  bool Builds = Structor.isConstructor();
  bool OnlyAdds =
      Builds && C.P.bodies().calls(Lost.Override.Is->Self, Runs.Is->Self);
  bool Tended =
      Lost.Tended && (!Builds || Runs.Is->Returns == Method::ResultKind::Void);
  constexpr size_t ShortChain = 2;
  bool Harmless =
      Tended || (Chain.size() > ShortChain && countTests(Chain) > 0);
  auto IsMadeElsewhere = [&](const ObjectCall *Call) {
    return llvm::any_of(
        C.P.bodies().callsOf(Call->Callee), [&](const Bodies::CallSite &Other) {
          return Other.Call && Other.Call->How == Call->How &&
                 Other.Call->Loc != Call->Loc &&
                 (Harmless ? Shared.isOrdinary(C.P.bodies(), *Other.In)
                           : Other.In->What == Function::Kind::Plain &&
                                 Other.In->Class == Structor.Class);
        });
  };
  return Harmless ? llvm::any_of(Chain, IsMadeElsewhere)
                  : OnlyAdds && IsMadeElsewhere(Chain.back());
}

/// Whether several functions make one of the calls on a finished object. The
/// override is then written for them. A destructor's call with no arguments is
/// not excused: that is how objects are closed, flushed and stopped.
bool CallChecker::isEverydayCall(CallChain Chain, const MethodRef &Runs) const {
  if (!Structor.isConstructor() && Runs.Is->Arity == 0)
    return false;
  return llvm::any_of(Chain, [&](const ObjectCall *Call) {
    std::set<Location> Callers;
    for (auto [In, Other] : C.P.bodies().callsOf(Call->Callee))
      if (Other && Other->How == Call->How && Other->Loc != Call->Loc &&
          Shared.isOrdinary(C.P.bodies(), *In))
        Callers.insert(In->Loc);
    return Callers.size() > 1;
  });
}

/// Whether the subclass makes up for the constructor's call in a method of its
/// own, such as an `init()`. That is too late for a result.
bool CallChecker::isMadeLater(const MethodRef &Override) const {
  const Bodies &Code = C.P.bodies();
  return Structor.isConstructor() &&
         Override.Is->Returns == Method::ResultKind::Void &&
         llvm::any_of(Code.callsOf(Override.Is->Self),
                      [&](const Bodies::CallSite &Site) {
                        return Site.Call && isOnThis(*Site.In, *Site.Call) &&
                               Site.In->Class == Override.In->Self &&
                               Site.In->Self != Override.Is->Self &&
                               Shared.isOrdinary(Code, *Site.In);
                      });
}

Severity CallChecker::levelOfLoss(CallChain Chain, const MethodRef &Runs,
                                  const SkippedOverrides::Loss &Lost) const {
  if (Shared.PerClass.contains(firstDeclarationOf(H, Runs)))
    return Severity::Remark;
  // A race is a fault, however common the call is.
  bool Excused = !Chain.back()->Entry->OnOtherThread &&
                 (isRoutine(Chain, Runs, Lost) || isEverydayCall(Chain, Runs) ||
                  isMadeLater(Lost.Override));
  return Excused ? Severity::Remark : Severity::Warning;
}

/// A pure call that is made on every run would have been noticed. So it is in
/// doubt past several tests, or past a test in code that only borrows the
/// object. One warning then does for all the calls of a constructor that lead
/// there.
Severity CallChecker::levelOfPureCall(CallChain Chain) {
  constexpr size_t FewTests = 2;
  size_t Last = Chain.size() - 1;
  bool Borrowed = Last > 0 && !Chain[Last - 1]->isOnObject() &&
                  !Chain[Last]->In->Name.empty();
  if (countTests(Chain) <= FewTests &&
      !(Borrowed && countTests(Chain.take_back()) > 0))
    return Severity::Error;
  const ObjectCall *&Earliest = Shared.Doubtful[{&Structor, Chain[Last]->Loc}];
  Earliest = Earliest ? Earliest : &First;
  return Earliest == &First ? Severity::Warning : Severity::Remark;
}

Next CallChecker::visit(CallChain Chain) {
  if (Worst && Worst->Level == Severity::Error)
    return Next::Stop;
  const ObjectCall &Call = *Chain.back();
  bool Exists = H.isOrDerivesFrom(Structor.Class, Call.Class);
  if (!Call.isVirtualOnObject())
    return Exists || !H.findClass(Call.Class) ? Next::Enter : Next::Skip;
  MethodRef Named = H.findMethod(Call.Callee);
  if (Named && !Exists && !Call.followsTestedCast() &&
      H.isOrDerivesFrom(Call.Class, Structor.Class))
    visitSubclassCall(Chain, Named);
  if (!Named || !Exists)
    return Next::Skip;

  MethodRef Runs = H.finalOverrider(Structor.Class, Call.Callee);
  if (!Runs || (isFinal(Runs) && !Runs.Is->Pure))
    return Next::Enter;
  std::string Name = Runs.name();
  MethodRef Other = H.otherOverrider(Structor.Class, Call.Callee);
  bool Settled = Runs.Is->Pure || (Worst && Worst->Level == Severity::Warning);
  SkippedOverrides::Loss Loss;
  if (Other && !Settled)
    Loss = Shared.Skipped.findLost(First, Call);
  const MethodRef &Lost = Loss.Override;
  Finding *F = nullptr;
  if (Runs.Is->Pure)
    F = record(Chain, levelOfPureCall(Chain), Name,
               "pure virtual '" + Name + "', which ends the program or worse");
  else if (Lost)
    F = record(Chain, levelOfLoss(Chain, Runs, Loss), Name,
               "virtual '" + Name + "'; the override in '" + Lost.In->Name +
                   "' will not run");
  else if (Other)
    F = record(Chain, Severity::Remark, Name,
               "virtual '" + Name +
                   "'; each subclass that overrides it avoids this "
                   "call or repeats it");
  else
    F = record(Chain, Severity::Remark, Name,
               "virtual '" + Name + "'; an override of it would not run");
  if (F)
    F->Notes.push_back(
        {Runs.Is->Loc, "'" + Name + (Runs.Is->Pure ? "' is pure" : "' runs")});
  if (F && Other)
    F->Notes.push_back(
        {(Lost ? Lost : Other).Is->Loc,
         !Lost ? "it is overridden here" : "this override is skipped"});
  return Runs.Is->Pure ? Next::Skip : Next::Enter;
}

Next CallChecker::visitEarly(CallChain Chain) {
  const ObjectCall &Call = *Chain.back();
  const Class *Callee = H.findClass(Call.Class);
  if (!Callee || !Callee->Polymorphic || Call.followsTestedCast())
    return visit(Chain);
  record(
      Chain, Severity::Error, Callee->Name + "::...",
      "a member of '" + Callee->Name +
          "' before the bases are initialized, which is undefined behaviour");
  return Next::Skip;
}

Fix CallChecker::qualify(Severity Level) const {
  auto Spelling = Shared.Spellings.find(First.Loc);
  if (Level == Severity::Error || !First.isVirtualOnObject() ||
      Spelling == Shared.Spellings.end())
    return {};
  // `C::f()` runs the method that it names, which need not be the overrider.
  MethodRef Runs = H.finalOverrider(Structor.Class, First.Callee);
  if (!Runs || Runs.Is->Self != First.Callee || isFinal(Runs))
    return {};
  return C.propose(QualifyCall{Spelling->second,
                               H.sourceClassOf(Structor.Class), Runs,
                               /*SkipsOverride=*/Level == Severity::Warning});
}

static bool precedesBases(const ObjectCall &Call) {
  return llvm::any_of(llvm::drop_begin(Call.In->Body, Call.Index),
                      [](const ir::Instruction &I) {
                        const auto *Later = std::get_if<ir::Call>(&I);
                        return Later &&
                               Later->How == ir::CallKind::InitializesBase;
                      });
}

void CallChecker::run() {
  if (precedesBases(First))
    Shared.Members.follow(First, Structor.Class,
                          [&](CallChain Chain) { return visitEarly(Chain); });
  else
    Shared.Virtual.follow(First, Structor.Class,
                          [&](CallChain Chain) { return visit(Chain); });
  if (!Worst)
    return;
  Worst->Repair = qualify(Worst->Level);
  C.report(std::move(*Worst));
}

static void runCallInCtor(Context &C) {
  Searches Shared(C.P);
  for (const Function *Structor : C.P.bodies().all()) {
    if (Structor->What == Function::Kind::Plain || !C.reportsIn(*Structor))
      continue;
    for (const ObjectCall &First : C.P.objectFlow().followThis(*Structor).Calls)
      if (C.at(First.Loc))
        CallChecker(C, Shared, First).run();
  }
}

const Rule check::CallInCtor{
    .Name = "vtidy-call-in-ctor",
    .Summary = "a virtual call on an object under construction or destruction",
    .Run = runCallInCtor,
    .Worst = Severity::Error};

} // namespace vtidy

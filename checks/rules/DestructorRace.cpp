// vtidy-destructor-race; see docs/checks/destructor-race.md.

#include "program/flow/Members.h"
#include "program/flow/Threads.h"
#include "rules/Context.h"

namespace vtidy {

namespace {

class RaceChecker {
public:
  explicit RaceChecker(Context &C)
      : C(C), H(C.P.hierarchy()), Code(C.P.bodies()), Waits(C.P),
        Search(C.P.objectFlow()) {}

  void check(const Class &Base);

private:
  using Thread = FlowItem::Thread;

  bool joinsInDestructor(Id Class, const Thread &Started) const;
  bool isStoppedFirst(Id Subclass, const Thread &Started);
  bool mayRace(Id Subclass, const MethodRef &Override, const Thread &Started);
  void checkThread(const Class &Base, const Thread &Started,
                   const Location &Loc);
  std::vector<const Function *> methodsAround(Id Class);

  Context &C;
  const Hierarchy &H;
  const Bodies &Code;
  Joins Waits;
  CallSearch Search;
  ListById<const Function *> Methods;
};

} // namespace

bool RaceChecker::joinsInDestructor(Id Class, const Thread &Started) const {
  return llvm::any_of(Code.structorsOf(Class), [&](const Function *Each) {
    return !Each->isConstructor() && Waits.of(Each->Self).contains(Started);
  });
}

/// Whether the project has objects of the class, and stops the thread of each
/// itself.
bool RaceChecker::isStoppedFirst(Id Subclass, const Thread &Started) {
  auto AnyStop = [&](const Function &In,
                     llvm::function_ref<bool(ir::Value)> IsObject) {
    return llvm::any_of(ir::allOf<ir::Call>(In.Body), [&](const auto &Each) {
      const ir::Call &Call = *Each.second;
      return Call.How != ir::CallKind::Destructor &&
             Waits.of(Call.Callee).contains(Started) &&
             llvm::any_of(Call.Arguments, IsObject);
    });
  };
  // Where the object outlives its function, any stop that it can reach counts.
  bool StoppedSomewhere = llvm::any_of(Code.all(), [&](const Function *In) {
    return AnyStop(*In, [&](ir::Value V) {
      return !isThis(*In, V) && !ir::definitionOf<ir::New>(In->Body, V) &&
             llvm::any_of(C.P.classFlow().reaching(*In, V).Objects,
                          [&](const FlowItem::Object &Each) {
                            return Each.Class == Subclass;
                          });
    });
  });
  auto Made = Code.creationsOf(Subclass);
  return !Made.empty() && llvm::all_of(Made, [&](const Bodies::Creation &Each) {
    const auto *New = ir::definitionOf<ir::New>(Each.In->Body, Each.Object);
    return AnyStop(*Each.In, [&](ir::Value V) { return V == Each.Object; }) ||
           (StoppedSomewhere &&
            (!New || New->In != ir::New::Storage::Automatic));
  });
}

bool RaceChecker::mayRace(Id Subclass, const MethodRef &Override,
                          const Thread &Started) {
  // A class that exists only as a base is judged in its subclasses.
  bool OnlyBase = H.findClass(Subclass)->Abstract ||
                  (Code.creationsOf(Subclass).empty() &&
                   !C.P.openness().ofClass(*H.sourceClassOf(Subclass)));
  if (OnlyBase && !H.subclassesOf(Subclass).empty())
    return false;
  return llvm::none_of(H.lineageOf(Subclass),
                       [&](Id Each) {
                         return H.isOrDerivesFrom(Each, Override.In->Self) &&
                                joinsInDestructor(Each, Started);
                       }) &&
         !isStoppedFirst(Subclass, Started);
}

/// The methods of a class, of its bases and of its subclasses, but for
/// destructors.
std::vector<const Function *> RaceChecker::methodsAround(Id Class) {
  if (Methods.empty())
    for (const Function *Each : Code.all())
      if (Each->What != Function::Kind::Destructor)
        Methods[Each->Class].push_back(Each);
  auto Classes = H.lineageOf(Class);
  Classes.set_union(H.withSubclasses(Class));
  std::vector<const Function *> Found;
  for (Id Each : Classes)
    llvm::append_range(Found, lookUp(Methods, Each));
  return Found;
}

void RaceChecker::checkThread(const Class &Base, const Thread &Started,
                              const Location &Loc) {
  bool Reported = false;
  auto Visit = [&](CallChain Chain) {
    const ObjectCall &Last = *Chain.back();
    const auto *Spawn = llvm::find_if(Chain, [&](const ObjectCall *Each) {
      return Each->In == Started.In && Each->Index == Started.Index;
    });
    MethodRef Raced;
    if (Spawn == Chain.end() || !Last.isVirtualOnObject() ||
        !H.anyOtherOverrider(Base.Self, Last.Callee,
                             [&](Id Subclass, const MethodRef &Override) {
                               return mayRace(Subclass, Raced = Override,
                                              Started);
                             }))
      return Next::Enter;
    C.report({.Level = Severity::Warning,
              .Loc = Loc,
              .Subject = Base.Name,
              .Message = llvm::formatv(
                  "'{0}' waits for its thread only after '{1}' is destroyed, "
                  "while the thread may still call '{2}'; stop the thread in "
                  "the destructor of '{1}'",
                  Base.Name, Raced.In->Name, Raced.Is->Name),
              .Notes = {{(*Spawn)->Loc, "the thread starts here"},
                        {Last.Loc, "it makes this virtual call"},
                        {Raced.Is->Loc,
                         "this override may run on a destroyed object"}}});
    Reported = true;
    return Next::Stop;
  };
  auto Follow = [&](const Activation &Method) {
    for (const ObjectCall &First : Method.Calls)
      if (!Reported)
        Search.follow(First, Base.Self, Visit);
  };
  ObjectFlow &Flow = C.P.objectFlow();
  std::vector<const Function *> Around = methodsAround(Base.Self);
  for (const Function *Method : Around)
    Follow(Flow.followThis(*Method));
  // A constructor may have told a helper what its thread is to call.
  for (const Function *Each : Code.structorsOf(Base.Self))
    if (const EntryState *Built =
            Each->isConstructor() ? Flow.stateAfter(*Each) : nullptr)
      for (const Function *Method : Around)
        if (!Reported && !Method->isConstructor())
          Follow(Flow.followThis(*Method, Built));
}

void RaceChecker::check(const Class &Base) {
  std::map<Thread, Location> Waited;
  for (const Function *Each : Code.structorsOf(Base.Self))
    if (!Each->isConstructor())
      for (const auto &[Started, First] : Waits.of(Each->Self))
        Waited.emplace(Started, First);
  if (const ObjectType *Type = C.P.types().find(Base.Self))
    for (const ObjectType::DataMember &Member : Type->Members) {
      if (Member.JoinsThread)
        for (const Thread &Started :
             C.P.classFlow().heldBy(Member.Self).Threads)
          Waited.emplace(Started, Member.Loc);
      for (const auto &[Started, Join] : Waits.ofDestroying(Member.Destroys))
        Waited.emplace(Started, Member.Loc);
    }
  for (const auto &[Started, Loc] : Waited)
    if (C.at(Loc))
      checkThread(Base, Started, Loc);
}

static void runDestructorRace(Context &C) {
  RaceChecker Checker(C);
  for (const SourceClass &Owner : C.P.hierarchy().sourceClasses())
    if (!Owner.Subclasses.empty())
      for (const Class *Record : Owner.Records)
        Checker.check(*Record);
}

const Rule check::DestructorRace{
    .Name = "vtidy-destructor-race",
    .Summary = "a base's destructor that joins a thread which calls overrides",
    .Run = runDestructorRace,
    .Worst = Severity::Warning};

} // namespace vtidy

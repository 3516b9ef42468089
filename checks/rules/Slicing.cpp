// vtidy-slicing; see docs/checks/slicing.md.

#include "program/Copies.h"
#include "program/Habits.h"
#include "program/flow/Guards.h"
#include "program/flow/Members.h"
#include "rules/Context.h"

namespace vtidy {

namespace {

class SlicingChecker {
public:
  explicit SlicingChecker(Context &C) : C(C), Types(C.P.types()) {
    for (const Facts *Set : C.P.factSets()) {
      for (const NamedRethrow &Each : Set->Rethrows)
        Repairs[Each.Loc] = {{dropOperand(Each)},
                             "another handler may then take the exception"};
      for (const HandlerByValue &Each : Set->Handlers) {
        Handlers.insert(Each.Loc);
        Repairs[Each.Loc] = {{catchByReference(Each)},
                             "the handler then sees the subclass's overrides"};
      }
    }
  }

  void check(const Function &In, size_t Index, const ir::CopyAs &Copy);
  void report();

private:
  bool copiesOwnBase(const Function &In, const ir::CopyAs &Copy);
  std::optional<Finding> findLoss(const Function &In, size_t Index,
                                  const ir::CopyAs &Copy, llvm::StringRef Verb);

  Context &C;
  const ObjectTypes &Types;
  std::map<Location, Fix> Repairs;
  std::set<Location> Handlers;
  /// By the base. None stands for exceptions, which no habit excuses.
  std::map<Id, std::vector<Finding>> Found;
};

} // namespace

bool SlicingChecker::copiesOwnBase(const Function &In, const ir::CopyAs &Copy) {
  llvm::StringRef Name = In.Name;
  if (Name.ends_with_insensitive("swap") ||
      ((In.isConstructor() || Name.ends_with("operator=")) &&
       Types.isOrDerivesFrom(In.Class, Copy.As)))
    return true;
  MethodRef M = C.P.hierarchy().findMethod(In.Self);
  return M && isThis(In, Copy.Object) && findClonedClass(C.P, M) != Id::None;
}

/// Whether the copy is made by an assignment operator that calls a virtual
/// method, through which the subclass can copy its own part.
static bool dispatches(Program &P, const Function &In, size_t Index) {
  const auto *Assignment = Index + 1 < In.Body.size()
                               ? std::get_if<ir::Call>(&In.Body[Index + 1])
                               : nullptr;
  if (!Assignment ||
      Assignment->Loc != std::get<ir::CopyAs>(In.Body[Index]).Loc)
    return false;
  return llvm::any_of(
      P.bodies().of(Assignment->Callee), [](const Function *Body) {
        return !Body->isConstructor() &&
               llvm::any_of(ir::allOf<ir::Call>(Body->Body),
                            [&](const auto &Each) {
                              const ir::Call &Call = *Each.second;
                              return Call.How == ir::CallKind::Virtual &&
                                     Call.Arguments.size() > 1 &&
                                     isThis(*Body, Call.Arguments[0]);
                            });
      });
}

static const char *verbFor(const Function &In, size_t Index,
                           bool InHandlerHead) {
  if (llvm::any_of(llvm::ArrayRef(In.Body).drop_front(Index).take_front(4),
                   [](const ir::Instruction &I) {
                     return std::holds_alternative<ir::Throw>(I);
                   }))
    return "thrown";
  return InHandlerHead ? "caught" : "copied";
}

/// The subclasses that the function deals with before it gets to the copy: in
/// an earlier handler, or under a test.
static std::vector<Id> findHandledApart(const Function &In, size_t Index,
                                        const ir::CopyAs &Copy) {
  ir::Code Before = llvm::ArrayRef(In.Body).take_front(Index);
  std::vector<Id> Classes;
  if (findGuarded(In.Body)[Index])
    Classes = findDowncastTargets(Before);
  if (ir::definitionOf<ir::Catch>(In.Body, Copy.Object))
    for (auto [At, Handler] : ir::allOf<ir::Catch>(Before))
      Classes.push_back(Handler->Class);
  return Classes;
}

/// Whether the copy is unlikely to get such an object, or is meant to take only
/// a part of it: it follows a test and a cast, or it is the value of a mixin.
static bool takesOnlyItsOwn(Program &P, const Function &In, size_t Index,
                            const ir::CopyAs &Copy, Id Whole) {
  if (isThis(In, Copy.Object) && P.hierarchy().isMixedIn(Whole, Copy.As))
    return true;
  return Whole != Copy.Class && findGuarded(In.Body)[Index] &&
         llvm::is_contained(
             findDowncastTargets(llvm::ArrayRef(In.Body).take_front(Index)),
             Copy.Class);
}

static bool hasObjectOf(const Reaching &Source, Id Class) {
  return llvm::is_contained(
      llvm::map_range(Source.Objects, std::mem_fn(&FlowItem::Object::Class)),
      Class);
}

/// Whether the source is a virtual `clone()` of what may be the base's own
/// object. The result seems to have the class of every override even so.
static bool isCloneOfBase(Program &P, const Function &In,
                          const ir::CopyAs &Copy) {
  const auto *Call =
      ir::definitionOf<ir::Call>(In.Body, ir::stripCasts(In.Body, Copy.Object));
  MethodRef M = Call && Call->How == ir::CallKind::Virtual
                    ? P.hierarchy().findMethod(Call->Callee)
                    : MethodRef();
  return M && isNamedLikeClone(M.Is->Name) &&
         hasObjectOf(P.classFlow().reaching(In, Call->Arguments[0]), Copy.As);
}

/// Whether the copy is written for the base's own objects, which get to it, and
/// some test on the way may keep the subclasses from it. A virtual method
/// cannot count on that for its parameter, since it does not know its callers.
static bool servesTheBase(Program &P, const Function &In,
                          const Reaching &Source, const ir::CopyAs &Copy) {
  const auto *Given = ir::definitionOf<ir::Parameter>(In.Body, Copy.Object);
  bool FromAnyone =
      Given && Given->Position > 0 && P.hierarchy().findMethod(In.Self);
  return (Source.Tested && !FromAnyone && hasObjectOf(Source, Copy.As)) ||
         isCloneOfBase(P, In, Copy);
}

std::optional<Finding> SlicingChecker::findLoss(const Function &In,
                                                size_t Index,
                                                const ir::CopyAs &Copy,
                                                llvm::StringRef Verb) {
  Reaching Source = C.P.classFlow().reaching(In, Copy.Object);
  bool Doubtful = Verb == "copied" && servesTheBase(C.P, In, Source, Copy);
  std::vector<FlowItem::Object> &Objects = Source.Objects;
  for (Id Apart :
       Objects.empty() ? std::vector<Id>() : findHandledApart(In, Index, Copy))
    if (Apart != Copy.Class && Types.isOrDerivesFrom(Apart, Copy.Class))
      llvm::erase_if(Objects, [&](const FlowItem::Object &Each) {
        return Types.isOrDerivesFrom(Each.Class, Apart);
      });
  sortByName(Types, Objects);
  if (Copy.Class != Copy.As)
    Objects.insert(Objects.begin(), {Copy.Class, false});
  std::string Base = Types.nameOf(Copy.As);
  const char *Advice = Verb == "thrown"
                           ? "rethrow with 'throw;', or throw the subclass"
                           : "use a reference or a pointer";
  for (const FlowItem::Object &Each : Objects) {
    std::optional<AddedPart> Lost =
        Types.isOrDerivesFrom(Each.Class, Copy.Class)
            ? findAddedPart(C.P, Each.Class, Copy.As)
            : std::nullopt;
    if (!Lost)
      continue;
    Finding F{.Level = (Doubtful && Each.Class != Copy.Class) ||
                               takesOnlyItsOwn(C.P, In, Index, Copy, Each.Class)
                           ? Severity::Remark
                           : Severity::Warning,
              .Message = llvm::formatv(
                  "a '{0}' is {1} as a '{2}', which drops the rest of it; {3}",
                  Types.nameOf(Each.Class), Verb, Base, Advice)};
    if (Each.Class != Copy.Class)
      addOrigin(C.P, In, Copy.Object, Each, F);
    F.Notes.push_back({Lost->Loc, "the copy lacks " + Lost->Description});
    return F;
  }
  // Only an assignment can copy as an abstract class, of which no object is.
  if (const Class *Record = C.P.hierarchy().findClass(Copy.As);
      Record && Record->Abstract && isThis(In, Copy.Object))
    return Finding{
        .Level = Severity::Warning,
        .Message = llvm::formatv(
            "the object is assigned as the abstract '{0}', which drops the "
            "part that its own class adds; let each subclass copy itself",
            Base),
        .Notes = {{Record->Loc, "'" + Base + "' is declared here"}}};
  // A library throws subclasses of its root exception, from code that is out of
  // sight.
  const ObjectType *Type = Types.find(Copy.As);
  if (Type && Type->Bases.empty() && C.P.files().isSystem(Type->Loc.File) &&
      ir::definitionOf<ir::Catch>(In.Body, Copy.Object))
    return Finding{.Level = Severity::Warning,
                   .Message =
                       llvm::formatv("the exception is {0} as a '{1}', which "
                                     "drops its own class and message; {2}",
                                     Verb, Base, Advice)};
  return std::nullopt;
}

void SlicingChecker::check(const Function &In, size_t Index,
                           const ir::CopyAs &Copy) {
  if (Copy.Explicit || copiesOwnBase(In, Copy) || dispatches(C.P, In, Index))
    return;
  llvm::StringRef Verb = verbFor(In, Index, Handlers.contains(Copy.Loc));
  std::optional<Finding> F = findLoss(In, Index, Copy, Verb);
  if (!F)
    return;
  F->Subject = In.Name;
  if (auto Repair = Repairs.find(Copy.Loc); Repair != Repairs.end())
    F->Repair = Repair->second;
  for (const Location &Shown : findProjectPlaces(C.P, In, Copy.Loc)) {
    F->Loc = Shown;
    Found[Verb == "copied" ? Copy.As : Id::None].push_back(*F);
  }
}

/// A base that many functions copy out of its subclasses is used as a value.
void SlicingChecker::report() {
  for (auto &[Base, Findings] : Found) {
    llvm::StringSet<> Functions;
    for (const Finding &F : Findings)
      Functions.insert(F.Subject);
    for (Finding &F : Findings) {
      if (Base != Id::None && isHabit(Functions.size()))
        F.Level = Severity::Remark;
      C.report(std::move(F));
    }
  }
}

static void runSlicing(Context &C) {
  SlicingChecker Checker(C);
  for (const Function *In : C.P.bodies().all())
    for (auto [Index, Copy] : ir::allOf<ir::CopyAs>(In->Body))
      Checker.check(*In, Index, *Copy);
  Checker.report();
}

const Rule check::Slicing{
    .Name = "vtidy-slicing",
    .Summary = "a polymorphic object copied, thrown or caught as its base",
    .Run = runSlicing,
    .Worst = Severity::Warning};

} // namespace vtidy

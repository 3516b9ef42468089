// vtidy-bad-cast; see docs/checks/bad-cast.md.

#include "program/flow/Guards.h"
#include "program/flow/Members.h"
#include "rules/Context.h"

namespace vtidy {

/// Each instantiation may keep its own kind in one member of a common base.
static bool shareTemplate(const ObjectTypes &Types, Id First, Id Second) {
  std::string Name = Types.nameOf(First);
  size_t Bracket = Name.find('<');
  return Bracket != std::string::npos &&
         Types.nameOf(Second).starts_with(Name.substr(0, Bracket + 1));
}

static std::optional<Finding> checkDowncast(Program &P, const Function &In,
                                            const ir::Cast &Cast) {
  const ObjectTypes &Types = P.types();
  // A template that is given its subclass casts `this` to that.
  if (In.Instantiation && isThis(In, Cast.Operand))
    return std::nullopt;
  Reaching Seen = P.classFlow().reaching(In, Cast.Operand);
  if (!Seen.Complete || Seen.Tested || Seen.Objects.empty() ||
      llvm::any_of(Seen.Objects, [&](const FlowItem::Object &Each) {
        return Types.isOrDerivesFrom(Each.Class, Cast.To) ||
               (In.Instantiation && shareTemplate(Types, Each.Class, Cast.To));
      }))
    return std::nullopt;
  sortByName(Types, Seen.Objects);
  Finding F{.Message = llvm::formatv(
                "the object is {0}a '{1}', and never a '{2}'; cast to its real "
                "class, or test it with dynamic_cast",
                Seen.Objects.size() > 1 ? "for example " : "",
                Types.nameOf(Seen.Objects.front().Class),
                Types.nameOf(Cast.To))};
  for (const FlowItem::Object &Each :
       llvm::ArrayRef(Seen.Objects).take_front(MostExamples))
    addOrigin(P, In, Cast.Operand, Each, F);
  return F;
}

/// What the method returns on every object of the class and its subclasses, if
/// that is one literal.
static std::optional<bool> answerOf(Program &P, Id Class, Id Method) {
  std::optional<bool> Common;
  for (Id Each : P.hierarchy().withSubclasses(Class)) {
    MethodRef Runs = P.hierarchy().finalOverrider(Each, Method);
    if (!Runs || P.usage().definitionsOf(Runs.Is->Self).empty())
      return std::nullopt;
    for (const Definition *Body : P.usage().definitionsOf(Runs.Is->Self)) {
      if (!Body->Answer || Common == (*Body->Answer == 0))
        return std::nullopt;
      Common = *Body->Answer != 0;
    }
  }
  return Common;
}

/// Finds `if (N->isSet()) use((List *)N);`, where no List is a set.
static std::optional<Finding> checkTests(Program &P, const Function &In,
                                         size_t Index, const ir::Cast &Cast) {
  // A template may have a branch for each class that it can be given.
  if (In.Instantiation)
    return std::nullopt;
  const Hierarchy &H = P.hierarchy();
  for (const MethodTest &Test : findTestsOf(In.Body, Index, Cast.Operand)) {
    Id Asked = Test.Call->Callee;
    std::optional<bool> Answer = answerOf(P, Cast.To, Asked);
    // With no other version of the method in sight, the code may be meant for
    // a subclass that an outside user writes.
    if (!Answer || answerOf(P, Test.Call->Class, Asked) ||
        !needsAnswer(In.Body, Index, Test, !*Answer))
      continue;
    MethodRef Runs = H.finalOverrider(Cast.To, Asked);
    std::string Target = P.types().nameOf(Cast.To);
    return Finding{
        .Message = llvm::formatv("the cast to '{0}' runs only if '{1}' returns "
                                 "{2}, which it never does for that class; "
                                 "cast to the class that was tested for",
                                 Target, Runs.Is->Name, !*Answer),
        .Notes = {{Test.Call->Loc, "the object is tested here"},
                  {Runs.Is->Loc, llvm::formatv("for '{0}', this returns {1}",
                                               Target, *Answer)}}};
  }
  return std::nullopt;
}

/// A note for two classes of which one is a base of the other, at another
/// address.
static std::optional<Note> findShift(const ObjectTypes &Types, Id From, Id To) {
  for (auto [Base, Derived] : {std::pair(To, From), {From, To}})
    if (int64_t Offset = Types.offsetOf(Base, Derived).value_or(0))
      return Note{Types.find(Derived)->Loc,
                  llvm::formatv("'{0}' starts {1} into '{2}'",
                                Types.nameOf(Base), count(Offset, "byte"),
                                Types.nameOf(Derived))};
  return std::nullopt;
}

static std::optional<Finding> checkFromVoid(Program &P, const Function &In,
                                            const ir::Cast &Cast) {
  const ObjectTypes &Types = P.types();
  Reaching Seen = P.classFlow().reaching(In, Cast.Operand);
  // With several kinds of object, something else tells the code which it has.
  // And a member that has several users may give each its own pointer back.
  bool IsShared =
      ir::definitionOf<ir::Parameter>(In.Body, Cast.Operand) == nullptr ||
      P.bodies().callsOf(In.Self).empty();
  if (llvm::any_of(Seen.ConvertedFrom, [&](Id Each) {
        return Each == Cast.To ? IsShared
                               : !Types.isOrDerivesFrom(Each, Cast.To) &&
                                     !Types.isOrDerivesFrom(Cast.To, Each);
      }))
    return std::nullopt;
  std::ranges::sort(Seen.ConvertedFrom, {},
                    [&](Id Each) { return Types.nameOf(Each); });
  for (Id From : Seen.ConvertedFrom) {
    std::optional<Note> Shift = findShift(Types, From, Cast.To);
    if (!Shift)
      continue;
    Finding F{
        .Message = llvm::formatv(
            "the pointer became 'void *' as a '{0}', but comes back as a "
            "'{1}', which lies at another address; cast back to '{0}' first",
            Types.nameOf(From), Types.nameOf(Cast.To))};
    if (auto Origin =
            P.classFlow().originOf(In, Cast.Operand, FlowItem::Converted{From}))
      F.Notes.push_back(
          {*Origin, "the '" + Types.nameOf(From) + "' loses its type here"});
    F.Notes.push_back(*Shift);
    return F;
  }
  return std::nullopt;
}

static std::optional<Finding> checkReinterpretation(const ObjectTypes &Types,
                                                    const ir::Cast &Cast) {
  Id From = Types.complete(Cast.From), To = Types.complete(Cast.To);
  std::optional<Note> Shift = findShift(Types, From, To);
  if (!Shift)
    return std::nullopt;
  return Finding{.Message = llvm::formatv(
                     "the cast from '{0}' to '{1}' keeps the address, though "
                     "the two differ; use static_cast{2}",
                     Types.nameOf(From), Types.nameOf(To),
                     From == Cast.From && To == Cast.To
                         ? ""
                         : ", and include both definitions"),
                 .Notes = {*Shift}};
}

static void runBadCast(Context &C) {
  for (const Function *In : C.P.bodies().all()) {
    if (!C.reportsIn(*In))
      continue;
    llvm::BitVector Guarded = findGuarded(In->Body);
    for (auto [Index, Cast] : ir::allOf<ir::Cast>(In->Body)) {
      using enum ir::Cast::Kind;
      std::optional<Finding> F;
      if (Cast->How == Reinterpret)
        F = checkReinterpretation(C.P.types(), *Cast);
      else if (Cast->How == Down && Cast->To != Id::None)
        F = Guarded[Index] ? checkTests(C.P, *In, Index, *Cast)
                           : checkDowncast(C.P, *In, *Cast);
      else if (Cast->How == FromBytes && Cast->To != Id::None)
        F = checkFromVoid(C.P, *In, *Cast);
      if (!F)
        continue;
      F->Level = Severity::Error;
      F->Loc = Cast->Loc;
      F->Subject = In->Name;
      C.report(std::move(*F));
    }
  }
}

const Rule check::BadCast{
    .Name = "vtidy-bad-cast",
    .Summary =
        "a cast to a class that the object is not, or that loses an offset",
    .Run = runBadCast,
    .Worst = Severity::Error};

} // namespace vtidy

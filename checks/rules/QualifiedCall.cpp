// vtidy-qualified-call; see docs/checks/qualified-call.md.

#include "program/Habits.h"
#include "rules/Context.h"

namespace vtidy {

/// Which of `Places` a constructor or destructor of one of `Classes` leads to,
/// on its own object. There the qualifier says what happens anyway.
static std::set<Location> findDeliberate(Program &P, const ClassSet &Classes,
                                         const std::set<Location> &Places) {
  std::set<Location> Reached;
  auto IsQualified = [&](const ObjectCall &Call) {
    return Call.isOnObject() && Places.contains(Call.Loc);
  };
  CallSearch Search(P.objectFlow(), IsQualified);
  for (const SourceClass *Owner : Classes)
    for (const Class *Record : Owner->Records)
      for (const Function *Structor : P.bodies().structorsOf(Record->Self))
        for (const ObjectCall &First :
             P.objectFlow().followThis(*Structor).Calls)
          Search.follow(First, Record->Self, [&](CallChain Chain) {
            if (IsQualified(*Chain.back()))
              Reached.insert(Chain.back()->Loc);
            return Next::Enter;
          });
  return Reached;
}

/// The methods that so many places call in this way that it is their style. A
/// method counts along with its overrides.
static llvm::DenseSet<Id> findAlwaysQualified(Program &P) {
  std::map<Id, std::set<Location>> Places;
  for (const Facts *Set : P.factSets())
    for (const QualifiedCall &Call : Set->QualifiedCalls)
      if (MethodRef M = P.hierarchy().findMethod(Call.Method);
          M && !Call.InNamesake)
        Places[firstDeclarationOf(P.hierarchy(), M)].insert(Call.Loc);
  return findHabits(Places);
}

/// The calls whose function qualifies another one too. One slip is seldom
/// repeated.
static std::set<Location> findRepeated(Program &P) {
  std::map<Location, std::set<Location>> ByCaller;
  for (const Facts *Set : P.factSets())
    for (const QualifiedCall &Call : Set->QualifiedCalls) {
      if (Call.InNamesake)
        continue;
      for (auto [In, Site] : P.bodies().callsOf(Call.Method))
        if (Site && Site->Loc == Call.Loc)
          ByCaller[In->Loc].insert(Call.Loc);
    }
  std::set<Location> Repeated;
  for (std::set<Location> &Calls : llvm::make_second_range(ByCaller))
    if (Calls.size() > 1)
      Repeated.merge(Calls);
  return Repeated;
}

/// Whether the subclass has its own version of the calling method, or its
/// override calls that method, and so would recurse.
static bool isLayered(Program &P, const QualifiedCall &Call,
                      const MethodRef &Skipped) {
  const Hierarchy &H = P.hierarchy();
  return llvm::any_of(P.bodies().callsOf(Call.Method), [&](const auto &Site) {
    if (!Site.Call || Site.In->Name != Call.Caller)
      return false;
    Id Caller = Site.In->Self;
    MethodRef Runs = H.findMethod(Caller)
                         ? H.finalOverrider(Skipped.In->Self, Caller)
                         : MethodRef();
    return (Runs && Runs.Is->Self != Caller) ||
           P.bodies().calls(Skipped.Is->Self, Caller);
  });
}

static void runQualifiedCall(Context &C) {
  const Hierarchy &H = C.P.hierarchy();
  llvm::DenseSet<Id> Usual = findAlwaysQualified(C.P);
  std::set<Location> Repeated = findRepeated(C.P);
  std::vector<Finding> Found;
  std::set<Location> Places;
  ClassSet Involved;
  for (const Facts *Set : C.P.factSets())
    for (const QualifiedCall &Call : Set->QualifiedCalls) {
      MethodRef Skipped = !Call.InNamesake && C.at(Call.Loc)
                              ? H.otherOverrider(Call.Class, Call.Method)
                              : MethodRef();
      if (!Skipped)
        continue;
      Involved.set_union(descendantsOf(*H.sourceClassOf(Call.Class)));
      Places.insert(Call.Loc);
      MethodRef Runs = H.findMethod(Call.Method);
      Finding &F = Found.emplace_back(Finding{
          .Level = Usual.contains(firstDeclarationOf(H, Runs)) ||
                           Repeated.contains(Call.Loc) ||
                           isLayered(C.P, Call, Skipped)
                       ? Severity::Remark
                       : Severity::Warning,
          .Loc = Call.Loc,
          .Subject = Call.Caller,
          .Message = llvm::formatv("qualified call always runs '{0}'; the "
                                   "override in '{1}' will not run",
                                   Runs.name(), Skipped.In->Name),
          .Notes = {{Skipped.Is->Loc, "this override is skipped"}}});
      if (std::optional<Edit> Unqualified = dropQualifier(Call))
        F.Repair = {{*Unqualified}, "another method would run"};
    }
  if (Found.empty())
    return;
  std::set<Location> Deliberate = findDeliberate(C.P, Involved, Places);
  for (Finding &F : Found)
    if (!Deliberate.contains(F.Loc))
      C.report(std::move(F));
}

const Rule check::QualifiedCall{
    .Name = "vtidy-qualified-call",
    .Summary = "a qualified call that skips a subclass's override",
    .Run = runQualifiedCall,
    .Worst = Severity::Warning};

} // namespace vtidy

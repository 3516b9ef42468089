// vtidy-qualified-call; see docs/checks/qualified-call.md.

#include "rules/Context.h"
#include <set>

namespace vtidy {

/// Where a constructor or destructor of one of `Classes` leads on its own
/// object. There the qualifier says what happens anyway.
static std::set<Location> findDeliberate(Program &P, const ClassSet &Classes) {
  std::set<Location> Reached;
  for (const auto &[Self, Variants] : P.flow().summaries().bodies())
    for (const Function *Structor : Variants)
      if (Structor->What != Function::Kind::Plain &&
          Classes.contains(P.hierarchy().sourceClassOf(Structor->Class)))
        for (const Arrival &First : P.flow().callsOnThis(*Structor))
          P.flow().follow(First, Effect::CallsVirtual, Structor->Class,
                          [&](const Arrival &Call) {
                            if (Call.isOnObject() && Call.At->SelfQualified)
                              Reached.insert(Call.At->Loc);
                            return Next::Enter;
                          });
  return Reached;
}

void checkQualifiedCall(Context &C) {
  const Hierarchy &H = C.P.hierarchy();
  std::vector<Finding> Found;
  ClassSet Involved;
  for (const auto &[Self, Variants] : C.P.flow().summaries().bodies())
    for (const Function *Body : Variants) {
      if (!Body->SelfQualifies || Body->What != Function::Kind::Plain)
        continue;
      for (const Step &Call : Body->Steps) {
        if (!Call.SelfQualified || Call.InNamesake || !C.at(Call.Loc))
          continue;
        MethodRef Skipped = H.otherOverrider(Call.Class, Call.Target);
        if (!Skipped)
          continue;
        Involved.set_union(descendantsOf(*H.sourceClassOf(Call.Class)));
        Finding &F = Found.emplace_back(Finding{
            .Level = Severity::Warning,
            .Loc = Call.Loc,
            .Subject = Body->Name,
            .Message = llvm::formatv("qualified call always runs '{0}'; the "
                                     "override in '{1}' will not run",
                                     H.findMethod(Call.Target).name(),
                                     Skipped.In->Name),
            .Notes = {{Skipped.Is->Loc, "this override is skipped"}}});
        if (Call.Rewrite)
          F.Repair = {{*Call.Rewrite}, "another method would run"};
      }
    }
  if (Found.empty())
    return;
  std::set<Location> Deliberate = findDeliberate(C.P, Involved);
  for (Finding &F : Found)
    if (!Deliberate.contains(F.Loc))
      C.report(std::move(F));
}

} // namespace vtidy

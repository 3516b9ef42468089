#include "edit/Change.h"
#include "llvm/ADT/MapVector.h"

namespace vtidy {

static Effects ofMethod(Program &P, const MethodRef &M) {
  Effects Result{.Owner = P.hierarchy().sourceClassOf(M.In->Self),
                 .Edited = {M}};
  for (const MethodRef &Each : P.hierarchy().instancesOf(M.Is->Pattern)) {
    DirectCalls &Calls = Result.Direct.emplace_back(DirectCalls{Each});
    for (const Use *Call : P.usage().of(Each.Is->Self, Use::Kind::VirtualCall))
      Calls.Sites.push_back(Call->Loc);
  }
  return Result;
}

static Effects effectsOfOne(Program &P, const DropVirtual &Drop) {
  Effects Result = ofMethod(P, Drop.Method);
  Result.Dropped = Result.Edited;
  Result.MayBeDropped.insert(Drop.Method.Is->Pattern);
  for (const MethodRef &Each : Drop.Alongside)
    Result.MayBeDropped.insert(Each.Is->Pattern);
  return Result;
}

static Effects effectsOfOne(Program &P, const MakeMethodFinal &Final) {
  return ofMethod(P, Final.Method);
}

/// Clang calls `virtual` unnecessary on a final class's method that overrides
/// nothing.
static bool becomesUnnecessary(const Hierarchy &H, const Method &M) {
  return M.SaysVirtual &&
         llvm::any_of(H.instancesOf(M.Pattern), [&](const MethodRef &Each) {
           return Each.Is->Overrides.empty() &&
                  !(Each.In->isDependent() && H.mayOverrideSomething(Each));
         });
}

static Effects effectsOfOne(Program &P, const MakeClassFinal &Final) {
  const Hierarchy &H = P.hierarchy();
  Effects Result{.Owner = Final.Class, .SealsClass = true};
  llvm::MapVector<Id, DirectCalls> ByMethod;
  for (const Class *Record : Final.Class->Records) {
    for (const Method &M : Record->Methods)
      if (Record->Self == Final.Class->Self && becomesUnnecessary(H, M)) {
        Result.Dropped.push_back({Record, &M});
        Result.MayBeDropped.insert(M.Pattern);
      }
    for (const MethodRef &Runs : H.vtableOf(Record->Self))
      ByMethod[Runs.Is->Self].Runs = Runs;
    for (const Use *Call : P.usage().callsOn(Record->Self)) {
      MethodRef Runs = H.finalOverrider(Call->Other, Call->Target);
      if (auto *Found = ByMethod.find(Runs ? Runs.Is->Self : Call->Target);
          Found != ByMethod.end())
        Found->second.Sites.push_back(Call->Loc);
    }
  }
  Result.Edited = Result.Dropped;
  for (auto &[Self, Calls] : ByMethod) {
    llvm::sort(Calls.Sites);
    Result.Direct.push_back(std::move(Calls));
  }
  return Result;
}

static Effects effectsOfOne(Program &, const QualifyCall &Qualify) {
  return {.Owner = Qualify.Class,
          .Direct = {{Qualify.Runs, {Qualify.Call->Loc}}},
          .OneCallOnly = true,
          .HidesWarning = Qualify.SkipsOverride};
}

static Effects effectsOfOne(Program &P, const DropVtable &Drop) {
  Effects Result{.Owner = Drop.Class, .DropsVtable = true};
  for (const Class *Record : Drop.Class->Records)
    for (const Method &M : Record->Methods)
      if (Result.MayBeDropped.insert(M.Pattern).second) {
        Result.Dropped.push_back({Record, &M});
        llvm::append_range(Result.Direct, ofMethod(P, {Record, &M}).Direct);
      }
  Result.Edited = Result.Dropped;
  return Result;
}

static Effects effectsOfOne(Program &P, const RemoveMethod &Remove) {
  Effects Result{.Owner = P.hierarchy().sourceClassOf(Remove.Method.In->Self),
                 .Edited = {Remove.Method},
                 .Dropped = {Remove.Method},
                 .Removes = true};
  for (const SourceClass *Each : ancestorsOf(*Result.Owner))
    for (const Class *Record : Each->Records)
      for (const Method &M : Record->Methods)
        if (Remove.Alongside->contains(M.Pattern))
          Result.MayBeDropped.insert(M.Pattern);
  return Result;
}

Effects effectsOf(Program &P, const Change &Proposed) {
  return std::visit([&](const auto &Each) { return effectsOfOne(P, Each); },
                    Proposed);
}

} // namespace vtidy

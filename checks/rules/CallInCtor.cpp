// vtidy-call-in-ctor; see docs/checks/call-in-ctor.md.

#include "rules/Context.h"

namespace vtidy {
namespace {

/// Looks for the worst thing that one call in a constructor or destructor
/// leads to.
class Search {
public:
  Search(Context &C, const Function &Structor, const Arrival &First)
      : C(C), H(C.P.hierarchy()), Structor(Structor), First(First) {}

  void run();

private:
  Next visit(const Arrival &Call);
  Next visitVirtual(const Arrival &Call);
  /// The new finding, or null if one as bad is known.
  Finding *record(const Arrival &Call, Severity Level, llvm::StringRef Callee,
                  const llvm::Twine &Outcome);
  Fix qualify(Severity Level) const;
  bool isFinal(const MethodRef &Runs) const;

  Context &C;
  const Hierarchy &H;
  const Function &Structor;
  const Arrival &First;
  std::optional<Finding> Worst;
};

} // namespace

Finding *Search::record(const Arrival &Call, Severity Level,
                        llvm::StringRef Callee, const llvm::Twine &Outcome) {
  // The thread may or may not get there before construction ends.
  if (Call.Async)
    Level = std::min(Level, Severity::Warning);
  if (Worst && Worst->Level >= Level)
    return nullptr;
  Worst =
      Finding{.Level = Level,
              .Loc = First.At->Loc,
              .Subject = Structor.Name,
              .Message = llvm::formatv(
                  "{0} {1} {2}",
                  Structor.What == Function::Kind::Constructor ? "constructor"
                                                               : "destructor",
                  Call.Async ? "starts a thread that may call"
                             : (Call.Previous ? "indirectly calls" : "calls"),
                  Outcome.str())};
  addChain(Call, Callee, *Worst);
  return &*Worst;
}

bool Search::isFinal(const MethodRef &Runs) const {
  return Runs.Is->Final || H.findClass(Structor.Class)->Final;
}

Next Search::visitVirtual(const Arrival &Call) {
  MethodRef Named = H.findMethod(Call.Target);
  if (!Named)
    return Next::Skip;
  if (!H.isOrDerivesFrom(Structor.Class, Call.Class)) {
    if (Call.Doubtful || !H.isOrDerivesFrom(Call.Class, Structor.Class))
      return Next::Skip;
    const Class &Subclass = *H.findClass(Call.Class);
    if (Finding *F =
            record(Call, Severity::Error, Named.name(),
                   "virtual '" + Named.name() + "' through a cast to '" +
                       Subclass.Name + "', which does not exist at that point"))
      F->Notes.push_back({Subclass.Loc, "'" + Subclass.Name +
                                            "' is built after its bases, and "
                                            "destroyed before them"});
    return Next::Skip;
  }

  MethodRef Runs = H.finalOverrider(Structor.Class, Call.Target);
  if (!Runs || (isFinal(Runs) && !Runs.Is->Pure))
    return Next::Enter;
  MethodRef Skipped = H.otherOverrider(Structor.Class, Call.Target);
  std::string Name = Runs.name();
  Finding *F = nullptr;
  if (Runs.Is->Pure)
    F = record(Call, Severity::Error, Name,
               "pure virtual '" + Name + "', which ends the program or worse");
  else if (Skipped)
    F = record(Call, Severity::Warning, Name,
               "virtual '" + Name + "'; the override in '" + Skipped.In->Name +
                   "' will not run");
  else
    F = record(Call, Severity::Remark, Name,
               "virtual '" + Name + "'; an override of it would not run");
  if (F)
    F->Notes.push_back(
        {Runs.Is->Loc, "'" + Name + (Runs.Is->Pure ? "' is pure" : "' runs")});
  if (F && Skipped)
    F->Notes.push_back({Skipped.Is->Loc, "this override is skipped"});
  return Runs.Is->Pure ? Next::Skip : Next::Enter;
}

Next Search::visit(const Arrival &Call) {
  if (Worst && Worst->Level == Severity::Error)
    return Next::Stop;
  if (!Call.isOnObject())
    return Next::Enter;
  const Class *Callee = H.findClass(Call.Class);
  if (First.At->Early && Callee && Callee->Polymorphic && !Call.Doubtful) {
    record(Call, Severity::Error, Callee->Name + "::...",
           "a member of '" + Callee->Name +
               "' before the bases are initialized, which is undefined "
               "behaviour");
    return Next::Skip;
  }
  if (Call.Virtual)
    return visitVirtual(Call);
  // A cast under a condition, to a class that the object is not.
  return Call.Doubtful && Callee &&
                 !H.isOrDerivesFrom(Structor.Class, Call.Class)
             ? Next::Skip
             : Next::Enter;
}

Fix Search::qualify(Severity Level) const {
  const Step &Call = *First.At;
  if (Level == Severity::Error || Call.What != Step::Kind::Dispatch ||
      !Call.Rewrite || !First.isOnObject())
    return {};
  // `C::f()` runs the method that it names, which need not be the overrider.
  MethodRef Runs = H.finalOverrider(Structor.Class, Call.Target);
  if (!Runs || Runs.Is->Self != Call.Target || isFinal(Runs))
    return {};
  return C.propose(QualifyCall{&Call, H.sourceClassOf(Structor.Class), Runs});
}

void Search::run() {
  C.P.flow().follow(
      First, First.At->Early ? Effect::CallsMember : Effect::CallsVirtual,
      Structor.Class, [&](const Arrival &Call) { return visit(Call); });
  if (!Worst)
    return;
  if (C.at(Worst->Loc))
    Worst->Repair = qualify(Worst->Level);
  C.report(std::move(*Worst));
}

void checkCallInCtor(Context &C) {
  for (const auto &[Self, Variants] : C.P.flow().summaries().bodies())
    for (const Function *Structor : Variants)
      // A default member initializer may lie in another file.
      if (Structor->What != Function::Kind::Plain &&
          llvm::any_of(Structor->Steps, [&](auto &S) { return C.at(S.Loc); }))
        for (const Arrival &First : C.P.flow().callsOnThis(*Structor))
          Search(C, *Structor, First).run();
}

} // namespace vtidy

// The condition that a change hides no bug, and overrules no stated intent.

#include "edit/Conditions.h"

namespace vtidy {

void addNamesakes(const Program &P, Safety::BugPlaces &Bugs) {
  for (const Facts *Set : P.factSets())
    for (const SharedName &Names : Set->SharedNames)
      for (const OwnMember &Own : Names.Own)
        for (const Inherited &From : Names.Bases)
          for (const InheritedMember &Base : From.Members)
            if (Own.Decl.Function && !Own.Overrides && Base.Decl.isVirtual() &&
                !Base.Overridden) {
              Bugs.try_emplace(Own.Decl.Loc);
              Bugs.try_emplace(Base.Decl.Loc);
            }
}

static bool isInvited(Program &P, const Location &Loc) {
  return llvm::any_of(
      P.openness().uncompiled().words().of(Loc.File).Invitations,
      [&](Range Declaration) { return Declaration.contains(Loc.Offset); });
}

/// Once qualified, the call is no longer reported when an override is added.
static MaybeGap showClosed(Program &P, const Effects &Does) {
  const auto &[Runs, Sites] = Does.Direct.front();
  Place At = placeOf(P, Sites.front());
  if (Does.HidesWarning)
    return gap(At, "qualifying the call would hide a likely bug");
  if (OpenReason Open = P.openness().ofMethods(*Does.Owner))
    return gap(At,
               "a subclass that vtidy cannot see may override '{0}', as the "
               "class is {1}",
               Runs.Is->Name, Open.explain());
  if (Place Override =
          P.openness().uncompiled().mayOverride(*Does.Owner, *Runs.Is))
    return gap(Override, "code that was not compiled may override '{0}'",
               Runs.Is->Name);
  return std::nullopt;
}

MaybeGap showNoBug(Program &P, const Effects &Does,
                   const Safety::BugPlaces &Bugs) {
  if (Does.OneCallOnly)
    return showClosed(P, Does);
  for (const MethodRef &M : Does.Edited) {
    Place At = placeOf(P, M.Is->Loc);
    if (auto Bug = Bugs.find(M.Is->Loc); Bug != Bugs.end())
      return Bug->second.empty()
                 ? gap(At,
                       "'{0}' has a namesake that may be meant as an override",
                       M.name())
                 : gap(At, "a warning of {0} points at '{1}'", Bug->second,
                       M.name());
    if (isInvited(P, M.Is->Loc))
      return gap(At, "the comment on '{0}' invites overriding", M.name());
  }
  const Class &Written = Does.Owner->written();
  if (!Does.SealsClass)
    return std::nullopt;
  if (isInvited(P, Written.Loc) ||
      llvm::any_of(Written.Methods,
                   [&](const Method &M) { return isInvited(P, M.Loc); }))
    return gap(placeOf(P, Written.Loc),
               "a comment in '{0}' invites deriving from it", Written.Name);
  return std::nullopt;
}

} // namespace vtidy

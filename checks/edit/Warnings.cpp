// The condition that neither GCC nor Clang has anything new to warn of.

#include "edit/Conditions.h"

namespace vtidy {

/// Once it can inline a method, GCC sees the paths that leave an output unset.
static MaybeGap findSkippedOutput(Program &P, const MethodRef &M,
                                  llvm::ArrayRef<Location> Sites) {
  for (const Definition *Body : P.usage().definitionsOf(M.Is->Self))
    if (Body->MaySkipOutput)
      for (const Use *Call :
           P.usage().of(M.Is->Self, Use::Kind::FillsUninitialized))
        if ((Body->Inline || Body->Loc.File == Call->Loc.File) &&
            llvm::is_contained(Sites, Call->Loc))
          return gap(
              placeOf(P, Call->Loc),
              "GCC may warn that '{0}' can leave its argument uninitialized",
              M.name());
  return std::nullopt;
}

MaybeGap showNoWarning(Program &P, const Effects &Does) {
  for (const auto &[M, Sites] : Does.Direct) {
    // GCC ignores the attribute on a call through the vtable.
    for (const Use *Call : P.usage().of(M.Is->Self, Use::Kind::DiscardsResult))
      if (llvm::is_contained(Sites, Call->Loc))
        return gap(placeOf(P, Call->Loc),
                   "GCC would warn that the result of '{0}' is not used",
                   M.name());
    WordTable &Words = P.openness().uncompiled().words();
    bool MayBeNoDiscard =
        !M.Is->NoDiscard &&
        (Words.findDecoration(M.Is->Loc, "nodiscard") ||
         Words.findDecoration(M.Is->Loc, "warn_unused_result"));
    for (const Use *Call : P.usage().of(M.Is->Self, Use::Kind::IgnoresResult))
      if (MayBeNoDiscard && llvm::is_contained(Sites, Call->Loc))
        return gap(placeOf(P, Call->Loc),
                   "in another configuration the result of '{0}' must be used",
                   M.name());
    if ((M.Is->NoDiscard || MayBeNoDiscard) && !Does.OneCallOnly)
      for (const Hit &Call : findUnresolvedCalls(P, *Does.Owner, *M.Is))
        if (!Call.In->Compiled && Call.At->How != Form::NestedCall)
          return gap(
              Call.place(),
              "code that was not compiled may discard the result of '{0}'",
              M.name());
    if (MaybeGap Unset = findSkippedOutput(P, M, Sites))
      return Unset;
    for (const Definition *Body : P.usage().definitionsOf(M.Is->Self))
      if (Body->AlwaysRecurses && !Sites.empty() && !Does.OneCallOnly)
        return gap(placeOf(P, Body->Loc),
                   "compilers would warn of infinite recursion in '{0}'",
                   M.name());
  }
  if (Place At = Does.DropsVtable
                     ? findClassUse(P, *Does.Owner, Use::Kind::NeverRead)
                     : Place())
    return gap(At, "compilers would warn that a variable is unused");
  if (Place At = Does.DropsVtable
                     ? findClassUse(P, *Does.Owner, Use::Kind::ReadUnset)
                     : Place())
    return gap(At, "GCC would warn that a variable is uninitialized");
  for (const MethodRef &M : Does.Dropped)
    if (M.In->Internal && !Does.Removes && !M.In->isDependent() &&
        !isAlwaysUsed(P, M) &&
        llvm::any_of(P.usage().definitionsOf(M.Is->Self),
                     std::mem_fn(&Definition::OutOfLine)))
      return gap(
          placeOf(P, M.Is->Loc),
          "compilers would warn that '{0}' is unused, in some configuration",
          M.name());
  return std::nullopt;
}

} // namespace vtidy

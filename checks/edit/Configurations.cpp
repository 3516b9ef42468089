// The condition that a change is right under any branch of the conditionals,
// and any definition of the macros and aliases, that the class depends on.

#include "edit/Conditions.h"
#include "edit/TokenEdits.h"

namespace vtidy {

bool isConditional(Program &P, const Location &Loc, uint32_t From) {
  return llvm::any_of(
      P.openness().uncompiled().words().of(Loc.File).Conditionals,
      [&](Range Arm) { return Arm.Begin >= From && Arm.contains(Loc.Offset); });
}

bool isAlwaysUsed(Program &P, const MethodRef &M) {
  using enum Use::Kind;
  for (Use::Kind How : {VirtualCall, DirectCall, AddressTaken})
    for (const Use *Each : P.usage().of(M.Is->Self, How))
      if (!Each->InMacro &&
          !isConditional(P, Each->Loc,
                         Each->Loc.File == M.In->Loc.File ? M.In->Loc.Offset
                                                          : 0))
        return true;
  return false;
}

ClassSet findFixedAncestors(Program &P, const SourceClass &Owner) {
  ClassSet Found;
  Found.insert(&Owner);
  for (size_t I = 0; I < Found.size(); ++I)
    if (!P.openness().uncompiled().hasVariableBase(*Found[I]))
      Found.insert(Found[I]->Bases.begin(), Found[I]->Bases.end());
  return Found;
}

/// Whether the method is virtual of its own, wherever its class exists.
static bool isAlwaysVirtual(Program &P, const Class &In, const Method &M) {
  if (!M.SaysVirtual || isConditional(P, M.Loc, In.Loc.Offset))
    return false;
  // Only a `virtual` that is written out can be dropped.
  MethodRef Written = P.hierarchy().findMethod(M.Pattern);
  return !P.files().isProject(M.Loc.File) || !Written ||
         !dropVirtual(*Written.Is).empty();
}

static bool staysPolymorphic(Program &P, const Effects &Does) {
  return llvm::any_of(
      findFixedAncestors(P, *Does.Owner), [&](const SourceClass *Each) {
        return llvm::any_of(Each->written().Methods, [&](const Method &M) {
          return !Does.MayBeDropped.contains(M.Pattern) &&
                 isAlwaysVirtual(P, Each->written(), M);
        });
      });
}

/// Without `override`, the compiler does not hold a method to overriding.
static bool alwaysOverrides(Program &P, const ClassSet &Ancestors,
                            const Method &M) {
  return M.SaysOverride || llvm::any_of(M.OverriddenPatterns, [&](Id Pattern) {
           MethodRef Base = P.hierarchy().findMethod(Pattern);
           return Base &&
                  Ancestors.contains(
                      P.hierarchy().sourceClassOf(Base.In->Self)) &&
                  (Base.In->isDependent() ||
                   Base.Is->WrittenTypes == M.WrittenTypes) &&
                  (isAlwaysVirtual(P, *Base.In, *Base.Is) ||
                   (!isConditional(P, Base.Is->Loc, Base.In->Loc.Offset) &&
                    alwaysOverrides(P, Ancestors, *Base.Is)));
         });
}

bool alwaysOverrides(Program &P, const SourceClass &Owner, const Method &M) {
  return alwaysOverrides(P, findFixedAncestors(P, Owner), M);
}

/// `put(Char)` overrides `put(char)` here, and `put(wchar_t)` elsewhere.
static MaybeGap showOverloads(Program &P, const MethodRef &M) {
  const Hierarchy &H = P.hierarchy();
  for (const SourceClass *Above : ancestorsOf(*H.sourceClassOf(M.In->Self)))
    for (const Method &Overload : Above->written().Methods)
      if (Overload.Name == M.Is->Name && Overload.Arity == M.Is->Arity &&
          Overload.Pattern != M.Is->Pattern)
        for (const MethodRef &Other : H.overridersOf(Overload.Pattern))
          if (Other.Is->WrittenTypes != Overload.WrittenTypes &&
              Other.In->Pattern != M.In->Pattern &&
              ancestorsOf(*H.sourceClassOf(Other.In->Self))
                  .contains(H.sourceClassOf(M.In->Self)))
            return gap(placeOf(P, Other.Is->Loc),
                       "'{0}' names a type through an alias, so it may "
                       "override this overload elsewhere",
                       Other.name());
  return std::nullopt;
}

static MaybeGap showFinalClass(Program &P, const Effects &Does) {
  Uncompiled &Text = P.openness().uncompiled();
  if (Place At = Text.bodyMayHold(*Does.Owner, "virtual"))
    return gap(At, "in another configuration the class has a 'virtual' that "
                   "Clang may call unnecessary");
  for (const SourceClass *Each : ancestorsOf(*Does.Owner))
    if (Place At = Text.bodyMayHold(*Each, PureSpecifier))
      return gap(At, "in another configuration the class may be abstract");
  ClassSet Ancestors = findFixedAncestors(P, *Does.Owner);
  for (const Method &M : Does.Owner->written().Methods)
    if (M.SaysVirtual && !M.Overrides.empty() &&
        !alwaysOverrides(P, Ancestors, M))
      return gap(placeOf(P, M.Loc),
                 "in another configuration '{0}' may override nothing, and "
                 "Clang would call its 'virtual' unnecessary",
                 M.Name);
  return std::nullopt;
}

MaybeGap showConfigurations(Program &P, const Effects &Does) {
  if (MaybeGap Found =
          Does.DropsVtable ? showNoOtherVirtual(P, *Does.Owner) : std::nullopt)
    return Found;
  // showNoObserver() reports a class that has no other virtual method here.
  if (!Does.Dropped.empty() && !Does.DropsVtable && !losesLastVirtual(Does) &&
      !staysPolymorphic(P, Does))
    return gap(placeOf(P, Does.Owner->written().Loc),
               "in another configuration '{0}' may stop being polymorphic",
               Does.Owner->written().Name);
  WordTable &Words = P.openness().uncompiled().words();
  for (const MethodRef &M : Does.Dropped)
    for (llvm::StringRef Specifier :
         {llvm::StringLiteral("final"), PureSpecifier})
      if (Place At = Does.Removes ? Place()
                                  : Words.findDecoration(M.Is->Loc, Specifier))
        return gap(At, "in another configuration a macro puts '{0}' on '{1}'",
                   Specifier, M.name());
  if (Does.SealsClass)
    return showFinalClass(P, Does);
  for (const MethodRef &M : Does.Edited) {
    if (MaybeGap Found = showOverloads(P, M))
      return Found;
    if (Does.Dropped.empty() && !M.Is->SaysVirtual &&
        !alwaysOverrides(P, *Does.Owner, *M.Is))
      return gap(placeOf(P, M.Is->Loc),
                 "in another configuration '{0}' may not be virtual", M.name());
  }
  return std::nullopt;
}

} // namespace vtidy

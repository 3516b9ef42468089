#include "edit/AddOverride.h"

namespace vtidy {

bool overrides(const Hierarchy &H, const MethodSignature &M) {
  return !M.isDestructor() &&
         llvm::any_of(H.instancesOf(M.Self), [](const MethodRef &Each) {
           return !Each.Is->Overrides.empty();
         });
}

bool isMarked(const Hierarchy &H, const MethodSignature &M) {
  return llvm::any_of(H.instancesOf(M.Self), [](const MethodRef &Each) {
    return Each.Is->SaysOverride || Each.Is->Final;
  });
}

static MaybeGap findOverriderElsewhere(Program &P, const SourceClass &Owner) {
  Uncompiled &Text = P.openness().uncompiled();
  constexpr const char *Format =
      "in another configuration '{0}' may have a method that overrides and "
      "does not say so";
  const std::string &Name = Owner.written().Name;
  if (Text.bodyMayHold(Owner, "override"))
    return std::nullopt;
  if (Place At = Text.bodyMayHold(Owner, "virtual"))
    return gap(At, Format, Name);
  ClassSet Ancestors = ancestorsOf(Owner);
  for (const SourceClass *Above : llvm::drop_begin(Ancestors)) {
    for (const Method &M : Above->written().Methods)
      if (Place At =
              M.Destructor ? Place() : Text.bodyMayHold(Owner, identifierOf(M)))
        return gap(At, Format, Name);
    for (const MethodSignature *M : P.declarations().methodsOf(Owner.Self))
      if (!overrides(P.hierarchy(), *M) && !M->isDestructor() &&
          Text.bodyMayHold(*Above, identifierOf(M->Name)) &&
          Text.bodyMayHold(*Above, "virtual"))
        return gap(placeOf(P, M->Loc), Format, Name);
  }
  return std::nullopt;
}

MaybeGap findLeftUnmarked(Program &P, const SourceClass &Owner,
                          const llvm::SmallDenseSet<Id> &Marked) {
  // Then Clang warns already, if there is cause.
  if (llvm::any_of(Owner.written().Methods, std::mem_fn(&Method::SaysOverride)))
    return std::nullopt;
  const Hierarchy &H = P.hierarchy();
  for (const MethodSignature *M : P.declarations().methodsOf(Owner.Self))
    if (overrides(H, *M) && !isMarked(H, *M) && !Marked.contains(M->Self))
      return gap(placeOf(P, M->Loc),
                 "Clang would warn that '{0}::{1}' does not say 'override' too",
                 Owner.written().Name, M->Name);
  return findOverriderElsewhere(P, Owner);
}

/// Only a template's instantiations tell whether a method overrides one of a
/// dependent base, or with a dependent signature.
static MaybeGap showAllInstantiations(Program &P, const SourceClass &Owner,
                                      Place At) {
  if (OpenReason Open = P.openness().ofClass(Owner))
    return gap(At,
               "it may not override in another instantiation, and the template "
               "is {0}",
               Open.explain());
  const ClassMentions &Found = P.openness().uncompiled().mentionsOf(Owner);
  for (const auto *Hits : {&Found.Harmless, &Found.Unaccounted})
    if (!Hits->empty())
      return gap(Hits->front().place(),
                 "code that was not compiled may instantiate the template so "
                 "that it does not override");
  return showAllRead(P, {.Owner = &Owner});
}

static MaybeGap showAlwaysOverrides(Program &P, const SourceClass &Owner,
                                    const MethodSignature &M) {
  Place At = placeOf(P, M.Loc);
  bool AsWritten = false;
  for (const Class *Record : Owner.Records) {
    auto Found = std::ranges::find(Record->Methods, M.Self, &Method::Pattern);
    bool Virtual = Found != Record->Methods.end();
    if (Virtual && !Found->Overrides.empty()) {
      AsWritten |= Record->Self == Owner.Self;
      if (!alwaysOverrides(P, Owner, *Found))
        return gap(At, "in another configuration it may override nothing");
    } else if (!Record->isDependent() &&
               (Virtual || Record->Self != Owner.Self ||
                !isConditional(P, M.Loc, Record->Loc.Offset))) {
      return Record->Self == Owner.Self
                 ? gap(At, "in some units it overrides nothing")
                 : gap(At, "in '{0}' it overrides nothing", Record->Name);
    }
  }
  return AsWritten ? std::nullopt : showAllInstantiations(P, Owner, At);
}

Fix Safety::assess(const AddOverride &Proposed) {
  const MethodSignature &M = *Proposed.Method;
  const SourceClass &Owner = *P.hierarchy().sourceClassOf(M.Class);
  bool Marked = isMarked(P.hierarchy(), M);
  Fix Result = Spell.spellOverride(Owner, M, Marked);
  if (!Result.exists())
    return Result;
  withhold(Result, Condition::OneText, showOneText(P, {.Owner = &Owner}));
  if (!Marked)
    withhold(Result, Condition::Configurations,
             showAlwaysOverrides(P, Owner, M));
  return Result;
}

} // namespace vtidy

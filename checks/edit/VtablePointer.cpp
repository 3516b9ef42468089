// The conditions under which a class can gain or lose its vtable pointer.

#include "edit/Conditions.h"

namespace vtidy {

Place findClassUse(Program &P, const SourceClass &Owner, Use::Kind How) {
  std::optional<Location> First;
  for (const Class *Record : Owner.Records)
    for (const Use *Each : P.declarations().usesOfClass(Record->Self))
      if (Each->What == How) {
        Location Loc = P.declarations().findOwnPlace(*Each);
        First = std::min(Loc, First.value_or(Loc));
      }
  return First ? placeOf(P, *First) : Place();
}

/// Uncompiled text can do with an object whatever compiled text can.
static Place findUncompiledUse(Program &P, const SourceClass &Owner) {
  Uncompiled &Text = P.openness().uncompiled();
  const ClassMentions &Found = Text.mentionsOf(Owner);
  for (const auto *Hits : {&Found.Unaccounted, &Found.Harmless})
    if (!Hits->empty())
      return Hits->front().place();
  for (llvm::StringRef Keyword : ObjectKeywords)
    for (const Hit &Each : Text.words().hitsOf(wordOf(Keyword)))
      if (Text.words().isUnresolved(*Each.In) &&
          Text.mayHoldObject(Each.file(), Owner))
        return Each.place();
  return {};
}

MaybeGap showVtablePointerUnseen(Program &P, const SourceClass &Owner) {
  const std::string &Name = Owner.written().Name;
  if (Place At = findClassUse(P, Owner, Use::Kind::TypeTested))
    return gap(At, "the dynamic type of a '{0}' is asked for", Name);
  if (Place At = findClassUse(P, Owner, Use::Kind::LayoutUsed))
    return gap(At, "code may rely on the layout of '{0}'", Name);
  if (Place At = findUncompiledUse(P, Owner))
    return gap(At,
               "code that was not compiled may delete a '{0}', test its type "
               "or rely on its layout",
               Name);
  return std::nullopt;
}

MaybeGap showNoDispatch(Program &P, const SourceClass &Owner) {
  const Class &Written = Owner.written();
  Place Head = placeOf(P, Written.Loc);
  if (OpenReason Open = P.openness().aboutSubclasses(Owner))
    return gap(Head, "'{0}' may have unseen subclasses, as it is {1}",
               Written.Name, Open.explain());
  for (const Class *Record : Owner.Records) {
    if (llvm::any_of(Record->Bases, std::mem_fn(&Base::Virtual)))
      return gap(Head, "'{0}' needs a vtable for its virtual base",
                 Written.Name);
    for (const Method &M : Record->Methods)
      if (M.Pure || (!M.Destructor && !M.Overrides.empty()))
        return gap(placeOf(P, M.Loc), "'{0}::{1}' {2}", Written.Name, M.Name,
                   M.Pure ? "is pure" : "overrides a method");
  }
  for (const Method &M : Written.Methods)
    if (OpenReason Open = M.Destructor
                              ? OpenReason()
                              : P.openness().aboutOverrides({&Written, &M}))
      return gap(placeOf(P, M.Loc), "'{0}::{1}' may have an override: {2}",
                 Written.Name, M.Name, Open.explain());
  if (Place At = Owner.Subclasses.empty()
                     ? Place()
                     : findClassUse(P, Owner, Use::Kind::Deleted))
    return gap(At, "an object may be deleted through its base '{0}'",
               Written.Name);
  return std::nullopt;
}

MaybeGap showNoOtherVirtual(Program &P, const SourceClass &Owner) {
  Uncompiled &Text = P.openness().uncompiled();
  const Class &Written = Owner.written();
  if (Text.hasVariableBase(Owner))
    return gap(placeOf(P, Written.Loc),
               "in another configuration '{0}' may have other bases",
               Written.Name);
  for (llvm::StringRef Keyword : {"virtual", "override", "final"})
    if (Place At = Text.bodyMayHold(Owner, Keyword))
      return gap(At, "in another configuration '{0}' has a method with '{1}'",
                 Written.Name, Keyword);
  return std::nullopt;
}

} // namespace vtidy

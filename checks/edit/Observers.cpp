// The condition that nothing but virtual calls observes the vtable.

#include "edit/Conditions.h"

namespace vtidy {

bool losesLastVirtual(const Effects &Does) {
  return !Does.Dropped.empty() &&
         llvm::any_of(Does.Owner->Records, [&](const Class *Record) {
           // Its instantiations tell whether a dependent base has a vtable.
           return !Record->inheritsVirtuals() &&
                  !(Record->hasDependentBase() && Record->isDependent() &&
                    Does.Owner->Records.size() > 1) &&
                  llvm::all_of(Record->Methods, [&](const Method &M) {
                    return Does.MayBeDropped.contains(M.Pattern);
                  });
         });
}

static Place findUse(Program &P, const SourceClass &Owner, Use::Kind How) {
  for (const Class *Record : Owner.Records)
    if (auto Uses = P.usage().of(Record->Self, How); !Uses.empty())
      return placeOf(P, Uses.front()->Loc.File == Id::None ? Record->Loc
                                                           : Uses.front()->Loc);
  return {};
}

/// Unresolved text that may name the method without calling it.
static Place findUnresolvedAddress(Program &P, const SourceClass &Owner,
                                   const Method &M) {
  WordTable &Words = P.openness().uncompiled().words();
  // `#define METHOD(Name) &Mocked::Name` takes the address of its argument.
  auto TakesAddress = [&](Word Macro) {
    return llvm::any_of(Words.hitsOf(Word::None), [&](const Hit &Each) {
      return Each.In->Name == Macro && Each.At->How == Form::Address;
    });
  };
  auto NamesOtherClass = [&](Word Qualifier) {
    return !Words.definitionsOf(Qualifier).empty() &&
           llvm::none_of(descendantsOf(Owner), [&](const SourceClass *Each) {
             return P.openness().uncompiled().mentionsOf(*Each).Names.contains(
                 Qualifier);
           });
  };
  for (const Hit &Each : Words.unresolvedHitsOf(wordOf(identifierOf(M)))) {
    Word Context = Each.At->Context;
    bool Address =
        Each.At->How == Form::Address
            ? !NamesOtherClass(Context)
            : (Each.At->How == Form::MacroArgument ||
               (Each.At->How == Form::Argument && Context != Word::None)) &&
                  !Each.In->Compiled && TakesAddress(Context);
    if (Address &&
        Words.includes().canMeet(Each.file(), Owner.written().Loc.File))
      return Each.place();
  }
  return {};
}

static MaybeGap showNoAddress(Program &P, const Effects &Does) {
  for (const DirectCalls &Calls : Does.Direct) {
    const MethodRef &M = Calls.Runs;
    if (M.Is->Destructor || M.In->Pattern != Does.Owner->Self)
      continue;
    auto Taken = P.usage().of(M.Is->Self, Use::Kind::AddressTaken);
    if (Place At = Taken.empty() ? findUnresolvedAddress(P, *Does.Owner, *M.Is)
                                 : placeOf(P, Taken.front()->Loc))
      return gap(At, "the address of '{0}' is taken", M.name());
  }
  return std::nullopt;
}

static MaybeGap showNotAskedIsFinal(Program &P, const SourceClass &Owner) {
  const std::string &Name = Owner.written().Name;
  if (Place At = findUse(P, Owner, Use::Kind::AskedIsFinal))
    return gap(At, "the project asks std::is_final of '{0}'", Name);
  // A trait of the project's own can be given any class.
  WordTable &Words = P.openness().uncompiled().words();
  for (const Hit &Each : Words.hitsOf(wordOf("__is_final")))
    if (Each.In->What != Passage::Kind::Class &&
        Words.includes().canMeet(Each.file(), Owner.written().Loc.File))
      return gap(Each.place(),
                 "a template or macro asks whether a class is final, which may "
                 "be '{0}'",
                 Name);
  return std::nullopt;
}

/// Each binary has its own copy of a vtable without a key function, and of an
/// inline function's static variables.
static MaybeGap showNoSecondCopy(Program &P, const Effects &Does) {
  const Class &Written = Does.Owner->written();
  bool Moves = llvm::any_of(Does.Owner->Records, [&](auto *Record) {
    return movesVtable(P, Does, *Record);
  });
  bool HasKey = llvm::any_of(Written.Methods, std::mem_fn(&Method::Key));
  Uncompiled &Text = P.openness().uncompiled();
  auto MaySpan = [&] {
    return P.binaries().spanBinaries(
               P.binaries().readersOf(Written.Loc.File)) ||
           llvm::any_of(Text.mentionsOf(*Does.Owner).Harmless,
                        [&](const Hit &Each) {
                          return Each.At->How != Form::Plain &&
                                 !P.files().wasRead(Each.file());
                        });
  };
  // Clang turns a dynamic_cast to a final class into a comparison of vtables.
  if (Moves || (Does.SealsClass && !HasKey)) {
    Place At = findUse(P, *Does.Owner, Use::Kind::DynamicCastTo);
    if (!At && Moves)
      At = findUse(P, *Does.Owner, Use::Kind::TypeNamed);
    for (const Hit &Each : Text.mentionsOf(*Does.Owner).Harmless)
      if (!At && Each.At->How == Form::DynamicCast)
        At = Each.place();
    if (At && MaySpan())
      return gap(At,
                 "the type of '{0}' is tested, and two binaries may each have "
                 "a vtable of it",
                 Written.Name);
  }
  for (const DirectCalls &Calls : Does.Direct)
    for (const Definition *Body : P.usage().definitionsOf(Calls.Runs.Is->Self))
      if (Body->Inline && Body->HasState && !Calls.Sites.empty() &&
          P.binaries().spanBinaries(P.binaries().readersOf(Written.Loc.File)))
        return gap(
            placeOf(P, Body->Loc),
            "each binary would get its own static variables of inline '{0}'",
            Calls.Runs.name());
  return std::nullopt;
}

/// A body may be all that instantiates a template.
static MaybeGap showNothingUninstantiated(Program &P,
                                          const MethodRef &Removed) {
  for (const MethodRef &M : P.hierarchy().instancesOf(Removed.Is->Pattern))
    for (const Symbol *Made : P.liveness().instantiatedBy(M.Is->Self)) {
      if (Made->What == Symbol::Kind::Initializer)
        return gap(placeOf(P, Made->Loc),
                   "'{0}' instantiates '{1}', which runs before main", M.name(),
                   Made->Name);
      for (uint32_t Unit = 0; P.files().isSource(Made->Loc.File) &&
                              Unit < P.scope().UnitFacts.size();
           ++Unit)
        if (P.binaries().imports(Unit, Made->Self))
          return gap(placeOf(P, Made->Loc),
                     "'{0}' instantiates '{1}' for other units", M.name(),
                     Made->Name);
    }
  return std::nullopt;
}

static MaybeGap showSameInstantiations(Program &P, const Effects &Does) {
  if (MaybeGap Found = Does.Removes
                           ? showNothingUninstantiated(P, Does.Dropped.front())
                           : std::nullopt)
    return Found;
  for (const MethodRef &M : Does.Dropped)
    for (const MethodRef &Each : P.hierarchy().instancesOf(M.Is->Pattern))
      if (Each.Is->Self != Each.Is->Pattern && !Does.Removes &&
          !Each.Is->Destructor && !isAlwaysUsed(P, Each))
        return gap(placeOf(P, M.Is->Loc), "only the vtable instantiates '{0}'",
                   Each.name());
  for (const Class *Record : Does.Owner->Records) {
    bool InlineDestructor = llvm::any_of(Record->Methods, [&](const Method &M) {
      return M.Destructor && llvm::any_of(P.usage().definitionsOf(M.Self),
                                          std::mem_fn(&Definition::Inline));
    });
    if (Record->Editable && Record->Editable->HoldsIncomplete &&
        (movesVtable(P, Does, *Record) ||
         (Does.SealsClass && InlineDestructor)))
      return gap(placeOf(P, Record->Loc),
                 "the destructor of '{0}' would be instantiated over an "
                 "incomplete type",
                 Record->Name);
  }
  return std::nullopt;
}

MaybeGap showSlotsUnseen(Program &P, const SourceClass &Owner, bool SlotsMove) {
  for (const SourceClass *Each : descendantsOf(Owner)) {
    if (Place At = findUse(P, *Each, Use::Kind::Reinterpreted))
      return gap(At,
                 "'{0}' is cast to or from an unrelated type, which may rely "
                 "on its slots",
                 Each->written().Name);
    if (Place At =
            !SlotsMove ? Place() : findUse(P, *Each, Use::Kind::HandedToC))
      return gap(At, "'{0}' is handed to C code, which may rely on its slots",
                 Each->written().Name);
  }
  return std::nullopt;
}

static MaybeGap showStaysPolymorphic(Program &P, const Effects &Does) {
  const Class &Written = Does.Owner->written();
  if (losesLastVirtual(Does))
    return gap(placeOf(P, Written.Loc), "'{0}' would stop being polymorphic",
               Written.Name);
  for (const MethodRef &M : Does.Dropped)
    if (M.Is->Destructor)
      return gap(placeOf(P, M.Is->Loc),
                 "the destructor would have to lose 'virtual'");
  return std::nullopt;
}

MaybeGap showNoObserver(Program &P, const Effects &Does) {
  if (Does.OneCallOnly)
    return showNoSecondCopy(P, Does);
  if (MaybeGap Found = Does.DropsVtable
                           ? showVtablePointerUnseen(P, *Does.Owner)
                           : showStaysPolymorphic(P, Does))
    return Found;
  if (MaybeGap Found = showSlotsUnseen(P, *Does.Owner, !Does.Dropped.empty()))
    return Found;
  if (MaybeGap Found =
          Does.SealsClass ? showNotAskedIsFinal(P, *Does.Owner) : std::nullopt)
    return Found;
  for (auto *Show : {showNoAddress, showNoSecondCopy, showSameInstantiations})
    if (MaybeGap Found = Show(P, Does))
      return Found;
  return std::nullopt;
}

} // namespace vtidy

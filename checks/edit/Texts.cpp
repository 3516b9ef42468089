// The conditions about text: all of it was read, each mention in it is
// accounted for, and the class has only one.

#include "edit/Conditions.h"

namespace vtidy {

MaybeGap showAllRead(Program &P, const Effects &Does) {
  const Class &Written = Does.Owner->written();
  if (!P.scope().WholeProgram && !P.openness().isConfined(*Does.Owner))
    return gap(placeOf(P, Written.Loc),
               "other units may use '{0}', and there is no index",
               Written.Name);
  for (const UnreadText &Unread : P.scope().Layout.Unread)
    if (!Written.LocalToFunction &&
        !(Unread.Submodule && P.scope().Exclude.match(Unread.Path)))
      return gap({Unread.Path}, "text that {0} may use the class", Unread.Why);
  if (llvm::StringRef Glob = P.files().unmatchedPublicGlob();
      !Glob.empty() && !P.openness().isConfined(*Does.Owner))
    return gap({},
               "'{0}' in option PublicHeaders matches no file, so any header "
               "may be public",
               Glob);
  return std::nullopt;
}

static bool canSee(WordTable &Words, const Hit &From,
                   const SourceClass &Owner) {
  return Words.includes().canMeet(From.file(), Owner.written().Loc.File);
}

std::vector<Hit> findUnresolvedCalls(Program &P, const SourceClass &Owner,
                                     const Method &M) {
  std::vector<Hit> Calls;
  WordTable &Words = P.openness().uncompiled().words();
  for (const Hit &Each : Words.unresolvedHitsOf(wordOf(identifierOf(M))))
    if (isCall(*Each.At) && Each.In->What != Passage::Kind::Class &&
        canSee(Words, Each, Owner))
      Calls.push_back(Each);
  return Calls;
}

/// An unresolved use of a template that derives from the class of an object,
/// where that may be this class.
static std::vector<Hit> findNamelessDerivations(Uncompiled &Text,
                                                const SourceClass &Owner) {
  std::vector<Hit> Found;
  llvm::copy_if(
      Text.words().namelessDerivations(), std::back_inserter(Found),
      [&](const Hit &Use) { return Text.mayHoldObject(Use.file(), Owner); });
  return Found;
}

static MaybeGap showClassMentions(Program &P, const SourceClass &Owner,
                                  bool MethodsOnly) {
  Uncompiled &Text = P.openness().uncompiled();
  const std::string &Name = Owner.written().Name;
  const ClassMentions &Found = Text.mentionsOf(Owner);
  if (!Found.Unaccounted.empty())
    return gap(
        Found.Unaccounted.front().place(),
        "code that was not compiled uses '{0}' in a way that vtidy cannot tell",
        Name);
  for (const Hit &Deriver : Found.Derivers) {
    // Neither a library's members nor those of a macro's users are in sight.
    bool Argument = Deriver.At->How != Form::Base;
    if (Argument
            ? Text.words().definitionsOf(Deriver.At->Context).empty()
            : Deriver.In->What == Passage::Kind::Macro && !Deriver.In->Compiled)
      return gap(
          Deriver.place(),
          "a macro or template that was not expanded may derive from '{0}'",
          Name);
  }
  if (std::vector<Hit> Uses = MethodsOnly
                                  ? std::vector<Hit>()
                                  : findNamelessDerivations(Text, Owner);
      !Uses.empty())
    return gap(Uses.front().place(),
               "code that was not compiled derives from the class of an "
               "object, which may be '{0}'",
               Name);
  return std::nullopt;
}

/// A base that has no name, or is in no file that vtidy has read, such as a
/// generated one.
static bool hasUnknownBase(const WordTable &Words, const Passage &Class) {
  if (Words.hasUnnamedBase(Class))
    return true;
  return !Class.Open && llvm::any_of(Class.Words, [&](const Occurrence &Each) {
    return Each.How == Form::Base && Each.Context != wordOf("std") &&
           Words.definitionsOf(Each.Name).empty();
  });
}

static MaybeGap showMethodMentions(Program &P, const SourceClass &Owner,
                                   const MethodRef &M) {
  Uncompiled &Text = P.openness().uncompiled();
  WordTable &Words = Text.words();
  const Uncompiled::Naming &Names = Text.namingOf(identifierOf(*M.Is));
  for (const Hit &Class : Names.Classes)
    if (hasUnknownBase(Words, *Class.In) &&
        Words.includes()
            .includersOf(Owner.written().Loc.File)
            .contains(Class.file()))
      return gap(Class.place(),
                 "a class that was not compiled declares '{0}', and its base "
                 "is not known",
                 M.Is->Name);
  if (Names.Mixins.empty())
    return std::nullopt;
  for (const SourceClass *Each : descendantsOf(Owner))
    for (const Hit &Use : findNamelessDerivations(Text, *Each))
      if (Place Mixin = Text.findMixin(Names, Use.file()))
        return gap(Mixin,
                   "a template that derives from its argument declares '{0}'",
                   M.Is->Name);
  return std::nullopt;
}

static MaybeGap showNotChosen(Program &P, const Effects &Does) {
  WordTable &Words = P.openness().uncompiled().words();
  const Class &Written = Does.Owner->written();
  for (const Hit &Base : Words.chosenBases())
    if (Base.In != passageOf(Written, Words) &&
        canSee(Words, Base, *Does.Owner) &&
        (Does.SealsClass || llvm::any_of(Does.Edited, [&](const MethodRef &M) {
           return holdsWord(*Base.In, wordOf(identifierOf(*M.Is)));
         })))
      return gap(Base.place(),
                 "the build chooses a class's base, which may be '{0}'",
                 Written.Name);
  return std::nullopt;
}

MaybeGap showMentions(Program &P, const Effects &Does) {
  if (Does.OneCallOnly)
    return std::nullopt;
  if (MaybeGap Found = showNotChosen(P, Does))
    return Found;
  for (const SourceClass *Each : descendantsOf(*Does.Owner))
    if (MaybeGap Found =
            showClassMentions(P, *Each, /*MethodsOnly=*/!Does.SealsClass))
      return Found;
  for (const MethodRef &M : Does.Edited)
    if (MaybeGap Found = showMethodMentions(P, *Does.Owner, M))
      return Found;
  return std::nullopt;
}

MaybeGap showOneText(Program &P, const Effects &Does) {
  auto Copies = P.hierarchy().copiesOf(*Does.Owner);
  if (Copies.empty())
    return std::nullopt;
  const Class &Copy = Copies.front()->written();
  return gap(placeOf(P, Copy.Loc),
             "some units read '{0}' from a copy of its header", Copy.Name);
}

} // namespace vtidy

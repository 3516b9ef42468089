#include "program/Uncompiled.h"
#include "facts/Paths.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;
using Kind = Passage::Kind;

Uncompiled::Uncompiled(llvm::ArrayRef<const Facts *> FactSets,
                       const Files &Known)
    : Known(Known), Words(FactSets) {
  for (const Facts *Set : FactSets) {
    for (const Alias &Each : Set->Aliases)
      Aliases[Each.Pattern].push_back(Each.Name);
    for (const NamedValue &Each : Set->Values) {
      Values[Each.Class].insert(
          {Each.Name, Each.Local ? Set->InFile : Id::None});
      if (!Each.Local && Known.isSource(Set->InFile))
        ValuesInSource[Set->InFile].push_back(Each);
    }
    for (const Definition &Each : Set->Definitions)
      Bodies[Each.Method].push_back(Each.Loc.File);
  }
  for (auto &[Pattern, Names] : Aliases)
    llvm::sort(Names);
}

const ClassMentions &Uncompiled::mentionsOf(const SourceClass &Owner) {
  auto [It, New] = Mentions.try_emplace(&Owner);
  if (New)
    It->second = findMentions(Owner, lookUp(Aliases, Owner.Self), Words, Known);
  return It->second;
}

Place Uncompiled::mayDerive(const SourceClass &Base) {
  const std::vector<Hit> &Found = mentionsOf(Base).Derivers;
  return Found.empty() ? Place() : Found.front().place();
}

const Uncompiled::Naming &Uncompiled::namingOf(StringRef Name) {
  auto [It, New] = Namings.try_emplace(wordOf(Name));
  Naming &Found = It->second;
  if (!New)
    return Found;
  WordSet Fragments;
  auto Add = [&](const Hit &Each) {
    if (!Found.Passages.try_emplace(Each.In, Each.place()).second ||
        Each.In->Compiled)
      return;
    Found.Files.try_emplace(Each.File, Each.place());
    if (Each.In->What == Kind::Class)
      Found.Classes.push_back(Each);
    else if (Each.In->What == Kind::Macro)
      Found.Elsewhere.insert(Each.In->Name);
  };
  for (Word Spelling : Words.spellingsOf(Name))
    for (const Hit &Each : Words.hitsOf(Spelling)) {
      Add(Each);
      if (Each.In->What == Kind::Code)
        Fragments.insert(wordOf(llvm::sys::path::filename(Each.File->Path)));
      if (Each.At->How != Form::MemberCall &&
          Words.derivesFromArgument(*Each.In) &&
          (!Each.In->Compiled || Each.In->What == Kind::Macro))
        Found.Mixins.push_back(Each);
    }
  for (const Hit &Each : Words.findPasted(Name))
    Add(Each);
  Words.addMacrosWith(Found.Elsewhere);
  // A class may include its members.
  for (Word Fragment : Fragments)
    for (const Hit &Each : Words.hitsOf(Fragment))
      if (Each.In->What == Kind::Class && Each.At->How == Form::Include) {
        Add(Each);
        Found.Elsewhere.insert(Fragment);
      }
  return Found;
}

Place Uncompiled::bodyMayHold(const SourceClass &Owner, StringRef Name) {
  const Class &Written = Owner.written();
  const Naming &Names = namingOf(Name);
  const FileWords &File = Words.of(Written.Loc.File);
  if (Names.Elsewhere.empty() && !Names.Files.contains(&File))
    return {};
  // The class's passage leaves out the bodies of its methods.
  const Passage *Members = passageOf(Written, Words);
  if (Members && !Names.Passages.contains(Members))
    return {};
  if (Members && llvm::any_of(Names.Elsewhere, [&](Word Each) {
        return holdsWord(*Members, Each);
      }))
    return Names.Passages.lookup(Members);
  for (const Passage &P : File.Passages)
    if (!P.Compiled && Written.Body.contains(P.Bytes.Begin))
      if (Place Found = Names.Passages.lookup(&P))
        return Found;
  return {};
}

bool Uncompiled::hasVariableBase(const SourceClass &Owner) {
  const Class &Written = Owner.written();
  Range Head{Written.Loc.Offset, Written.Body.Begin};
  if (llvm::any_of(Words.of(Written.Loc.File).Conditionals, [&](Range Arm) {
        return Head.contains(Arm.Begin) || Head.contains(Arm.End);
      }))
    return true;
  const Passage *P = passageOf(Written, Words);
  if (!P || (P->Computed && !Written.isDependent()))
    return P != nullptr;
  if (llvm::any_of(Words.chosenBases(),
                   [&](const Hit &Each) { return Each.In == P; }))
    return true;
  WordSet Bases;
  for (const Occurrence &Each : P->Words)
    if (Each.How == Form::Base)
      Bases.insert(Each.Name);
  for (size_t I = 0; I < Bases.size(); ++I)
    for (const Hit &Alias : Words.definitionsOf(Bases[I])) {
      // Another platform's header may have a class of the same name.
      bool OtherClass = Alias.In->What == Kind::Class && !Alias.In->Compiled;
      if ((Alias.In->What != Kind::Alias && Alias.In->What != Kind::Macro &&
           !OtherClass) ||
          Alias.In->Nested ||
          !Words.includes()
               .includersOf(Alias.file())
               .contains(Written.Loc.File))
        continue;
      if (!Alias.In->Compiled || Alias.In->Computed)
        return true;
      for (const Occurrence &Each : Alias.In->Words)
        if (Each.How == Form::Target)
          Bases.insert(Each.Name);
    }
  return false;
}

bool Uncompiled::mayHoldObject(Id File, const SourceClass &Owner) {
  auto [It, New] = Holders.try_emplace(&Owner);
  llvm::DenseSet<Id> &Found = It->second;
  if (!New)
    return Found.contains(File);
  const Class &Written = Owner.written();
  auto Add = [&](Id Holder) {
    if (!Found.contains(Holder) &&
        Words.includes().canMeet(Holder, Written.Loc.File))
      for (Id Each : Words.includes().includersOf(Holder))
        Found.insert(Each);
  };
  auto AddUsers = [&](Word Name, Id OnlyIn) {
    WordSet Spellings;
    Spellings.insert(Name);
    if (OnlyIn == Id::None)
      Words.addMacrosWith(Spellings);
    for (Word Spelling : Spellings)
      for (const Hit &Use : Words.hitsOf(Spelling))
        if (!Use.In->Compiled && (OnlyIn == Id::None || Use.file() == OnlyIn))
          Add(Use.file());
  };
  for (Word Name : mentionsOf(Owner).Names)
    AddUsers(Name, Id::None);
  for (auto [Name, OnlyIn] : Values.lookup(wordOf(Written.Identifier)))
    AddUsers(Name, OnlyIn);
  AddUsers(wordOf("this"), Written.Loc.File);
  for (const Method &M : Written.Methods)
    for (Id Body : lookUp(Bodies, M.Self))
      AddUsers(wordOf("this"), Body);
  return Found.contains(File);
}

Place Uncompiled::findStandIn(Id Source, const MethodRef &M) {
  for (const NamedValue &Factory : lookUp(ValuesInSource, Source)) {
    if (Factory.Class != wordOf(M.In->Identifier))
      continue;
    for (const Hit &Each : Words.hitsOf(Factory.Name))
      if (Each.At->How == Form::Plain && Each.In->What == Kind::Code &&
          isSourceFile(Each.File->Path) && !Known.wasRead(Each.file()) &&
          Words.includes().includersOf(M.In->Loc.File).contains(Each.file()) &&
          !holdsWord(*Each.In, wordOf(identifierOf(*M.Is))))
        return Each.place();
  }
  return {};
}

llvm::ArrayRef<Id> Uncompiled::constructedIn(Id File,
                                             const Hierarchy &Classes) {
  if (Constructed)
    return lookUp(*Constructed, File);
  Constructed.emplace();
  for (const SourceClass &Each : Classes.sourceClasses()) {
    const Class &Written = Each.written();
    // With two classes of one name, the text does not tell which is meant.
    if (Words.definitionsOf(wordOf(Written.Identifier)).size() > 1)
      continue;
    for (const Hit &Use : Words.hitsOf(wordOf(Written.Identifier)))
      if (Use.In->What == Kind::Code && Use.At->How == Form::Constructed)
        for (Id File : Words.includes().includersOf(Use.file()))
          if (auto &List = (*Constructed)[File];
              List.empty() || List.back() != Each.Self)
            List.push_back(Each.Self);
  }
  return lookUp(*Constructed, File);
}

Place Uncompiled::findMixin(const Naming &Names, Id File) {
  for (const Hit &Mixin : Names.Mixins)
    if (Words.includes().canMeet(Mixin.file(), File))
      return Mixin.place();
  return {};
}

Place Uncompiled::findOverride(const Hit &Deriver, const Naming &Names) {
  if (Place Within = Names.Passages.lookup(Deriver.In))
    return Within;
  if (Deriver.In->What == Kind::Class)
    return {};
  // The text of one file counts as one, since macros can open and close a
  // class.
  if (Place InFile = Names.Files.lookup(Deriver.File))
    return InFile;
  if (Deriver.At->How != Form::Base &&
      Words.derivesFromArgument(Deriver.At->Context))
    if (Place Mixin = findMixin(Names, Deriver.file()))
      return Mixin;
  if (Deriver.In->What != Kind::Macro)
    return {};
  WordSet Macros;
  Macros.insert(Deriver.In->Name);
  Words.addMacrosWith(Macros);
  for (Word Macro : Macros)
    for (const Hit &Use : Words.hitsOf(Macro))
      if (Place InFile =
              Use.In->Compiled ? Place() : Names.Files.lookup(Use.File))
        return InFile;
  return {};
}

Place Uncompiled::mayOverride(const SourceClass &Owner, const Method &M) {
  const Naming &Names = namingOf(identifierOf(M));
  auto [It, New] = Reach.try_emplace(&Owner);
  Below &Found = It->second;
  if (New)
    for (const SourceClass *Each : descendantsOf(Owner)) {
      if (!Each->written().Final)
        llvm::append_range(Found.Derivers, mentionsOf(*Each).Derivers);
      if (Each != &Owner)
        Found.Subclasses.push_back(Each);
    }
  for (const Hit &Deriver : Found.Derivers)
    if (Place Override = findOverride(Deriver, Names))
      return Override;
  if (Names.Files.empty())
    return {};
  for (const SourceClass *Subclass : Found.Subclasses)
    if (Place Override = bodyMayHold(*Subclass, identifierOf(M)))
      return Override;
  return {};
}

Place Uncompiled::mayName(const Method &M) {
  for (Word Spelling : Words.spellingsOf(identifierOf(M)))
    for (const Hit &Each : Words.hitsOf(Spelling))
      if (!Each.In->Compiled)
        return Each.place();
  return {};
}

} // namespace vtidy

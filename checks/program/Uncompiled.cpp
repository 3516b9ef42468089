#include "program/Uncompiled.h"
#include "llvm/Support/Path.h"

namespace vtidy {

Uncompiled::Uncompiled(llvm::ArrayRef<const Facts *> FactSets,
                       const Files &Known)
    : Known(Known) {
  std::vector<const Outline *> All;
  for (const Facts *Set : FactSets) {
    for (const Alias &Each : Set->Aliases)
      Aliases[Each.Pattern].push_back(Each.Name);
    llvm::append_range(All, llvm::make_pointer_range(Set->Outlines));
  }
  llvm::sort(All, [](auto *A, auto *B) { return A->Path < B->Path; });

  for (const Outline *File : All) {
    if (!File->Stretches.empty()) {
      WithCode.push_back(File);
      ByFile[idOf(File->Path)] = File;
    }
    for (const Snippet &Stretch : File->Stretches)
      for (Word Base : Stretch.Derives)
        Derivers[Base].push_back(File);
    for (const Snippet &Synonym : File->Synonyms)
      for (Word Meaning : Synonym.Derives)
        Synonyms[Meaning].push_back(Synonym.Defines);
    for (const Snippet &Macro : File->Macros) {
      for (Word Base : Macro.Derives)
        DerivingMacros[Base].push_back(Macro.Defines);
      for (Word Name : Macro.Names)
        Macros[Name].push_back(Macro.Defines);
      if (Macro.DerivesFromParameter)
        ParameterDerivers.insert(Macro.Defines);
    }
  }
}

template <class Set, class Map> static void close(Set &Words, const Map &Next) {
  for (size_t I = 0; I < Words.size(); ++I)
    if (auto Found = Next.find(Words[I]); Found != Next.end())
      Words.insert(Found->second.begin(), Found->second.end());
}

template <class Set> static bool names(const Snippet &Code, const Set &Words) {
  return llvm::any_of(
      Words, [&](Word Each) { return llvm::binary_search(Code.Names, Each); });
}

template <class Set> static bool names(const Outline &File, const Set &Words) {
  return llvm::any_of(File.Stretches,
                      [&](const Snippet &Code) { return names(Code, Words); });
}

static Word wordOf(const Method &M) {
  llvm::StringRef Name = M.Name;
  return wordOf(Name.take_until(
      [](char C) { return llvm::StringRef(" +-*/%^&|~!=<>,([").contains(C); }));
}

const Uncompiled::Words &Uncompiled::spellingsOf(Word Name) {
  Words &All = Spellings[Name];
  if (All.insert(Name))
    close(All, Macros);
  return All;
}

bool Uncompiled::canName(const Outline &From, Id File) const {
  llvm::StringRef Path = Known.path(File);
  return !Known.isSource(File) || From.Path == Path ||
         llvm::is_contained(From.IncludedSources,
                            wordOf(llvm::sys::path::filename(Path)));
}

Uncompiled::Outlines Uncompiled::findDerivers(const SourceClass &Base) {
  const Class &Written = Base.written();
  Words Names, Expansions;
  Names.insert(wordOf(Written.Identifier));
  for (Word Alias : lookUp(Aliases, Base.Self))
    Names.insert(Alias);
  close(Names, Synonyms);

  std::vector<const Outline *> Found;
  for (Word Name : Names) {
    llvm::append_range(Found, Derivers.lookup(Name));
    for (Word Macro : DerivingMacros.lookup(Name))
      Expansions.insert(Macro);
  }
  close(Expansions, Macros);
  if (!Expansions.empty() || !ParameterDerivers.empty())
    for (const Outline *File : WithCode)
      if (names(*File, Expansions) ||
          (names(*File, Names) && names(*File, ParameterDerivers)))
        Found.push_back(File);

  llvm::sort(Found, [](auto *A, auto *B) { return A->Path < B->Path; });
  Outlines Result;
  for (const Outline *File : Found)
    if (canName(*File, Written.Loc.File))
      Result.insert(File);
  return Result;
}

const Outline *Uncompiled::mayDerive(const SourceClass &Base) {
  Outlines Found = findDerivers(Base);
  return Found.empty() ? nullptr : Found.front();
}

bool Uncompiled::namesInBody(const SourceClass &Owner,
                             const Words &Names) const {
  const Class &Written = Owner.written();
  const Outline *File = ByFile.lookup(Written.Loc.File);
  return File && llvm::any_of(File->Stretches, [&](const Snippet &Code) {
           return Written.Body.contains(Code.Bytes.Begin) && names(Code, Names);
         });
}

bool Uncompiled::bodyMayHold(const SourceClass &Owner,
                             llvm::StringRef Keyword) {
  return namesInBody(Owner, spellingsOf(wordOf(Keyword)));
}

const Outline *Uncompiled::mayOverride(const SourceClass &Owner,
                                       const Method &M) {
  if (WithCode.empty())
    return nullptr;
  auto [It, New] = Reach.try_emplace(&Owner);
  Below &Found = It->second;
  if (New)
    for (const SourceClass *Each : descendantsOf(Owner)) {
      if (!Each->written().Final)
        Found.Derivers.set_union(findDerivers(*Each));
      if (Each != &Owner && ByFile.contains(Each->written().Loc.File))
        Found.Branching.push_back(Each);
    }

  const Words &Names = spellingsOf(wordOf(M));
  for (const Outline *File : Found.Derivers)
    if (names(*File, Names))
      return File;
  for (const SourceClass *Subclass : Found.Branching)
    if (namesInBody(*Subclass, Names))
      return ByFile.lookup(Subclass->written().Loc.File);
  return nullptr;
}

const Outline *Uncompiled::mayName(const Method &M) {
  const Words &Names = spellingsOf(wordOf(M));
  auto Found = llvm::find_if(
      WithCode, [&](const Outline *File) { return names(*File, Names); });
  return Found == WithCode.end() ? nullptr : *Found;
}

} // namespace vtidy

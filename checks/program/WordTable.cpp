#include "program/WordTable.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;
using Kind = Passage::Kind;

StringRef identifierOf(StringRef MethodName) {
  return MethodName.take_until(
      [](char C) { return StringRef(" +-*/%^&|~!=<>,([").contains(C); });
}

static std::vector<const FileWords *>
sortedByPath(llvm::ArrayRef<const Facts *> FactSets) {
  std::vector<const FileWords *> All;
  for (const Facts *Set : FactSets)
    llvm::append_range(All, llvm::make_pointer_range(Set->Words));
  llvm::sort(All, [](auto *A, auto *B) { return A->Path < B->Path; });
  return All;
}

WordTable::WordTable(llvm::ArrayRef<const Facts *> FactSets)
    : All(sortedByPath(FactSets)), Included(All) {
  for (const FileWords *File : All) {
    ByFile[idOf(File->Path)] = File;
    for (const Passage &P : File->Passages)
      if (P.What != Kind::Code && P.Name != Word::None)
        Definitions[P.Name].push_back({File, &P});
  }
  addHits(FactSets);
  findReached();
  findDeriving();
  findChosenBases();
}

/// Most words name nothing that a question can be about, and are left out.
void WordTable::addHits(llvm::ArrayRef<const Facts *> FactSets) {
  for (StringRef Name :
       {StringRef("virtual"), StringRef("decltype"), StringRef("this"),
        StringRef("__is_final"), StringRef("throw_with_nested"),
        StringRef("final"), StringRef("override"), StringRef("nodiscard"),
        StringRef("warn_unused_result"), StringRef(PureSpecifier),
        StringRef(MaybeMacro), StringRef(Placeholder),
        StringRef(HiddenVisibilityName)})
    Hits.try_emplace(wordOf(Name));
  Hits.try_emplace(Word::None);
  for (Word Name : llvm::make_first_range(Definitions))
    Hits.try_emplace(Name);
  for (const Facts *Set : FactSets) {
    for (const Alias &Each : Set->Aliases)
      Hits.try_emplace(Each.Name);
    for (const NamedValue &Each : Set->Values)
      Hits.try_emplace(Each.Name);
    for (const MethodSignature &Each : Set->Signatures)
      Hits.try_emplace(wordOf(identifierOf(Each.Name)));
    for (const Declaration &Each : Set->Declarations)
      Hits.try_emplace(wordOf(identifierOf(Each.Name)));
    if (Set->Level == Detail::Refactoring)
      for (StringRef Keyword : ObjectKeywords)
        Hits.try_emplace(wordOf(Keyword));
    for (const Class &Record : Set->Classes) {
      Hits.try_emplace(wordOf(Record.Identifier));
      for (const Method &M : Record.Methods)
        Hits.try_emplace(wordOf(identifierOf(M)));
    }
  }
  for (const FileWords *File : All)
    for (const Passage &P : File->Passages)
      for (const Occurrence &Each : P.Words) {
        if (!P.Compiled)
          InUncompiled.insert(Each.Name);
        if (Each.How == Form::Pasted)
          Pasted[Each.Name].push_back({File, &P, &Each});
        else if (Each.How == Form::Target || Each.How == Form::Include ||
                 Hits.contains(Each.Name))
          Hits[Each.Name].push_back({File, &P, &Each});
      }
}

void WordTable::findReached() {
  llvm::SetVector<Word> Used;
  auto Use = [&](const Passage &P) {
    for (const Occurrence &Each : P.Words)
      if (Definitions.contains(Each.Name))
        Used.insert(Each.Name);
  };
  for (const FileWords *File : All)
    for (const Passage &P : File->Passages)
      if (!P.Compiled)
        Use(P);
  for (size_t I = 0; I < Used.size(); ++I)
    for (const Hit &Each : definitionsOf(Used[I]))
      if (Each.In->Compiled && Each.In->What != Kind::Class &&
          Reached.insert(Each.In).second)
        Use(*Each.In);
}

/// Whether the arguments of a template are left to be deduced.
static bool deduces(const Occurrence &Use) {
  return Use.Context == Word::None &&
         (isCall(Use) || Use.How == Form::Constructed);
}

/// Whether a class in the template has a parameter itself as a base. Most
/// others are traits, as in `struct IsSmall : Test<T>::type`.
static bool derivesOutright(const FileWords &File, const Passage &Template) {
  return llvm::any_of(File.Passages, [&](const Passage &P) {
    return P.What == Kind::Class && P.Open &&
           Template.Bytes.contains(P.Bytes.Begin) &&
           (!P.Computed || llvm::none_of(P.Words, [](const Occurrence &Each) {
             return Each.How == Form::Base && (Each.Name == wordOf("type") ||
                                               Each.Name == wordOf("decltype"));
           }));
  });
}

/// As `Host::Interface` or `Pointer::element_type` does.
bool WordTable::namesTemplateArgument(const Occurrence &Type) const {
  // A trait's arguments are in sight, and count as bases themselves.
  if (Type.Name == wordOf("type") || Type.Name == wordOf(MaybeMacro) ||
      definitionsOf(Type.Context).empty())
    return false;
  llvm::ArrayRef<Hit> Known = definitionsOf(Type.Name);
  return Known.empty() || llvm::any_of(Known, [](const Hit &Each) {
           return Each.In->What == Kind::Alias && Each.In->Open;
         });
}

void WordTable::findChosenBases() {
  std::vector<Hit> Uses = hitsOf(wordOf(Placeholder));
  llvm::copy_if(
      hitsOf(wordOf(MaybeMacro)), std::back_inserter(Uses),
      [&](const Hit &Each) { return definitionsOf(Each.At->Context).empty(); });
  llvm::DenseSet<Word> Seen;
  for (size_t I = 0; I < Uses.size(); ++I) {
    const Passage &In = *Uses[I].In;
    Form How = Uses[I].At->How;
    if (In.What == Kind::Class && How == Form::Base && In.Compiled)
      Chosen.push_back(Uses[I]);
    else if ((In.What == Kind::Alias || In.What == Kind::Macro) &&
             How == Form::Target && In.Name != Word::None && !In.Nested &&
             Seen.insert(In.Name).second)
      llvm::append_range(Uses, hitsOf(In.Name));
  }
}

std::vector<Hit> WordTable::findUnnamedBases() {
  std::vector<Hit> Bases;
  // The unnamed types, then the aliases and classes that are made from them.
  std::vector<Hit> Uses = hitsOf(wordOf("decltype"));
  for (const FileWords *File : All)
    for (const Passage &P : File->Passages)
      for (const Occurrence &Each : P.Words)
        if (!P.Compiled &&
            (Each.How == Form::Base || Each.How == Form::Target) &&
            namesTemplateArgument(Each))
          Uses.push_back({File, &P, &Each});
  for (size_t I = 0; I < Uses.size(); ++I) {
    Hit Use = Uses[I];
    const Passage &In = *Use.In;
    if (Use.At->How == Form::Base && In.What != Kind::Template)
      Bases.push_back(Use);
    bool Defines = In.What == Kind::Class
                       ? Use.At->How == Form::Base
                       : In.What == Kind::Alias && Use.At->How == Form::Target;
    if (!Defines || In.Compiled || !Unnamed.insert(&In).second ||
        In.Name == Word::None || In.Name == wordOf("type"))
      continue;
    for (const Hit &Next : hitsOf(In.Name))
      if (Included.includersOf(Use.file()).contains(Next.file()))
        Uses.push_back(Next);
  }
  return Bases;
}

void WordTable::findDeriving() {
  // With each, whether a use can leave the class unnamed.
  std::vector<std::pair<Hit, bool>> Queue;
  llvm::DenseSet<const Passage *> Deducing;
  auto Add = [&](const Hit &At, bool Deduces) {
    if ((At.In->What == Kind::Template || At.In->What == Kind::Macro) &&
        (int(Deriving.insert(At.In).second) |
         int(Deduces && Deducing.insert(At.In).second)) != 0)
      Queue.emplace_back(At, Deduces);
  };
  auto AddNameless = [&](const Hit &Use) {
    if (Use.In->What == Kind::Code)
      Nameless.push_back(Use);
    Add(Use, /*Deduces=*/true);
  };
  HitsByWord HandedTo;
  for (const Hit &Each : hitsOf(Word::None))
    if (Each.At->How == Form::Parameter)
      HandedTo[Each.At->Context].push_back(Each);
  llvm::for_each(findUnnamedBases(), AddNameless);
  for (const Hit &Each : hitsOf(wordOf("decltype")))
    if (Each.At->How == Form::TemplateArgument)
      HandedTo[Each.At->Context].push_back(Each);
  for (const FileWords *File : All)
    for (const Passage &P : File->Passages)
      if (P.Open)
        Add({File, &P}, P.What == Kind::Template && derivesOutright(*File, P));
  for (const Hit &Each : hitsOf(wordOf("throw_with_nested")))
    if (Each.In->What == Kind::Template || !Each.In->Compiled)
      AddNameless(Each);

  for (size_t I = 0; I < Queue.size(); ++I) {
    auto [Definition, Deduces] = Queue[I];
    // Many templates share a name such as `get`, in unrelated libraries.
    const Includes::FileSet &Users = Included.includersOf(Definition.file());
    auto CanUse = [&, File = Definition.file()](const Hit &Use) {
      return Users.contains(Use.file()) ||
             (Use.In->What != Kind::Code &&
              Included.includersOf(Use.file()).contains(File));
    };
    for (const Hit &Each : find(HandedTo, Definition.In->Name))
      if (Each.At->How != Form::Parameter && CanUse(Each))
        AddNameless(Each);
      else if (CanUse(Each))
        Add(Each, Deduces && (Each.In->What == Kind::Template ||
                              Definition.In->What == Kind::Macro));
    for (const Hit &Each :
         Deduces ? hitsOf(Definition.In->Name) : llvm::ArrayRef<Hit>())
      if (deduces(*Each.At) &&
          (Each.At->How != Form::MemberCall || Definition.In->Nested) &&
          CanUse(Each))
        AddNameless(Each);
  }
  llvm::sort(Nameless, [](const Hit &A, const Hit &B) {
    return std::tie(A.File->Path, A.At->Line) <
           std::tie(B.File->Path, B.At->Line);
  });
  Nameless.erase(
      llvm::unique(Nameless,
                   [](const Hit &A, const Hit &B) { return A.File == B.File; }),
      Nameless.end());
}

bool WordTable::derivesFromArgument(Word Name) const {
  return Name == wordOf("throw_with_nested") ||
         llvm::any_of(definitionsOf(Name), [&](const Hit &Each) {
           return derivesFromArgument(*Each.In);
         });
}

const FileWords &WordTable::of(Id File) const {
  static const FileWords Unknown;
  const FileWords *Found = ByFile.lookup(File);
  return Found ? *Found : Unknown;
}

bool WordTable::isMacro(Word Name) const {
  return llvm::any_of(definitionsOf(Name), [](const Hit &Each) {
    return Each.In->What == Kind::Macro;
  });
}

llvm::ArrayRef<Hit> WordTable::unresolvedHitsOf(Word Name) {
  auto [Found, New] = Unresolved.try_emplace(Name);
  if (New)
    llvm::copy_if(hitsOf(Name), std::back_inserter(Found->second),
                  [&](const Hit &Each) { return isUnresolved(*Each.In); });
  return Found->second;
}

Place WordTable::findDecoration(const Location &Declaration, StringRef Text) {
  const FileWords &File = of(Declaration.File);
  auto [Found, New] = Decorated.try_emplace({Declaration.File, wordOf(Text)});
  std::vector<Range> &Ranges = Found->second;
  if (New) {
    for (const Decoration &Each : File.Decorations)
      if (spellingsOf(Text).contains(Each.Macro))
        Ranges.push_back(Each.Declaration);
    Ranges = normalize(std::move(Ranges));
  }
  auto Next = llvm::partition_point(
      Ranges, [&](Range Each) { return Each.End <= Declaration.Offset; });
  return Next != Ranges.end() && Next->contains(Declaration.Offset)
             ? Place{File.Path, Declaration.Line}
             : Place();
}

void WordTable::addMacrosWith(WordSet &Words) const {
  for (size_t I = 0; I < Words.size(); ++I)
    for (const Hit &Each : hitsOf(Words[I]))
      if (Each.In->What == Kind::Macro)
        Words.insert(Each.In->Name);
}

std::vector<Hit> WordTable::findPasted(StringRef Name) const {
  std::vector<Hit> Found;
  for (size_t Length = 1; Length < Name.size() && !Pasted.empty(); ++Length)
    for (StringRef Piece : {Name.take_front(Length), Name.take_back(Length)})
      llvm::append_range(Found, find(Pasted, wordOf(Piece)));
  return Found;
}

const WordSet &WordTable::spellingsOf(StringRef Name) {
  WordSet &Words = Spellings[wordOf(Name)];
  if (!Words.insert(wordOf(Name)))
    return Words;
  for (const Hit &Each : findPasted(Name))
    if (Each.In->What == Kind::Macro)
      Words.insert(Each.In->Name);
  addMacrosWith(Words);
  return Words;
}

} // namespace vtidy

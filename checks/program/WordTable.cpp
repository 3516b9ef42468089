#include "program/WordTable.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;
using Kind = Passage::Kind;

StringRef identifierOf(const Method &M) {
  return StringRef(M.Name).take_until(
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
}

/// Most words name nothing that a question can be about, and are left out.
void WordTable::addHits(llvm::ArrayRef<const Facts *> FactSets) {
  for (StringRef Name : {StringRef("virtual"), StringRef("decltype"),
                         StringRef("__is_final"), StringRef(PureSpecifier)})
    Hits.try_emplace(wordOf(Name));
  Hits.try_emplace(Word::None);
  for (Word Name : llvm::make_first_range(Definitions))
    Hits.try_emplace(Name);
  for (const Facts *Set : FactSets) {
    for (const Alias &Each : Set->Aliases)
      Hits.try_emplace(Each.Name);
    for (const Class &Record : Set->Classes) {
      Hits.try_emplace(wordOf(Record.Identifier));
      for (const Method &M : Record.Methods)
        Hits.try_emplace(wordOf(identifierOf(M)));
    }
  }
  for (const FileWords *File : All)
    for (const Passage &P : File->Passages)
      for (const Occurrence &Each : P.Words)
        if (Each.How == Form::Pasted)
          Pasted[Each.Name].push_back({File, &P, &Each});
        else if (Each.How == Form::Target || Each.How == Form::Include ||
                 Hits.contains(Each.Name))
          Hits[Each.Name].push_back({File, &P, &Each});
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
         llvm::is_contained({Form::Call, Form::NestedCall, Form::MemberCall,
                             Form::Constructed},
                            Use.How);
}

void WordTable::findDeriving() {
  auto Add = [&](const Passage &P) {
    if (P.Name != Word::None &&
        (P.What == Kind::Template || P.What == Kind::Macro))
      Deriving.insert(P.Name);
  };
  Deriving.insert(wordOf("throw_with_nested"));
  for (const FileWords *File : All)
    for (const Passage &P : File->Passages)
      if (P.Open)
        Add(P);
  HitsByWord HandedTo;
  for (const Hit &Each : hitsOf(Word::None))
    if (Each.At->How == Form::Parameter)
      HandedTo[Each.At->Context].push_back(Each);

  for (size_t I = 0; I < Deriving.size(); ++I) {
    Word Name = Deriving[I];
    for (const Hit &Each : find(HandedTo, Name))
      Add(*Each.In);
    for (const Hit &Each : isMacro(Name) ? llvm::ArrayRef<Hit>() : hitsOf(Name))
      if (deduces(*Each.At) && Each.In->What == Kind::Template)
        Add(*Each.In);
      else if (deduces(*Each.At) && Each.In->What != Kind::Class &&
               isUnresolved(*Each.In))
        Nameless.push_back(Each);
  }
  for (const Hit &Each : hitsOf(wordOf("decltype")))
    if (!Each.In->Compiled && Each.In->What == Kind::Code &&
        (Each.At->How == Form::Base || Deriving.contains(Each.At->Context)))
      Nameless.push_back(Each);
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

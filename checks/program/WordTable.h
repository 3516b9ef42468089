// The word indexes of all files, by word. It also knows which passages are
// *unresolved*: those that no unit compiled, and the macros, aliases and
// templates that such a passage uses, since it may use them in a new way.

#ifndef VTIDY_PROGRAM_WORDTABLE_H
#define VTIDY_PROGRAM_WORDTABLE_H

#include "facts/Facts.h"
#include "program/Includes.h"

namespace vtidy {

/// A line of a file, by its stored path.
struct Place {
  llvm::StringRef Path;
  uint32_t Line = 0;

  explicit operator bool() const { return !Path.empty(); }
};

/// An occurrence, with the passage and file that hold it.
struct Hit {
  const FileWords *File = nullptr;
  const Passage *In = nullptr;
  const Occurrence *At = nullptr;

  Place place() const { return {File->Path, At->Line}; }
  Id file() const { return idOf(File->Path); }
};

using WordSet = llvm::SmallSetVector<Word, 4>;

/// With these, code can tell whether an object has a vtable pointer.
constexpr llvm::StringRef ObjectKeywords[] = {
    "delete", "dynamic_cast", "typeid", "reinterpret_cast", "sizeof"};

class WordTable {
public:
  explicit WordTable(llvm::ArrayRef<const Facts *> FactSets);

  /// Sorted by path.
  llvm::ArrayRef<const FileWords *> files() const { return All; }
  /// An empty index for an unknown file.
  const FileWords &of(Id File) const;
  Includes &includes() { return Included; }

  /// In order of path. Word::None gives what is done with parameters. Only the
  /// words that addHits() lists have any.
  llvm::ArrayRef<Hit> hitsOf(Word Name) const { return find(Hits, Name); }
  /// Those of them that lie in unresolved passages.
  llvm::ArrayRef<Hit> unresolvedHitsOf(Word Name);
  /// The passages that define the word; `At` is null.
  llvm::ArrayRef<Hit> definitionsOf(Word Name) const {
    return find(Definitions, Name);
  }
  bool isMacro(Word Name) const;
  /// This holds for any word.
  bool isInUncompiledText(Word Name) const {
    return InUncompiled.contains(Name);
  }
  bool isUnresolved(const Passage &P) const {
    return !P.Compiled || Reached.contains(&P);
  }

  /// Adds the macros whose expansion holds one of the words.
  void addMacrosWith(WordSet &Words) const;
  /// The words that can put `Name` into the text: itself, the macros that hold
  /// it, and those that paste it together.
  const WordSet &spellingsOf(llvm::StringRef Name);
  /// The declaration, if it uses a macro of which some definition holds `Text`.
  Place findDecoration(const Location &Declaration, llvm::StringRef Text);
  /// The places where a start or an end of `Name` stands beside `##`.
  std::vector<Hit> findPasted(llvm::StringRef Name) const;

  /// Whether a template or macro can derive from the class that it is given.
  bool derivesFromArgument(const Passage &P) const {
    return Deriving.contains(&P);
  }
  /// The same for any that has the name.
  bool derivesFromArgument(Word Name) const;
  /// The unresolved uses of such templates that name no class, as `wrap(Obj)`;
  /// the first in each file.
  llvm::ArrayRef<Hit> namelessDerivations() const { return Nameless; }
  /// The compiled classes with a base that the build system names.
  llvm::ArrayRef<Hit> chosenBases() const { return Chosen; }
  /// Whether an uncompiled class has an ancestor that the text does not name,
  /// such as a `decltype`.
  bool hasUnnamedBase(const Passage &Class) const {
    return Unnamed.contains(&Class);
  }

private:
  using HitsByWord = llvm::DenseMap<Word, llvm::SmallVector<Hit, 1>>;

  static llvm::ArrayRef<Hit> find(const HitsByWord &Map, Word Name) {
    auto Found = Map.find(Name);
    return Found == Map.end() ? llvm::ArrayRef<Hit>() : Found->second;
  }
  void addHits(llvm::ArrayRef<const Facts *> FactSets);
  void findReached();
  bool namesTemplateArgument(const Occurrence &Type) const;
  void findChosenBases();
  std::vector<Hit> findUnnamedBases();
  void findDeriving();

  std::vector<const FileWords *> All;
  Includes Included;
  llvm::DenseMap<Id, const FileWords *> ByFile;
  HitsByWord Hits, Definitions, Pasted;
  llvm::DenseSet<Word> InUncompiled;
  llvm::DenseSet<const Passage *> Reached;
  llvm::DenseSet<const Passage *> Deriving;
  llvm::DenseSet<const Passage *> Unnamed;
  std::vector<Hit> Nameless, Chosen;
  std::map<Word, WordSet> Spellings;
  std::map<Word, std::vector<Hit>> Unresolved;
  /// By file, the declarations with a macro that may hold the word.
  llvm::DenseMap<std::pair<Id, Word>, std::vector<Range>> Decorated;
};

/// The identifier in a method's name, which is `operator` for an operator.
llvm::StringRef identifierOf(llvm::StringRef MethodName);
inline llvm::StringRef identifierOf(const Method &M) {
  return identifierOf(M.Name);
}

} // namespace vtidy

#endif

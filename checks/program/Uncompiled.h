// What code that no unit compiled may do to the classes that were.

#ifndef VTIDY_PROGRAM_UNCOMPILED_H
#define VTIDY_PROGRAM_UNCOMPILED_H

#include "program/Files.h"
#include "program/Hierarchy.h"
#include <map>

namespace vtidy {

/// Each answer is the file that gives cause for doubt, or null. The stretches
/// of one file count as one: a class may be spread over several.
class Uncompiled {
public:
  Uncompiled(llvm::ArrayRef<const Facts *> FactSets, const Files &Known);

  const Outline *mayDerive(const SourceClass &Base);
  const Outline *mayOverride(const SourceClass &Owner, const Method &M);
  const Outline *mayName(const Method &M);
  /// Whether an inactive branch in the class's own body holds `Keyword`.
  bool bodyMayHold(const SourceClass &Owner, llvm::StringRef Keyword);

private:
  using Words = llvm::SmallSetVector<Word, 4>;
  using WordMap = llvm::DenseMap<Word, llvm::SmallVector<Word, 1>>;
  using Outlines = llvm::SmallSetVector<const Outline *, 4>;

  /// The word, and the macros whose expansion holds it.
  const Words &spellingsOf(Word Name);
  Outlines findDerivers(const SourceClass &Base);
  bool canName(const Outline &From, Id File) const;
  bool namesInBody(const SourceClass &Owner, const Words &Names) const;

  const Files &Known;
  std::vector<const Outline *> WithCode;
  llvm::DenseMap<Id, const Outline *> ByFile;
  llvm::DenseMap<Word, llvm::SmallVector<const Outline *, 1>> Derivers;
  ListById<Word> Aliases;
  /// From a word to the words that stand for it, to the macros that derive from
  /// it, and to the macros that hold it.
  WordMap Synonyms, DerivingMacros, Macros;
  Words ParameterDerivers;
  std::map<Word, Words> Spellings;
  struct Below {
    Outlines Derivers;
    /// The subclasses with an inactive branch in their file.
    std::vector<const SourceClass *> Branching;
  };
  std::map<const SourceClass *, Below> Reach;
};

} // namespace vtidy

#endif

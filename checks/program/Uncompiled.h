// What text that the compiler did not resolve may do to the compiled classes.
// Each answer is the first place that gives cause for doubt, or none.

#ifndef VTIDY_PROGRAM_UNCOMPILED_H
#define VTIDY_PROGRAM_UNCOMPILED_H

#include "program/ClassMentions.h"

namespace vtidy {

class Uncompiled {
public:
  Uncompiled(llvm::ArrayRef<const Facts *> FactSets, const Files &Known);

  WordTable &words() { return Words; }
  const ClassMentions &mentionsOf(const SourceClass &Owner);

  Place mayDerive(const SourceClass &Base);
  Place mayOverride(const SourceClass &Owner, const Method &M);
  Place mayName(const Method &M);
  /// The same for any name, but without looking through macros.
  bool mayName(Word Name) const { return Words.isInUncompiledText(Name); }
  /// Whether the class declares something with `Name` in another configuration:
  /// in an inactive branch, or through a macro's other definition.
  Place bodyMayHold(const SourceClass &Owner, llvm::StringRef Name);
  /// Whether a base of the class may differ in another configuration.
  bool hasVariableBase(const SourceClass &Owner);

  /// Whether uncompiled text in a file, or in those that it includes, can have
  /// an object of exactly this static type: it names the class or a value of
  /// it.
  bool mayHoldObject(Id File, const SourceClass &Owner);
  /// An unbuilt source that seems to replace `Source` on another platform, as
  /// it has the same function that gives an object, but that lacks the method.
  Place findStandIn(Id Source, const MethodRef &M);

  /// The classes that a file or its headers construct, going by their names.
  llvm::ArrayRef<Id> constructedIn(Id File, const Hierarchy &Classes);

  /// Where one name is written, outright or through macros and fragments.
  struct Naming {
    llvm::SmallDenseMap<const Passage *, Place, 2> Passages;
    /// The files whose uncompiled text has it.
    llvm::SmallDenseMap<const FileWords *, Place, 1> Files;
    /// The macros that hold it only in a definition that was not compiled, and
    /// the uncompiled files that hold it.
    WordSet Elsewhere;
    /// The classes that were not compiled, and declare it.
    std::vector<Hit> Classes;
    /// The macros and uncompiled templates that have it, and derive from their
    /// argument.
    std::vector<Hit> Mixins;
  };
  const Naming &namingOf(llvm::StringRef Name);

  /// One of the mixins with that name that a unit can read along with the file.
  Place findMixin(const Naming &Names, Id File);

private:
  Place findOverride(const Hit &Deriver, const Naming &Names);

  const Files &Known;
  WordTable Words;
  ListById<Word> Aliases;
  /// The files that define each virtual method.
  ListById<Id> Bodies;
  std::map<const SourceClass *, ClassMentions> Mentions;
  std::map<Word, Naming> Namings;
  std::optional<ListById<Id>> Constructed;
  /// By the class's name: each value, and its file if it is local.
  llvm::DenseMap<Word, llvm::DenseSet<std::pair<Word, Id>>> Values;
  ListById<NamedValue> ValuesInSource;
  std::map<const SourceClass *, llvm::DenseSet<Id>> Holders;
  struct Below {
    std::vector<Hit> Derivers;

    std::vector<const SourceClass *> Subclasses;
  };
  std::map<const SourceClass *, Below> Reach;
};

} // namespace vtidy

#endif

// Facts are what vtidy remembers of source code. They are plain data, say
// nothing about what is wrong, and do not depend on any option:
//
//   source --collect--> Facts --merge--> Program --rules--> Findings
//
// A translation unit yields many small Facts, one for each file and one for
// each template instantiation, so that units share most of them. Merging unites
// them and never picks a winner: a header can define a class differently under
// different flags, and a lost subclass is a broken build.

#ifndef VTIDY_FACTS_FACTS_H
#define VTIDY_FACTS_FACTS_H

#include "facts/Classes.h"
#include "facts/Functions.h"

namespace vtidy {

/// A file, as one unit saw it.
struct File {
  /// The real path; relative to the project root, if it lies inside.
  std::string Path;
  bool System = false;
  /// The unit read the file as text, so the members below are set.
  bool Entered = false;
  bool Generated = false;
  Id Content = Id::None;
  /// What the preprocessor skipped each time.
  std::vector<Range> Skipped;

  VTIDY_FIELDS(Path, System, Entered, Generated, Content, Skipped)
};

/// Another name for a polymorphic class, in compiled code.
struct Alias {
  Word Name = Word::None;
  Id Pattern = Id::None;

  VTIDY_FIELDS(Name, Pattern)
};

/// What a run of tokens mentions. All lists are sorted.
struct Snippet {
  /// The macro, alias or class that it defines, if any.
  Word Defines = Word::None;
  Range Bytes;
  /// Named in a base clause, or where a macro or template could put it in one.
  std::vector<Word> Derives;
  std::vector<Word> Names;
  /// A macro that may derive from one of its parameters.
  bool DerivesFromParameter = false;

  VTIDY_FIELDS(Defines, Bytes, Derives, Names, DerivesFromParameter)
};

/// What lexing finds in a file, for the parts that no unit compiled.
struct Outline {
  std::string Path;
  /// Each stretch of uncompiled code.
  std::vector<Snippet> Stretches;
  /// All macros, since uncompiled code may expand them.
  std::vector<Snippet> Macros;
  /// Uncompiled aliases and subclasses: `Defines` stands for `Derives`.
  std::vector<Snippet> Synonyms;
  /// The file names of the source files that it includes.
  std::vector<Word> IncludedSources;

  VTIDY_FIELDS(Path, Stretches, Macros, Synonyms, IncludedSources)
};

struct Facts {
  /// The file that these facts lie in.
  Id InFile = Id::None;
  std::vector<File> Files;
  std::vector<Class> Classes;
  std::vector<Alias> Aliases;
  std::vector<SharedName> SharedNames;
  std::vector<Function> Functions;
  std::vector<Definition> Definitions;
  std::vector<Use> Uses;
  std::vector<Allocation> Allocations;
  std::vector<Outline> Outlines;
  /// Only at Detail::Linking.
  std::vector<Symbol> Symbols;
  std::vector<Layout> Layouts;

  bool isForLinking() const { return !Symbols.empty() || !Layouts.empty(); }
  VTIDY_FIELDS(InFile, Files, Classes, Aliases, SharedNames, Functions,
               Definitions, Uses, Allocations, Outlines, Symbols, Layouts)
};

/// What the build system says about the project. Paths are stored ones.
struct Build {
  std::vector<std::string> Folders;
  /// The headers, and folders of headers, that it installs.
  std::vector<std::string> Installed;

  bool operator==(const Build &) const = default;
  VTIDY_FIELDS(Folders, Installed)
};

/// How much to collect. Each level includes the one before.
enum class Detail : uint8_t { Checks, Linking, Last };

} // namespace vtidy

#endif

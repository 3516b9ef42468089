// Facts are what vtidy remembers of source code. They are plain data, say
// nothing about what is wrong, and do not depend on any option:
//
//   source --collect--> Facts --merge--> Program --rules--> Findings
//
// For `struct Box : Shape { int area() override; };` they are a Class with one
// Base and one Method. Each function body is a list of instructions (IR.h).
// `vtidy dump FILE` prints them all.
//
// A translation unit yields many small Facts, one for each file and one for
// each template instantiation, so that units share most of them. Merging unites
// them and never picks a winner: a header can define a class differently under
// different flags, and a lost subclass is a broken build.

#ifndef VTIDY_FACTS_FACTS_H
#define VTIDY_FACTS_FACTS_H

#include "facts/Build.h"
#include "facts/CallSpellings.h"
#include "facts/Classes.h"
#include "facts/Declarations.h"
#include "facts/Functions.h"
#include "facts/Words.h"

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
  /// What the preprocessor skipped each time: inactive branches, and the
  /// arguments that a macro drops.
  std::vector<Range> Skipped;

  /// It declares a module or partition, so other units see its classes.
  bool Importable = false;
  /// The last place whose line number `__LINE__` makes a part of the code.
  std::optional<Location> LastLineUse;

  VTIDY_FIELDS(Path, System, Entered, Generated, Content, Skipped, Importable,
               LastLineUse)
};

/// A token that comes from a macro, and is written where a NOLINT comment may
/// cover it.
struct MacroToken {
  /// Its place in other facts, which is where the macro is used.
  Location Loc;
  Location Written;

  auto operator<=>(const MacroToken &) const = default;
  VTIDY_FIELDS(Loc, Written)
};

/// Another name for a polymorphic class, in compiled code.
struct Alias {
  Word Name = Word::None;
  Id Pattern = Id::None;

  VTIDY_FIELDS(Name, Pattern)
};

/// A function, variable, field or alias that gives an object of a class,
/// perhaps through pointers and templates. Other code can use it without naming
/// the class.
struct NamedValue {
  Word Name = Word::None;
  Word Class = Word::None;
  /// Only its own file can use it.
  bool Local = false;

  auto operator<=>(const NamedValue &) const = default;
  VTIDY_FIELDS(Name, Class, Local)
};

/// A symbol that a file defines for other units.
struct Export {
  Id Symbol = Id::None;
  /// Other binaries cannot see it.
  bool Hidden = false;

  auto operator<=>(const Export &) const = default;
  VTIDY_FIELDS(Symbol, Hidden)
};

/// What a file puts into an object file, as far as the project's own functions
/// and variables go. Both lists are sorted.
struct ObjectCode {
  std::vector<Export> Exports;
  /// What its code names, through inline functions and vtables too.
  std::vector<Id> Imports;
  bool HasMain = false;
  /// It runs code before `main`, so linking it changes the program.
  bool HasInitializer = false;

  VTIDY_FIELDS(Exports, Imports, HasMain, HasInitializer)
};

/// How much to collect. Each level includes the one before.
enum class Detail : uint8_t { Checks, Linking, Refactoring, Last };

struct Facts {
  /// The file that these facts lie in.
  Id InFile = Id::None;
  /// The first level at which they are collected.
  Detail Level = Detail::Checks;
  /// The instantiation of a template that they are about, if any.
  Id Instantiation = Id::None;

  std::vector<File> Files;
  std::vector<MacroToken> MacroTokens;
  std::vector<Class> Classes;
  std::vector<Alias> Aliases;
  std::vector<NamedValue> Values;
  std::vector<SharedName> SharedNames;
  std::vector<SimilarName> SimilarNames;
  std::vector<ClassDefinition> ClassDefinitions;
  std::vector<Function> Functions;
  std::vector<Definition> Definitions;
  std::vector<Use> Uses;
  std::vector<ObjectType> Types;
  std::vector<Constructors> Constructions;
  std::vector<Variable> Variables;
  std::vector<EntityName> Names;
  std::vector<UnqualifiedCall> UnqualifiedCalls;
  std::vector<QualifiedCall> QualifiedCalls;
  std::vector<WholeObjectCopy> WholeObjectCopies;
  std::vector<NamedRethrow> Rethrows;
  std::vector<HandlerByValue> Handlers;
  std::vector<ObjectCode> Objects;
  std::vector<FileWords> Words;
  /// Only at Detail::Linking.
  std::vector<Symbol> Symbols;
  std::vector<Layout> Layouts;
  /// Only at Detail::Refactoring, which also has a Class and the size of each
  /// class without a vtable.
  std::vector<MethodSignature> Signatures;
  std::vector<Declaration> Declarations;
  std::vector<Reference> References;

  VTIDY_FIELDS(InFile, Level, Instantiation, Files, MacroTokens, Classes,
               Aliases, Values, SharedNames, SimilarNames, ClassDefinitions,
               Functions, Definitions, Uses, Types, Constructions, Variables,
               Names, UnqualifiedCalls, QualifiedCalls, WholeObjectCopies,
               Rethrows, Handlers, Objects, Words, Symbols, Layouts, Signatures,
               Declarations, References)
};

} // namespace vtidy

#endif

// Sorts the mentions of one class in unresolved text into the harmless ones,
// those that may derive from it, and those that cannot be accounted for.
//
// Compiled classes count too, where another configuration could give them this
// class as a base:
//
//   #ifdef _WIN32
//   using Native = WinLoop;      // `Native` is now a name of WinLoop,
//   #endif
//   struct App : Native {};      // so App may derive from it.

#ifndef VTIDY_PROGRAM_CLASSMENTIONS_H
#define VTIDY_PROGRAM_CLASSMENTIONS_H

#include "program/Files.h"
#include "program/Hierarchy.h"
#include "program/WordTable.h"

namespace vtidy {

struct ClassMentions {
  /// Of the class, or of a subclass that the compiler does not know as one.
  std::vector<Hit> Derivers;
  std::vector<Hit> Unaccounted;
  /// Of its own name, in uncompiled text.
  std::vector<Hit> Harmless;
  /// The class's names, and those of the classes in `Derivers`.
  WordSet Names;
};

/// `Aliases` are the names that the compiler knows for it.
ClassMentions findMentions(const SourceClass &Owner,
                           llvm::ArrayRef<Word> Aliases, WordTable &Words,
                           const Files &Known);

/// The passage of a compiled class; null where a macro writes its head.
const Passage *passageOf(const Class &Written, const WordTable &Words);

bool holdsWord(const Passage &P, Word Name);

} // namespace vtidy

#endif

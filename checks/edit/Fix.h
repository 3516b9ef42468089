// A fix: the edits, and what is known of their safety. Plain data.
//
// A rule proposes a Change. It is spelled as edits, and each Condition is then
// either shown for it, or met by an Obstacle:
//
//   Change   drop `virtual` from Log::write
//   Edit     log.h, bytes 41 to 49 become ""
//   Obstacle (Links) 'Log::write' would need a symbol that target 'tool' does
//            not link, at core.cpp:12
//
// A fix is safe only if it has no obstacle.

#ifndef VTIDY_EDIT_FIX_H
#define VTIDY_EDIT_FIX_H

#include "facts/Basics.h"

namespace vtidy {

/// docs/fixing.md explains them, under the same numbers from 1.
enum class Condition : uint8_t {
  Read,
  Mentions,
  OneText,
  Configurations,
  Links,
  Observers,
  Warnings,
  Bugs,
  Last
};

/// A few words for what the condition says, as "every new reference links".
llvm::StringRef describe(Condition Which);

struct Obstacle {
  Condition Against = Condition::Read;
  std::string Text;
  /// A stored path. The line is 0 for a whole file.
  std::string Path;
  uint32_t Line = 0;

  /// The text, and the place after it.
  std::string explain() const;
  auto operator<=>(const Obstacle &) const = default;
  VTIDY_FIELDS(Against, Text, Path, Line)
};

/// Safe with edits and no caveat; unsafe with both. With a caveat alone, that
/// says why there is no fix.
struct Fix {
  /// They go in together or not at all.
  std::vector<Edit> Edits;
  std::string Caveat;
  /// The conditions that were not shown. The caveat tells of the first.
  std::vector<Obstacle> Obstacles;
  /// The classes and methods that the fix takes dispatch away from, and those
  /// for which another such fix would make this one pointless.
  std::vector<Id> Settles;
  std::vector<Id> SettledBy;
  /// It relies on what other units do not do.
  bool RestsOnIndex = false;
  /// The names of the methods whose overriders are meant to change.
  std::vector<std::string> Redispatches;
  /// The stored paths of the files that the edits lie in. A check's fix has
  /// one, which runRules() fills in.
  std::vector<std::string> Paths;

  bool exists() const { return !Edits.empty(); }
  bool isSafe() const { return exists() && Caveat.empty(); }
  /// The caveat without names and places, for a tally.
  std::string reason() const;
  void withhold(Obstacle Why);
  /// Makes one change of two. It is safe only if both are.
  void append(const Fix &Other);
  std::vector<Edit> editsIn(llvm::StringRef Path) const;
  VTIDY_FIELDS(Edits, Caveat, Obstacles, Settles, SettledBy, RestsOnIndex,
               Redispatches, Paths)
};

} // namespace vtidy

#endif

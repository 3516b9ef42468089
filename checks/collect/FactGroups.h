// Sorts a unit's facts into groups that other units will produce too, byte for
// byte, so that the index stores each group once.

#ifndef VTIDY_COLLECT_FACTGROUPS_H
#define VTIDY_COLLECT_FACTGROUPS_H

#include "collect/EntityIds.h"

namespace vtidy {

class FactGroups {
public:
  FactGroups(SourceFiles &Files, EntityIds &Ids) : Files(Files), Ids(Ids) {}

  /// The facts that records about `Owner` belong to.
  Facts &factsOf(const clang::Decl *Owner);
  /// The same for what only some units have to say about `Owner`.
  Facts &factsApart(const clang::Decl *Owner);
  /// The same for what only a higher level of detail has.
  Facts &factsAt(Detail Level, const clang::Decl *Owner);

  /// Adds the records of the files, and hands over all groups.
  std::vector<Facts> finish(const SkippedRanges &Skipped);

private:
  Id groupOf(const clang::Decl *Owner);
  Facts &group(Id Key, Id InFile);

  SourceFiles &Files;
  EntityIds &Ids;
  std::map<Id, Facts> Groups;
};

} // namespace vtidy

#endif

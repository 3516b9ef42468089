// The one place that decides whether a change is safe. The checks, the module,
// the editor and `vtidy show` all get their answer here.

#ifndef VTIDY_EDIT_SAFETY_H
#define VTIDY_EDIT_SAFETY_H

#include "edit/Speller.h"

namespace vtidy {

class Safety {
public:
  /// From each place that a warning or error points at, to its check's name.
  using BugPlaces = std::map<Location, llvm::StringRef>;

  /// `FindBugs` is called at most once, when a change first needs it.
  Safety(Program &P, std::function<BugPlaces()> FindBugs)
      : P(P), Spell(P), FindBugs(std::move(FindBugs)) {}

  /// The edits, with an obstacle for each condition that is not shown.
  Fix assess(const Change &Proposed);
  Fix assess(const AddOverride &Proposed);
  Fix assess(const MakeVirtual &Proposed);

private:
  Program &P;
  Speller Spell;
  std::function<BugPlaces()> FindBugs;
  /// With the methods that a namesake almost overrides, under "".
  std::optional<BugPlaces> Bugs;
};

} // namespace vtidy

#endif

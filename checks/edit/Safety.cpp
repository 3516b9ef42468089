#include "edit/Conditions.h"

namespace vtidy {

Fix Safety::assess(const Change &Proposed) {
  Effects Does = effectsOf(P, Proposed);
  Fix Result = Spell.spell(Proposed, Does);
  if (!Result.exists())
    return Result;
  if (!Bugs) {
    Bugs = FindBugs();
    addNamesakes(P, *Bugs);
  }
  const std::pair<Condition, MaybeGap> Gaps[] = {
      {Condition::Read, showAllRead(P, Does)},
      {Condition::Mentions, showMentions(P, Does)},
      {Condition::OneText, showOneText(P, Does)},
      {Condition::Configurations, showConfigurations(P, Does)},
      {Condition::Links, showLinks(P, Does)},
      {Condition::Observers, showNoObserver(P, Does)},
      {Condition::Warnings, showNoWarning(P, Does)},
      {Condition::Bugs, showNoBug(P, Does, *Bugs)}};
  static_assert(std::size(Gaps) == size_t(Condition::Last));
  for (const auto &[Which, Missing] : Gaps)
    if (Missing)
      Result.withhold(
          {Which, Missing->Text, Missing->At.Path.str(), Missing->At.Line});
  Result.RestsOnIndex = !P.openness().isConfined(*Does.Owner);
  return Result;
}

} // namespace vtidy

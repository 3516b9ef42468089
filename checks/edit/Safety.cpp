#include "edit/Conditions.h"

namespace vtidy {

std::string Gap::explain() const {
  return Obstacle{.Text = Text, .Path = At.Path.str(), .Line = At.Line}
      .explain();
}

void withhold(Fix &Proposed, Condition Which, const MaybeGap &Missing) {
  if (Missing)
    Proposed.withhold(
        {Which, Missing->Text, Missing->At.Path.str(), Missing->At.Line});
}

Fix Safety::assess(const Change &Proposed) {
  if (const auto *Drop = std::get_if<DropVtable>(&Proposed))
    if (MaybeGap Needed = showNoDispatch(P, *Drop->Class))
      return {.Caveat = Needed->explain()};
  Effects Does = effectsOf(P, Proposed);
  Fix Result = Spell.spell(Proposed, Does);
  if (!Result.exists() && !Result.Caveat.empty())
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
    withhold(Result, Which, Missing);
  Result.RestsOnIndex = !P.openness().isConfined(*Does.Owner);
  return Result;
}

} // namespace vtidy

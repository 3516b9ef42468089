// The conditions of a safe change. Each function looks for the evidence, and
// returns the first gap in it.

#ifndef VTIDY_EDIT_CONDITIONS_H
#define VTIDY_EDIT_CONDITIONS_H

#include "edit/Safety.h"
#include "llvm/Support/FormatVariadic.h"

namespace vtidy {

/// What is missing, and where.
struct Gap {
  std::string Text;
  Place At;

  std::string explain() const;
};
using MaybeGap = std::optional<Gap>;

inline Place placeOf(const Program &P, const Location &Loc) {
  return {P.files().path(Loc.File), Loc.Line};
}

/// A gap whose text is formatted as by llvm::formatv.
template <class... Values>
Gap gap(Place At, const char *Format, Values &&...Each) {
  return {llvm::formatv(Format, std::forward<Values>(Each)...).str(), At};
}

void withhold(Fix &Proposed, Condition Which, const MaybeGap &Missing);

MaybeGap showAllRead(Program &P, const Effects &Does);
MaybeGap showMentions(Program &P, const Effects &Does);
MaybeGap showOneText(Program &P, const Effects &Does);
MaybeGap showConfigurations(Program &P, const Effects &Does);
MaybeGap showLinks(Program &P, const Effects &Does);
MaybeGap showNoObserver(Program &P, const Effects &Does);
MaybeGap showNoWarning(Program &P, const Effects &Does);
MaybeGap showNoBug(Program &P, const Effects &Does,
                   const Safety::BugPlaces &Bugs);

/// That no code depends on the order of the slots in the class or below it.
MaybeGap showSlotsUnseen(Program &P, const SourceClass &Owner, bool SlotsMove);
/// That no code can tell whether the class has a vtable pointer.
MaybeGap showVtablePointerUnseen(Program &P, const SourceClass &Owner);
/// That no call of the class's methods, or of its destructor, needs a vtable.
MaybeGap showNoDispatch(Program &P, const SourceClass &Owner);
/// That the class has no other bases or virtual methods in another
/// configuration.
MaybeGap showNoOtherVirtual(Program &P, const SourceClass &Owner);
/// The first use of a kind from Use::Kind::Deleted on.
Place findClassUse(Program &P, const SourceClass &Owner, Use::Kind How);

/// Adds the virtual methods that share a name, but do not override each other.
void addNamesakes(const Program &P, Safety::BugPlaces &Bugs);

/// Whether the place lies in an arm of an `#if` that starts at or after `From`.
bool isConditional(Program &P, const Location &Loc, uint32_t From = 0);
/// The bases that the class has in every configuration, and itself.
ClassSet findFixedAncestors(Program &P, const SourceClass &Owner);
/// Whether a method of the class overrides in every configuration.
bool alwaysOverrides(Program &P, const SourceClass &Owner, const Method &M);
/// Whether the language or its library calls it, with no word in the text.
bool isCalledImplicitly(const Method &M);
/// Whether compiled code uses the method in every configuration.
bool isAlwaysUsed(Program &P, const MethodRef &M);
/// Where unresolved text that can see the class may call a method of that name.
std::vector<Hit> findUnresolvedCalls(Program &P, const SourceClass &Owner,
                                     const Method &M);
/// Whether the class may be left with no virtual method, as it was compiled.
bool losesLastVirtual(const Effects &Does);
/// Whether the vtable of the class may be emitted in other units afterwards.
bool movesVtable(Program &P, const Effects &Does, const Class &Record);

} // namespace vtidy

#endif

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

MaybeGap showAllRead(Program &P, const Effects &Does);
MaybeGap showMentions(Program &P, const Effects &Does);
MaybeGap showOneText(Program &P, const Effects &Does);
MaybeGap showConfigurations(Program &P, const Effects &Does);
MaybeGap showLinks(Program &P, const Effects &Does);
MaybeGap showNoObserver(Program &P, const Effects &Does);
MaybeGap showNoWarning(Program &P, const Effects &Does);
MaybeGap showNoBug(Program &P, const Effects &Does,
                   const Safety::BugPlaces &Bugs);

/// Adds the virtual methods that share a name, but do not override each other.
void addNamesakes(const Program &P, Safety::BugPlaces &Bugs);

/// Whether the place lies in an arm of an `#if` that starts at or after `From`.
bool isConditional(Program &P, const Location &Loc, uint32_t From = 0);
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

// The methods that override nothing, but seem meant to:
//
//   struct Surface { virtual void resized(int W, int H, float Scale); };
//   struct Map : Surface { virtual void resized(int W, int H); };

#ifndef VTIDY_PROGRAM_MISSEDOVERRIDES_H
#define VTIDY_PROGRAM_MISSEDOVERRIDES_H

#include "facts/Classes.h"
#include "facts/Functions.h"
#include <map>

namespace vtidy {

class Program;

struct MissedOverride {
  enum class Difference : uint8_t {
    Qualifiers,
    OneParameter,
    Parameters,
    Arity,
    Name
  };

  Difference How;
  SimilarName::Side Own, Base;
  /// With `OneParameter`, its position from 1.
  size_t Parameter = 0;
  /// How many leading parameters the two have in common.
  size_t Agreeing = 0;
  /// It looks like an overload that was added.
  bool SeemsMeant = false;
};

/// By the place of the method's name.
using MissedOverrides = std::map<Location, MissedOverride>;

MissedOverrides findMissedOverrides(Program &P);

/// The virtual calls of `Method` on an object that is known by a base of
/// `Subclass`.
std::vector<const Use *> findCallsThroughBases(Program &P, Id Method,
                                               Id Subclass);

} // namespace vtidy

#endif

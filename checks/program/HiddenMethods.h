// What comes of a method that has the signature of a base's non-virtual one:
//
//   struct Table { void put(int Key); };
//   struct Counted : Table { void put(int Key); };
//   void fill(Table &T) { T.put(1); }  // runs Table::put, even on a Counted

#ifndef VTIDY_PROGRAM_HIDDENMETHODS_H
#define VTIDY_PROGRAM_HIDDENMETHODS_H

#include "program/Program.h"

namespace vtidy {

struct HiddenMethod {
  const SharedName &Names;
  const Member &Own, &Base;
  Id BaseClass;
  /// See InheritedMember.
  bool Narrowed;

  Id subclass() const { return Names.Lineage.front(); }
};

struct HidingEffect {
  /// In rising order of concern.
  enum class Kind : uint8_t {
    /// The subclass is in use, and yet only ever as itself.
    Harmless,
    /// The two methods are built to be chosen by the static type.
    Meant,
    /// The subclass has objects, or its version has callers.
    InUse,
    /// The program does not show how the subclass is used.
    Unused,
    /// Nothing calls the subclass's version, and such an object is seen to get
    /// to a call of the base's.
    Bypassed
  };

  Kind Is;
  /// The calls of the base's version that an object of the subclass can get to.
  /// Those that one is seen to get to come first.
  std::vector<Location> Calls;
};

HidingEffect findEffect(Program &P, const HiddenMethod &Pair);

} // namespace vtidy

#endif

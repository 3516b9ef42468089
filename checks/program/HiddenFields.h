// Whether a field that has the name of a base's field is there on purpose.

#ifndef VTIDY_PROGRAM_HIDDENFIELDS_H
#define VTIDY_PROGRAM_HIDDENFIELDS_H

#include "program/Program.h"

namespace vtidy {

struct HiddenField {
  const Member &Own, &Base;
  Id Subclass, BaseClass;
};

/// Whether the subclass knows that it has two fields: they hold different kinds
/// of thing; the base's is set from an argument, and its own constructor sets
/// up the other; or its code names the base's too.
bool isSecondField(Program &P, const HiddenField &Pair);

} // namespace vtidy

#endif

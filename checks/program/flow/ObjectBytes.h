// Which object a pointer to bytes points into.

#ifndef VTIDY_PROGRAM_FLOW_OBJECTBYTES_H
#define VTIDY_PROGRAM_FLOW_OBJECTBYTES_H

#include "program/ObjectTypes.h"

namespace vtidy {

/// A position in an object that holds a vtable pointer.
struct ObjectBytes {
  /// The cast that gives the pointer.
  ir::Value Cast;
  const ObjectType *Type;
  int64_t Offset = 0;
  /// The pointer is to a plain member, as `&Shape.Width` is.
  bool FromMember = false;
  /// That member's object may be the base part of a larger one.
  bool MayBeBase = false;
};

/// For a cast that yields bytes; unset if no such object is seen to be there.
std::optional<ObjectBytes> findObjectBytes(const ObjectTypes &Types,
                                           const Function &In, ir::Value Cast);

} // namespace vtidy

#endif

// Where objects keep their vtable pointers.

#ifndef VTIDY_COLLECT_VTABLEPOINTERS_H
#define VTIDY_COLLECT_VTABLEPOINTERS_H

#include "collect/Recorder.h"

namespace vtidy {

/// Whether an object of the type has one, itself or in a part at any depth.
bool holdsVtablePointer(Recorder &R, clang::QualType Type);
bool holdsVtablePointer(Recorder &R, const clang::CXXRecordDecl *Record);

struct VtablePointer {
  /// In bytes, from the start of the outermost object.
  int64_t Offset = 0;
  /// The members that lead to it.
  std::vector<const clang::FieldDecl *> Path;
  const clang::CXXRecordDecl *Owner = nullptr;
};

/// The first one that ends after the byte offset `From`.
std::optional<VtablePointer>
findVtablePointer(Recorder &R, clang::QualType Type, int64_t From = 0);

/// The notes that explain it.
std::vector<Mention> trailOf(Recorder &R, const VtablePointer &Pointer);

} // namespace vtidy

#endif

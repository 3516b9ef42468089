// Units can disagree about an entity, as when a header depends on a macro.
// Every distinct record is kept, in an order that the records alone decide.

#ifndef VTIDY_PROGRAM_VARIANTS_H
#define VTIDY_PROGRAM_VARIANTS_H

#include "facts/Encoding.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace vtidy {

template <class T> using ListById = llvm::DenseMap<Id, llvm::SmallVector<T, 1>>;

template <class T> llvm::ArrayRef<T> lookUp(const ListById<T> &Map, Id Key) {
  auto Found = Map.find(Key);
  return Found == Map.end() ? llvm::ArrayRef<T>() : Found->second;
}

/// Returns whether the record was new.
template <class T>
bool addVariant(llvm::SmallVectorImpl<const T *> &Variants, const T &Record) {
  if (llvm::any_of(Variants, [&](const T *Each) { return *Each == Record; }))
    return false;
  Variants.insert(llvm::partition_point(Variants,
                                        [&](const T *Each) {
                                          return encode(*Each) < encode(Record);
                                        }),
                  &Record);
  return true;
}

} // namespace vtidy

#endif

// Compares what overrides what, before and after a fix. An edit can change that
// without any diagnostic, as when a base is chosen by std::is_final.

#ifndef VTIDY_CHANGE_OVERRIDES_H
#define VTIDY_CHANGE_OVERRIDES_H

#include "facts/Facts.h"
#include "llvm/ADT/StringSet.h"

namespace vtidy {

/// Says which method no longer overrides the same methods, or returns "". The
/// facts are those of one unit. Methods with the `Intended` names may change.
std::string findChangedOverride(llvm::ArrayRef<const Facts *> Before,
                                llvm::ArrayRef<const Facts *> After,
                                const llvm::StringSet<> &Intended = {});

} // namespace vtidy

#endif

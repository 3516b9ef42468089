// Facts as text, for people and for tests. The form is not stable.

#ifndef VTIDY_FACTS_PRINT_H
#define VTIDY_FACTS_PRINT_H

#include "facts/Facts.h"
#include "llvm/Support/raw_ostream.h"

namespace vtidy {

/// Prints one record to a line, with the members that are not empty, and then
/// each of its lists of records on further lines. Only the facts in files that
/// `Wanted` accepts are printed, but all lend their names to ids.
void printFacts(llvm::ArrayRef<Facts> All,
                llvm::function_ref<bool(llvm::StringRef Path)> Wanted,
                llvm::raw_ostream &Out);

} // namespace vtidy

#endif

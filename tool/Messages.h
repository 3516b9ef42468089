// Lines for the user on standard error. Reports go to standard output.

#ifndef VTIDY_MESSAGES_H
#define VTIDY_MESSAGES_H

#include "llvm/Support/WithColor.h"

namespace vtidy {

/// Starts a line, after any report that has been printed so far.
inline llvm::raw_ostream &say() {
  llvm::outs().flush();
  return llvm::errs() << "vtidy: ";
}

inline llvm::raw_ostream &warn() {
  return llvm::WithColor::warning(llvm::errs(), "vtidy");
}

} // namespace vtidy

#endif

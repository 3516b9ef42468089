// The files around the build: which there are to search, which belong to
// others, and which should be there but are not. git answers what it can.

#ifndef VTIDY_BUILD_CHECKOUT_H
#define VTIDY_BUILD_CHECKOUT_H

#include "facts/Build.h"
#include "facts/Inputs.h"
#include <map>
#include <set>

namespace vtidy {

/// Paths are stored ones.
struct Checkout {
  /// Every file that may hold C++, outside build folders.
  std::set<std::string> Files;
  /// The folders on the way, each with the kind of listing that covers it.
  std::map<std::string, Input::Kind> Folders;
};

/// Also adds what is foreign, bundled or unread to `Layout`. `Sources` are the
/// real paths of the units.
Checkout readCheckout(llvm::StringRef Root, llvm::ArrayRef<std::string> Sources,
                      Build &Layout);

} // namespace vtidy

#endif

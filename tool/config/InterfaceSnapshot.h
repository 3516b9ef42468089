// The file that `vtidy interfaces` keeps; docs/costs.md shows its format.
#ifndef VTIDY_CONFIG_INTERFACESNAPSHOT_H
#define VTIDY_CONFIG_INTERFACESNAPSHOT_H

#include "facts/Classes.h"
#include "llvm/Support/Error.h"
#include <map>

namespace vtidy {

struct Vtable {
  /// See Slot::TableOf. Format version 1 does not say.
  std::string Of;
  /// The signature in each slot.
  std::vector<std::string> Slots;

  bool operator==(const Vtable &) const = default;
};

/// What code that was compiled against a class relies on.
struct Interface {
  /// The primary one first.
  std::vector<Vtable> Vtables;
  std::vector<BaseAccess> Bases;

  bool operator==(const Interface &) const = default;
};

/// By the name of the class.
using Interfaces = std::map<std::string, Interface>;

llvm::Expected<Interfaces> readInterfaces(llvm::StringRef Path);
llvm::Error writeInterfaces(llvm::StringRef Path, const Interfaces &All);

} // namespace vtidy

#endif

#include "facts/Version.h"
#include "llvm/Config/llvm-config.h"

namespace vtidy {

llvm::StringRef release() { return VTIDY_VERSION; }

llvm::StringRef version() {
  return VTIDY_VERSION " (LLVM " LLVM_VERSION_STRING ")";
}

llvm::StringRef factsDigest() { return VTIDY_FACTS_DIGEST; }

llvm::StringRef rulesDigest() { return VTIDY_RULES_DIGEST; }

} // namespace vtidy

#include "session/Coverage.h"
#include "Messages.h"
#include "scan/FactStore.h"
#include "llvm/ADT/StringSet.h"

namespace vtidy {

std::vector<UnparsedFile> findUnparsed(const Snapshot &State) {
  std::vector<UnparsedFile> Found;
  llvm::StringSet<> Seen;
  for (const Unit &Each : llvm::concat<const Unit>(State.Units, State.Lexed))
    if (!Each.Failure.empty() && Seen.insert(Each.File).second)
      Found.push_back({Each.File, Each.Failure});
  return Found;
}

void warnOfUnparsed(llvm::ArrayRef<UnparsedFile> Unparsed) {
  for (const UnparsedFile &Each : Unparsed)
    warn() << "could not parse " << Each.File << ": " << Each.Failure << "\n";
}

} // namespace vtidy

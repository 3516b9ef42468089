// The readers of build.ninja and of link commands.

#include "build/LinkCommand.h"
#include "build/Ninja.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  llvm::StringRef Text(Data, Size);
  // Whatever file it includes has the same text.
  vtidy::readNinja([&](llvm::StringRef) { return Text.str(); });
  // A response file could name a device.
  if (!Text.contains('@'))
    vtidy::parseLinkCommands(Text, "/nowhere");
  return 0;
}

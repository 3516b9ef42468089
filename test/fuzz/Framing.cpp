// The reader of the editor's messages.

#include "clangd/Framing.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::string Bytes(Data, Size);
  std::FILE *Stream = ::fmemopen(Bytes.data(), Bytes.size(), "r");
  while (std::optional<std::string> Body = vtidy::readMessage(Stream))
    if (!llvm::StringRef(Bytes).contains(*Body))
      std::abort();
  std::fclose(Stream);
  return 0;
}

// Every decoder that reads an index. A checksum keeps random bytes from the
// inner ones, so each is also fed directly.

#include "facts/Index.h"
#include "facts/Encoding.h"
#include "rules/Finding.h"

using namespace vtidy;

/// What decodes must encode to something that decodes to the same.
template <class T> static void roundTrip(llvm::StringRef Bytes) {
  std::optional<T> First = llvm::expectedToOptional(decode<T>(Bytes, ""));
  if (!First)
    return;
  std::string Again = encode(*First);
  std::optional<T> Second = llvm::expectedToOptional(decode<T>(Again, ""));
  if (!Second || encode(*Second) != Again)
    std::abort();
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  llvm::StringRef Bytes(Data, Size);
  llvm::consumeError(readIndex(Bytes).takeError());
  llvm::consumeError(
      readStore({.Rest = Bytes, .RestSum = idOf(Bytes)}).takeError());
  roundTrip<Index>(Bytes);
  roundTrip<Facts>(Bytes);
  roundTrip<std::vector<Finding>>(Bytes);
  return 0;
}

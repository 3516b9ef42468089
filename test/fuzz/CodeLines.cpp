// The search for a text's lines of code. Where two texts have one digest, each
// such line must lie where its move says.

#include "collect/CodeLines.h"

using namespace vtidy;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::string Before(Data, Size), After = Before;
  After.insert(Size / 2, Size % 2 == 0 ? "\n" : "// A comment.\n");
  CodeLines Old = findCodeLines(Before), New = findCodeLines(After);
  if (Old.Digest == Id::None || Old.Digest != New.Digest)
    return 0;
  for (const Move &Each : movesBetween(Old, New)) {
    llvm::StringRef Was = llvm::StringRef(Before).take_front(Each.Before.Begin),
                    Is = llvm::StringRef(After).take_front(Was.size() +
                                                           Each.Bytes);
    if (Before[Was.size()] != After[Is.size()] ||
        int64_t(Is.count('\n') - Was.count('\n')) != Each.Lines)
      std::abort();
  }
  return 0;
}

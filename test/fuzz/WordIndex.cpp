// The word index of code and of prose.

#include "collect/WordIndex.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::string Text(Data, Size);
  auto Third = uint32_t(Size / 3);
  vtidy::indexCode("a.h", Text, vtidy::WholeFile);
  vtidy::indexCode("a.h", Text, {{0, Third}, {2 * Third, 3 * Third}});
  vtidy::indexProse("a.md", Text);
  return 0;
}

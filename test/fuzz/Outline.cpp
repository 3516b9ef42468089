// The scanner of uncompiled code.

#include "collect/Outline.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::string Text(Data, Size);
  auto Third = uint32_t(Size / 3);
  vtidy::outline("a.h", Text, {{0, UINT32_MAX}});
  vtidy::outline("a.h", Text, {{0, Third}, {2 * Third, 3 * Third}});
  return 0;
}

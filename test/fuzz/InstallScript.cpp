// The reader of cmake_install.cmake.

#include "build/BuildFolder.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  vtidy::parseInstallScript({Data, Size});
  return 0;
}

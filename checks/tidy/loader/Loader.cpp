// vtidy.so, which clang-tidy loads. It links no LLVM, so that it can check the
// host's version before it loads the checks. Under another LLVM major those
// would register with their own copy of the libraries, and silently do nothing.

#include "llvm/Config/llvm-config.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <string>

[[noreturn]] static void fail(const std::string &Message) {
  std::fprintf(stderr, "error: vtidy.so: %s\n", Message.c_str());
  std::_Exit(1);
}

[[gnu::constructor]] static void loadChecks() {
  using GetVersion = void(unsigned *, unsigned *, unsigned *);
  unsigned Host = 0;
  if (void *Function = dlsym(RTLD_DEFAULT, "LLVMGetVersion"))
    reinterpret_cast<GetVersion *>(Function)(&Host, nullptr, nullptr);
  std::string Own = std::to_string(LLVM_VERSION_MAJOR);
  if (Host != LLVM_VERSION_MAJOR)
    fail("built for LLVM " + Own + ", but loaded into " +
         (Host ? "LLVM " + std::to_string(Host) : "another LLVM") +
         "; use clang-tidy-" + Own);

  Dl_info Self = {};
  dladdr(reinterpret_cast<void *>(&loadChecks), &Self);
  std::error_code Ignored;
  std::filesystem::path Checks =
      std::filesystem::canonical(Self.dli_fname, Ignored)
          .replace_filename(VTIDY_CHECKS_FILE);
  if (!dlopen(Checks.c_str(), RTLD_LAZY))
    fail(dlerror());
}

// vtidy-clangd: the real clangd, with vtidy's module linked in.

#include "clang-tidy/ClangTidyOptions.h"
#include "clangd/Relay.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/Support/WithColor.h"

// clangd's libraries come without headers.
namespace clang::clangd {
int clangdMain(int Count, char **Words);
} // namespace clang::clangd

#ifdef VTIDY_FAST_CHECK
// clangd runs only the checks that it knows to be fast, and that are named in
// the configuration. So that changing one path is enough, the linker's --wrap
// puts these functions in front of the two that decide that.
using TidyProvider = llvm::unique_function<void(clang::tidy::ClangTidyOptions &,
                                                llvm::StringRef) const>;
using Globs = llvm::ArrayRef<std::string>;

std::optional<bool>
    clangdIsFast(llvm::StringRef) asm("__real_" VTIDY_FAST_CHECK);
std::optional<bool> isFast(llvm::StringRef) asm("__wrap_" VTIDY_FAST_CHECK);
TidyProvider clangdLastProvider(Globs) asm("__real_" VTIDY_LAST_PROVIDER);
TidyProvider lastProvider(Globs) asm("__wrap_" VTIDY_LAST_PROVIDER);

std::optional<bool> isFast(llvm::StringRef Check) {
  return Check.starts_with("vtidy-") ? true : clangdIsFast(Check);
}

TidyProvider lastProvider(Globs Disabled) {
  return [Next = clangdLastProvider(Disabled)](
             clang::tidy::ClangTidyOptions &Options, llvm::StringRef File) {
    Options.Checks = vtidy::withDefaultChecks(Options.Checks.value_or(""));
    Next(Options, File);
  };
}
#endif

/// Whether clangd will print something else than messages for an editor.
static bool isForPeople(llvm::StringRef Flag) {
  Flag = Flag.starts_with("-") ? Flag.ltrim('-').split('=').first : "";
  return Flag.starts_with("help") ||
         llvm::is_contained(
             {"h", "version", "check", "lit-test", "input-style"}, Flag);
}

int main(int Count, char **Words) {
  std::vector<char *> Arguments(Words, Words + Count);
  // clangd would look for Clang's headers beside this program.
  std::string Resources = "--resource-dir=" VTIDY_RESOURCE_DIR;
  if (llvm::none_of(Arguments, [](llvm::StringRef Word) {
        return Word.ltrim('-').starts_with("resource-dir");
      }))
    Arguments.push_back(Resources.data());
  auto RunClangd = [&] {
    Arguments.push_back(nullptr);
    return clang::clangd::clangdMain(int(Arguments.size()) - 1,
                                     Arguments.data());
  };
  if (llvm::any_of(Arguments, isForPeople))
    return RunClangd();

  // A thread of the relay outlives main(), so the relay is never destroyed.
  static vtidy::Relay *Between = nullptr;
  auto Started = vtidy::Relay::start(Arguments);
  if (!Started) {
    llvm::WithColor::error(llvm::errs(), "vtidy-clangd")
        << toString(Started.takeError()) << "\n";
    return 1;
  }
  Between = Started->release();
  vtidy::OnChecked = [](vtidy::CheckedFile File) {
    Between->checked(std::move(File));
  };
  vtidy::CheckLater = [](vtidy::Buffer &Unit) {
    return Between->checkLater(Unit);
  };
  int Status = RunClangd();
  Between->finish();
  // exit() would wait for the stream that the relay is still reading.
  std::_Exit(Status);
}

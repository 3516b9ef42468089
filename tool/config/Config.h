// This folder reads the files that users keep: `.clang-tidy` and `.clangd`.
// A Config gives the Settings of any folder, from the
// `.clang-tidy` file that clang-tidy's own classes find for it, with the
// command line laid over that. For example, if lib/.clang-tidy says
//
//   Checks: '-*,vtidy-raw-memory'
//
// then in("/project/lib") has that one check on, and `--checks` can add more.

#ifndef VTIDY_CONFIG_CONFIG_H
#define VTIDY_CONFIG_CONFIG_H

#include "Options.h"
#include "rules/Settings.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/Regex.h"

namespace clang::tidy {
struct ClangTidyOptions;
class ClangTidyOptionsProvider;
} // namespace clang::tidy

namespace vtidy {

class Config {
public:
  explicit Config(const Options &Given);
  Config(const Config &) = delete;
  Config &operator=(const Config &) = delete;
  ~Config();

  /// For the files in a folder, which is absolute.
  const Settings &in(llvm::StringRef Folder) { return read(Folder).For; }
  /// For one file of the project at `Root`. It has no checks if its folder
  /// turns them off, or it is a header that the filters leave out.
  const Settings &of(llvm::StringRef File, llvm::StringRef Root);
  /// Applies `RemovedArgs`, `ExtraArgs` and --extra-arg.
  void adjust(Command &C);

  /// Option BuildFolders, from the outermost folder around `Start` that
  /// sets it. The project's root is not known before.
  std::vector<std::string> findBuildFolders(llvm::StringRef Start);
  /// The first fault in the configuration that has been read so far. A file
  /// that `IsForeign` and does not parse is none.
  llvm::Error
  check(llvm::function_ref<bool(llvm::StringRef Path)> IsForeign) const;

private:
  struct Folder {
    Settings For;
    /// The same with no checks.
    Settings Exempt;
    std::vector<std::string> Before, After, Removed;
    std::optional<llvm::Regex> ChosenHeaders, ExcludedHeaders;
    /// Whether clang-tidy would run one of our checks here, and none at all.
    bool EnablesOurs = false, DisablesAll = false;
  };

  const Folder &read(llvm::StringRef Path);
  void enableChecks(llvm::StringRef FromFiles, Settings &For);
  void fail(const llvm::Twine &Problem);

  const Options &Given;
  std::unique_ptr<clang::tidy::ClangTidyOptionsProvider> Provider;
  llvm::StringMap<Folder> Folders;
  std::string Fault;
  /// From the path of each file that does not parse to the reason.
  std::map<std::string, std::string> Unreadable;
};

/// `Text.getBufferIdentifier()` names it in the error.
llvm::Expected<clang::tidy::ClangTidyOptions>
parseClangTidy(llvm::MemoryBufferRef Text);

/// Fails with a suggestion unless the name is a check's.
llvm::Error unknownCheck(llvm::StringRef Name);

} // namespace vtidy

#endif

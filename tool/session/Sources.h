// The text of the files that findings lie in.

#ifndef VTIDY_SESSION_SOURCES_H
#define VTIDY_SESSION_SOURCES_H

#include "rules/Finding.h"
#include "scan/FileCache.h"
#include "clang/Basic/SourceLocation.h"

namespace clang {
class SourceManagerForFile;
} // namespace clang

namespace vtidy {

/// Paths are in stored form.
class Sources {
public:
  /// `Edited` must outlive it.
  explicit Sources(llvm::StringRef Root,
                   const EditedFiles &Edited = EditedFiles::none());
  Sources(const Sources &) = delete;
  Sources &operator=(const Sources &) = delete;
  ~Sources();

  const std::string &root() const { return Files->Root; }
  /// The path as the user sees it: from the working directory.
  std::string shown(llvm::StringRef Path) const;
  /// The path from the top of the git checkout, as `git apply` and code hosts
  /// read it.
  std::string inCheckout(llvm::StringRef Path) const;
  const std::string &checkout() const { return Top; }
  llvm::ErrorOr<llvm::StringRef> text(llvm::StringRef Path);
  /// Without its line ending; empty if the file cannot be read.
  llvm::StringRef line(llvm::StringRef Path, const Location &Loc);
  /// The same as a LineOf.
  auto lines() {
    return [this](const Finding &F) { return line(F.Path, F.Loc); };
  }
  /// The place, in a source manager of the file's own, until the next call.
  clang::FullSourceLoc locate(llvm::StringRef Path, const Location &Loc);

  /// Whether a NOLINT comment of any form covers the finding.
  bool isSuppressed(const Finding &F);
  /// Whether that has led to a warning about such a comment.
  bool hasWarned() const;

private:
  class Suppressor;

  llvm::IntrusiveRefCntPtr<FileCache> Files;
  std::string Here, Top;
  std::map<std::string, std::unique_ptr<clang::SourceManagerForFile>> Managers;
  std::unique_ptr<Suppressor> NoLint;
  llvm::StringMap<bool> HoldsNoLint;
};

} // namespace vtidy

#endif

// The file system as a worker's Clang sees it. It reads each file once, however
// many units ask, and records what each unit asked.

#ifndef VTIDY_SCAN_FILECACHE_H
#define VTIDY_SCAN_FILECACHE_H

#include "facts/Inputs.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>
#include <set>

namespace vtidy {

/// Texts that stand in for files, by stored path.
using EditedTexts = std::map<std::string, std::string>;

/// How the project differs from the disk, after some fixes or at an earlier
/// commit. Paths are stored ones.
struct EditedFiles {
  /// A file here need not be on disk.
  EditedTexts Texts;
  std::set<std::string> Absent;
  /// From a second name to the path in `Texts` that it stands for.
  std::map<std::string, std::string> Links;

  bool empty() const { return Texts.empty() && Absent.empty(); }
  /// The project as it is on disk.
  static const EditedFiles &none();
};

class FileCache final : public llvm::vfs::ProxyFileSystem {
public:
  /// `Edited` must outlive it.
  explicit FileCache(llvm::StringRef Root,
                     const EditedFiles &Edited = EditedFiles::none());

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Folder,
                                          std::error_code &Fault) override;
  std::error_code getRealPath(const llvm::Twine &Path,
                              llvm::SmallVectorImpl<char> &Real) override;

  /// The text, which is followed by a null byte.
  llvm::ErrorOr<llvm::StringRef> read(const llvm::Twine &Path);

  /// What was asked since the last call, sorted by path.
  std::vector<Input> takeInputs();

  /// Whether the observation holds with the edits. Unset if they have no
  /// bearing on it.
  std::optional<bool> confirm(const Input &Observed);

  const std::string Root;
  const EditedFiles &Edited;

private:
  struct Entry {
    llvm::ErrorOr<llvm::vfs::Status> Status = std::error_code();
    std::unique_ptr<llvm::MemoryBuffer> Text;
    Input Observed;
    bool IsEdited = false;
    /// These two since the last takeInputs().
    bool WasRead = false, WasListed = false;
  };

  std::string resolve(const llvm::Twine &Path);
  Entry &lookUp(const llvm::Twine &Path);
  /// The same, and the file becomes an input.
  Entry &ask(const llvm::Twine &Path);
  std::error_code load(Entry &File);

  /// Null for a file that is absent.
  std::map<llvm::sys::fs::UniqueID, const std::string *> Replacements;
  llvm::StringMap<Entry> Entries;
  llvm::SetVector<Entry *> Asked;
  /// Texts that Clang is given in place of a file's own.
  std::set<std::string> Rewritten;
};

} // namespace vtidy

#endif

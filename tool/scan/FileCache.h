// The file system as a worker's Clang sees it. It reads each file once, however
// many units ask, and records what each unit asked.

#ifndef VTIDY_SCAN_FILECACHE_H
#define VTIDY_SCAN_FILECACHE_H

#include "facts/Inputs.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace vtidy {

/// Texts that stand in for files, by stored path.
using EditedTexts = std::map<std::string, std::string>;

class FileCache final : public llvm::vfs::ProxyFileSystem {
public:
  /// The texts in `Edited` must outlive it.
  FileCache(llvm::StringRef Root, const EditedTexts &Edited);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

  /// The text, which is followed by a null byte.
  llvm::ErrorOr<llvm::StringRef> read(const llvm::Twine &Path);

  /// What was asked since the last call, sorted by path.
  std::vector<Input> takeInputs();

  const std::string Root;

private:
  struct Entry {
    llvm::ErrorOr<llvm::vfs::Status> Status = std::error_code();
    std::unique_ptr<llvm::MemoryBuffer> Text;
    Input Observed;
    /// Since the last takeInputs().
    bool WasRead = false;
  };

  Entry &lookUp(const llvm::Twine &Path);
  std::error_code load(Entry &File);

  std::map<llvm::sys::fs::UniqueID, const std::string *> Edited;
  llvm::StringMap<Entry> Entries;
  llvm::SetVector<Entry *> Asked;
};

} // namespace vtidy

#endif

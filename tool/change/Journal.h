// Makes a change to several sources all or nothing, even if vtidy is killed.
//
// Before a source is written, its old text is saved under .cache/vtidy/journal,
// and a manifest there lists the texts that vtidy may have left in it. Removing
// the manifest makes the change final. The writer holds a lock on the folder,
// so a manifest in an unlocked folder is that of a run that died.

#ifndef VTIDY_CHANGE_JOURNAL_H
#define VTIDY_CHANGE_JOURNAL_H

#include "change/Plan.h"

namespace vtidy {

class Journal {
public:
  explicit Journal(llvm::StringRef Root);
  Journal(const Journal &) = delete;
  Journal &operator=(const Journal &) = delete;
  /// Restores the old texts, unless the change was committed.
  ~Journal();

  /// Fails if another vtidy is writing. Unless `Required`, a folder that cannot
  /// be made is only worth a warning.
  llvm::Error open(bool Required);

  /// From a stored path to the reason why that file was not written.
  using Failures = std::map<std::string, std::string>;
  /// Writes the plan in place of any earlier one. Each file that changes ends
  /// up newer than all that exists now, so that a build notices it.
  Failures write(const Plan &P);

  /// A file that no longer holds what write() left in it.
  std::optional<std::string> findEdited() const;

  llvm::Error commit();

  /// Undoes the change of a run that died, and says so. A file that has been
  /// edited since stays as it is.
  static void recover(llvm::StringRef Root);

private:
  struct File {
    std::string Original;
    Id Current = Id::None;
    /// The hashes of all texts that were written, or were about to be.
    std::vector<Id> Written;
  };

  std::error_code lock();
  llvm::Error saveManifest();
  llvm::Error loadManifest();
  llvm::Error replace(const std::string &Path, llvm::StringRef Text);
  llvm::Expected<bool> restore(const std::string &Path);
  size_t rollBack();
  void removeFolder();
  std::string backupOf(llvm::StringRef Path) const;

  const std::string Root, Folder, Manifest;
  const bool HadCache;
  /// The open folder, while this process holds the lock.
  int Lock = -1;
  /// By stored path.
  std::map<std::string, File> Files;
};

} // namespace vtidy

#endif

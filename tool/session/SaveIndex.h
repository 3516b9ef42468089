// Writes the result of a scan as the index, along with the findings in each
// file, which the clang-tidy module reuses.
#ifndef VTIDY_SESSION_SAVEINDEX_H
#define VTIDY_SESSION_SAVEINDEX_H

#include "session/Scan.h"
#include "session/Selection.h"

namespace vtidy {

/// The Index::UnitsKey that saveIndex() would write.
Id unitsKeyOf(const Build &Layout, const Snapshot &State);

/// The FileFindings::Checks of a file that is not the project's.
constexpr uint64_t ForeignFile = ~uint64_t(0);

/// FileFindings::Options and Checks, worked out once for each folder.
class SettingsDigests {
public:
  std::pair<Id, uint64_t> of(const Settings &Used) {
    auto [Found, New] = Known.try_emplace(&Used);
    if (New)
      Found->second = {Used.digest(), checkBitsOf(Used)};
    return Found->second;
  }

private:
  llvm::DenseMap<const Settings *, std::pair<Id, uint64_t>> Known;
};

/// An Index::ByFile for sorted findings. `Encoded` gets its Index::Findings.
std::vector<FileFindings> listByFile(const Files &Read,
                                     llvm::ArrayRef<Finding> Findings,
                                     SettingsFor Configure,
                                     std::string &Encoded);

/// `State` is the scan's own, or one that fixes have led to. This runs every
/// rule, since the module may have other checks on than this run has.
llvm::Error saveIndex(const Workspace &W, const ScannedProject &Scanned,
                      const Snapshot &State);
/// The same, if the run uses the index. A failure is only a warning.
void tryToSaveIndex(const Workspace &W, const ScannedProject &Scanned,
                    const Snapshot &State);
/// For a scan with no news. After a checkout or a build has touched many files,
/// it saves their new stamps, so that the next run need not read them too.
void tryToSaveStamps(const Workspace &W, const ScannedProject &Scanned);
/// tryToSaveIndex(), with what runChecks() has found in the scan's own state.
void tryToSaveIndex(const Workspace &W, const ScannedProject &Scanned,
                    const Selection &Found);

} // namespace vtidy

#endif

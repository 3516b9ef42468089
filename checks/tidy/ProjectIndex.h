// The index of the project that a file belongs to, as the module reads it.

#ifndef VTIDY_TIDY_PROJECTINDEX_H
#define VTIDY_TIDY_PROJECTINDEX_H

#include "facts/Index.h"
#include "llvm/Support/MemoryBuffer.h"
#include <mutex>

namespace vtidy {

/// Safe to share between threads, as an editor does.
class ProjectIndex {
public:
  /// The nearest index above a file; null if there is none that can be read.
  /// It is loaded again only when it has been replaced.
  static std::shared_ptr<ProjectIndex> find(llvm::StringRef File);

  const std::string &root() const { return Root; }
  const Index &head() const { return Head; }
  const FileFindings *findingsIn(llvm::StringRef Path) const;

  /// The facts of all units; unset if they turn out to be damaged.
  const std::optional<std::vector<Facts>> &facts();
  /// See Scope::UnitFacts. Call facts() first.
  const std::vector<std::vector<const Facts *>> &unitFacts() const {
    return ByUnit;
  }
  /// Whether all that the index rests on is still as it was.
  bool isCurrent();

private:
  Store *store();

  std::string Root;
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
  Index Head;
  std::mutex Guard;
  std::once_flag StoreRead, FactsRead;
  std::optional<Store> Rest;
  std::optional<std::vector<Facts>> Decoded;
  std::vector<std::vector<const Facts *>> ByUnit;
};

} // namespace vtidy

#endif

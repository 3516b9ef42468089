#include "scan/preamble/KeptPreambles.h"
#include "facts/Index.h"
#include "facts/Paths.h"
#include "facts/Version.h"
#include "facts/Writer.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;

static std::string cacheFolderOf(StringRef Root) {
  return absolutePath(llvm::sys::path::parent_path(IndexPath), Root);
}

/// pruneCache() takes only files with this prefix.
static std::string fileOf(Id Name, StringRef Root) {
  return llvm::formatv("{0}/llvmcache-{1:x-}", cacheFolderOf(Root),
                       uint64_t(Name));
}

/// A precompiled header holds absolute paths, and suits only one Clang.
static Id nameOf(StringRef Encoded, StringRef Root) {
  return combine(idOf(Encoded), idOf((Root + version() + factsDigest()).str()));
}

Id keepPreamble(const Preamble &Built, StringRef Root) {
  std::string Encoded = encode(Built);
  Id Name = nameOf(Encoded, Root);
  if (llvm::errorToBool(createCacheFolder(cacheFolderOf(Root))) ||
      llvm::errorToBool(writeCacheFile(fileOf(Name, Root), {Encoded})))
    return Id::None;
  return Name;
}

std::optional<Preamble> loadPreamble(Id Name, StringRef Root) {
  auto File = llvm::MemoryBuffer::getFile(fileOf(Name, Root), /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!File || nameOf((*File)->getBuffer(), Root) != Name)
    return std::nullopt;
  return llvm::expectedToOptional(decode<Preamble>((*File)->getBuffer(), ""));
}

void prunePreambles(StringRef Root) {
  llvm::CachePruningPolicy Budget;
  Budget.Interval = std::chrono::seconds(0);
  Budget.MaxSizeBytes = uint64_t(1) << 30;
  Budget.MaxSizePercentageOfAvailableSpace = 10;
  std::ignore = llvm::pruneCache(cacheFolderOf(Root), Budget);
}

} // namespace vtidy

#include "tidy/ProjectIndex.h"
#include "facts/Encoding.h"
#include "facts/Paths.h"
#include "program/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

namespace vtidy {

namespace fs = llvm::sys::fs;

std::shared_ptr<ProjectIndex> ProjectIndex::find(llvm::StringRef File) {
  std::string Root = findUpwards(llvm::sys::path::parent_path(File), IndexPath);
  std::string Path = absolutePath(IndexPath, Root);
  fs::file_status Status;
  if (Root.empty() || fs::status(Path, Status))
    return nullptr;

  std::pair Identity(Status.getUniqueID(), Status.getLastModificationTime());
  static std::mutex Guard;
  static std::map<std::string,
                  std::pair<decltype(Identity), std::shared_ptr<ProjectIndex>>>
      Loaded;
  std::scoped_lock Lock(Guard);
  auto &[Known, Result] = Loaded[Root];
  if (Result && Known == Identity)
    return Result;
  Result = nullptr;
  auto Bytes = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                           /*RequiresNullTerminator=*/false);
  std::optional<Index> Head =
      Bytes ? llvm::expectedToOptional(readIndex((*Bytes)->getBuffer()))
            : std::nullopt;
  if (!Head)
    return nullptr;
  Known = Identity;
  Result = std::make_shared<ProjectIndex>();
  Result->Root = Root;
  Result->Bytes = std::move(*Bytes);
  Result->Head = std::move(*Head);
  return Result;
}

const FileFindings *ProjectIndex::findingsIn(llvm::StringRef Path) const {
  auto Found = llvm::partition_point(
      Head.ByFile, [&](const FileFindings &Each) { return Each.Path < Path; });
  return Found != Head.ByFile.end() && Found->Path == Path ? &*Found : nullptr;
}

Store *ProjectIndex::store() {
  std::call_once(StoreRead, [&] {
    Rest = llvm::expectedToOptional(readStore(Head));
    if (!Rest)
      return;
    Rest->Spare.clear();
    Rest->Inputs.resize(Rest->CurrentInputs);
    Rest->FactSets.resize(Rest->CurrentFactSets);
  });
  return Rest ? &*Rest : nullptr;
}

const std::optional<std::vector<Facts>> &ProjectIndex::facts() {
  std::call_once(FactsRead, [&] {
    if (!store())
      return;
    std::vector<Facts> All;
    for (const EncodedFacts &Each : store()->FactSets) {
      auto Result = llvm::expectedToOptional(decode<Facts>(Each.Bytes, ""));
      if (!Result)
        return;
      All.push_back(std::move(*Result));
    }
    Decoded = std::move(All);
    for (const Unit &Each : store()->Units) {
      std::vector<const Facts *> &Own = ByUnit.emplace_back();
      for (uint32_t Position : Each.FactSets)
        if (describesUnit((*Decoded)[Position]))
          Own.push_back(&(*Decoded)[Position]);
    }
  });
  return Decoded;
}

bool ProjectIndex::isCurrent() {
  std::scoped_lock Lock(Guard);
  return store() && llvm::all_of(store()->Inputs, [&](Input &Each) {
           return confirm(Each, Root);
         });
}

} // namespace vtidy

#include "program/Includes.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;
namespace path = llvm::sys::path;

Includes::Includes(llvm::ArrayRef<const FileWords *> All) {
  // Some file systems ignore case.
  llvm::StringMap<llvm::SmallVector<StringRef, 1>> ByName;
  for (const FileWords *File : All)
    ByName[path::filename(File->Path).lower()].push_back(File->Path);
  for (const FileWords *File : All)
    for (StringRef Header : File->Includes) {
      if (Header.empty()) {
        Unbounded.push_back(idOf(File->Path));
        continue;
      }
      auto Named = ByName.find(path::filename(Header).lower());
      if (Named == ByName.end())
        continue;
      // Where no path ends as written, the build may have copied the header.
      auto Fits = [&](StringRef Path) { return Path.ends_with(Header); };
      bool AnyFits = llvm::any_of(Named->second, Fits);
      for (StringRef Path : Named->second)
        if (!AnyFits || Fits(Path))
          DirectIncluders[idOf(Path)].push_back(idOf(File->Path));
    }
}

const Includes::FileSet &Includes::includersOf(Id File) {
  FileSet &Found = Includers[File];
  if (!Found.insert(File))
    return Found;
  Found.insert(Unbounded.begin(), Unbounded.end());
  for (size_t I = 0; I < Found.size(); ++I)
    for (Id Each : lookUp(DirectIncluders, Found[I]))
      Found.insert(Each);
  return Found;
}

bool Includes::canMeet(Id File, Id Other) {
  const FileSet &Ours = includersOf(File);
  return llvm::any_of(includersOf(Other),
                      [&](Id Each) { return Ours.contains(Each); });
}

} // namespace vtidy

#include "program/Includes.h"
#include "facts/Paths.h"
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
      // A header that includes by macro offers its users a place for their own.
      if (Header.empty() && isSourceFile(File->Path))
        Unbounded.push_back(idOf(File->Path));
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
  for (size_t I = 0; I < Found.size(); ++I)
    for (Id Each : lookUp(DirectIncluders, Found[I]))
      Found.insert(Each);
  Found.insert(Unbounded.begin(), Unbounded.end());
  return Found;
}

bool Includes::canMeet(Id File, Id Other) {
  const FileSet &Ours = includersOf(File);
  return llvm::any_of(includersOf(Other), [&](Id Each) {
    return Ours.contains(Each) && (Each == File || Each == Other ||
                                   !llvm::is_contained(Unbounded, Each));
  });
}

} // namespace vtidy

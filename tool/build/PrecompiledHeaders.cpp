#include "build/PrecompiledHeaders.h"
#include "facts/Paths.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;
namespace path = llvm::sys::path;

/// The name by which `-include` finds `NAME.gch`, or any file in a folder of
/// that name. Any other output has only its own path.
static std::string includedAs(StringRef Output) {
  for (StringRef Path : {Output, path::parent_path(Output)})
    if (Path.consume_back(".gch") || Path.consume_back(".pch"))
      return realPath(Path);
  return Output.empty() ? "" : realPath(Output);
}

/// An `#include` finds `NAME.gch` in a folder that has no `NAME`.
static void addSourceFolders(Command &C,
                             const llvm::StringMap<std::string> &Sources) {
  std::set<std::string> Searched, Wanted;
  for (StringRef Folder : includeFoldersOf(C))
    Searched.insert(realPath(absolutePath(Folder, C.Directory)));
  for (const auto &[Name, Source] : Sources)
    if (path::filename(Name) == path::filename(Source) &&
        Searched.contains(path::parent_path(Name).str()) &&
        !llvm::sys::fs::exists(Name))
      Wanted.insert(("-idirafter" + path::parent_path(Source)).str());
  llvm::append_range(C.Arguments, Wanted);
}

void usePrecompiledSources(llvm::MutableArrayRef<Command> Commands) {
  llvm::StringMap<std::string> Sources;
  for (const Command &C : Commands)
    for (const std::string &Output : C.Objects)
      // CMake compiles an empty source, and names the header to each unit too.
      if (!isSourceFile(C.File))
        Sources[includedAs(Output)] = C.File;

  for (Command &C : Commands) {
    if (!Sources.empty())
      addSourceFolders(C, Sources);
    std::vector<std::string> &Flags = C.Arguments;
    bool NamesSource = false;
    std::string Own = includedAs(C.Precompiled);
    // After reduce(), each is `-Xclang -include -Xclang NAME`.
    for (size_t I = 0; I + 2 < Flags.size(); ++I) {
      if (Flags[I] != "-include")
        continue;
      std::vector<StringRef> Folders = includeFoldersOf(C);
      Folders.insert(Folders.begin(), ".");
      for (StringRef Folder : Folders) {
        std::string Path = realPath(
            absolutePath(Flags[I + 2], absolutePath(Folder, C.Directory)));
        NamesSource |= Path == Own;
        if (auto Source = Sources.find(Path); Source != Sources.end()) {
          Flags[I + 2] = Source->second;
          break;
        }
        if (llvm::sys::fs::is_regular_file(Path))
          break;
      }
    }
    if (C.Precompiled.empty() || NamesSource)
      continue;
    // With no command for it, the source may still lie beside it.
    if (std::string Source = Sources.contains(Own) ? Sources[Own] : Own;
        isHeaderFile(Source) && llvm::sys::fs::exists(Source))
      Flags.insert(Flags.begin() + 1,
                   {"-Xclang", "-include", "-Xclang", Source});
  }
}

} // namespace vtidy

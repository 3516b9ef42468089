#include "build/PrecompiledHeaders.h"
#include "facts/Paths.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;

/// The name by which `-include` finds `NAME.gch`, or any file in a folder of
/// that name; "" for any other output.
static std::string includedAs(StringRef Output) {
  for (StringRef Path : {Output, llvm::sys::path::parent_path(Output)})
    if (Path.consume_back(".gch") || Path.consume_back(".pch"))
      return realPath(Path);
  return "";
}

void usePrecompiledSources(llvm::MutableArrayRef<Command> Commands) {
  llvm::StringMap<std::string> Sources;
  for (const Command &C : Commands)
    for (const std::string &Output : C.Objects)
      // CMake compiles an empty source, and names the header to each unit too.
      if (std::string Name = includedAs(Output);
          !Name.empty() && !isSourceFile(C.File))
        Sources[Name] = C.File;

  for (Command &C : Commands) {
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

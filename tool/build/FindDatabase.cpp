#include "build/FindDatabase.h"
#include "build/BuildFolder.h"
#include "facts/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

llvm::Error withAdvice(const llvm::Twine &Problem) {
  return llvm::createStringError(
      Problem + "\nTo make a compile database:\n"
                "  CMake   cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON\n"
                "  Meson   meson setup build\n"
                "  others  bear -- make\n"
                "Name its folder with -p, or give flags: vtidy check a.cpp -- "
                "-std=c++17");
}

static std::vector<std::string> subfoldersOf(StringRef Folder) {
  std::vector<std::string> Found;
  std::error_code Fault;
  for (fs::directory_iterator It(Folder, Fault), End; It != End && !Fault;
       It.increment(Fault))
    if (fs::is_directory(It->path()))
      Found.push_back(It->path());
  llvm::sort(Found);
  return Found;
}

/// Where a database for the sources in `Folder` may lie, the likeliest first.
static std::vector<std::string> placesFor(StringRef Folder) {
  std::vector<std::string> Places{Folder.str(), absolutePath("build", Folder)};
  std::vector<std::string> Below = subfoldersOf(Folder), Others, Deeper;
  for (const std::string &Each : Below) {
    StringRef Name = llvm::sys::path::filename(Each);
    if (Name.starts_with("build") || Name == "out")
      Places.push_back(Each);
    else if (Name.starts_with("cmake-build") ||
             Name.ltrim("._").equals_insensitive("build"))
      Others.push_back(Each);
  }
  llvm::append_range(Places, Others);
  // Presets give each configuration a folder, as in `out/build/linux`.
  for (const std::string &Top : llvm::drop_begin(Places))
    if (!fs::exists(Top + "/CMakeLists.txt"))
      for (const std::string &Each : subfoldersOf(Top)) {
        Deeper.push_back(Each);
        if (StringRef(Each).ends_with("/build"))
          llvm::append_range(Deeper, subfoldersOf(Each));
      }
  llvm::append_range(Places, Deeper);
  if (fs::exists(Folder + "/CMakeLists.txt") ||
      fs::exists(Folder + "/meson.build"))
    llvm::copy_if(Below, std::back_inserter(Places), isBuildFolder);
  return Places;
}

/// The real path of the first of the folders' databases, or "".
static std::string firstIn(llvm::ArrayRef<std::string> Folders) {
  for (const std::string &Folder : Folders)
    if (std::string Path = absolutePath(DatabaseName, Folder); fs::exists(Path))
      return realPath(Path);
  std::string Flags = absolutePath(FlagsName, realPath(Folders.front()));
  return fs::exists(Flags) ? Flags : "";
}

llvm::Expected<std::string> findDatabase(StringRef Given) {
  if (fs::is_regular_file(Given))
    return realPath(Given);
  if (!Given.empty()) {
    if (std::string Path = firstIn(Given.str()); !Path.empty())
      return Path;
    return llvm::make_error<NoDatabase>("no " + DatabaseName + " in '" + Given +
                                        "'");
  }
  std::string Start = realPath(".");
  for (StringRef Folder = Start; !Folder.empty();
       Folder = llvm::sys::path::parent_path(Folder))
    if (std::string Path = firstIn(placesFor(Folder)); !Path.empty())
      return Path;
  return llvm::make_error<NoDatabase>(
      "no " + DatabaseName + " here, in a build folder, or further up");
}

} // namespace vtidy

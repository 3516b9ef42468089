#include "build/BuildFolder.h"
#include "build/Ninja.h"
#include "facts/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <set>

namespace vtidy {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

bool isBuildFolder(StringRef Folder) {
  return fs::exists(Folder + "/meson-private") ||
         (fs::exists(Folder + "/CMakeCache.txt") &&
          !fs::exists(Folder + "/CMakeLists.txt"));
}

/// Takes the quoted words that `Text` starts with.
static void takeQuoted(StringRef &Text, std::vector<std::string> &Words) {
  for (Text = Text.ltrim(); Text.consume_front("\""); Text = Text.ltrim()) {
    auto [Word, Rest] = Text.split('"');
    Words.push_back(Word.str());
    Text = Rest;
  }
}

InstallScript parseInstallScript(StringRef Text) {
  // CMake writes the script itself, so it has only these shapes:
  //   file(INSTALL DESTINATION "..." TYPE FILE FILES "a.h" "b.h")
  //   include("sub/cmake_install.cmake")
  InstallScript Result;
  while (!(Text = Text.ltrim()).empty()) {
    if (Text.consume_front("include(")) {
      takeQuoted(Text, Result.Scripts);
    } else if (StringRef Line = Text.split('\n').first;
               Line.starts_with("file(INSTALL ") && Line.contains(" FILES")) {
      Text = Text.split(" FILES").second;
      takeQuoted(Text, Result.Installed);
    }
    Text = Text.split('\n').second;
  }
  return Result;
}

static std::string readOrEmpty(const llvm::Twine &Path) {
  auto Text = llvm::MemoryBuffer::getFile(Path);
  return Text ? (*Text)->getBuffer().str() : "";
}

std::string sourceTreeOf(StringRef Folder) {
  std::string Cache = readOrEmpty(Folder + "/CMakeCache.txt");
  StringRef Tree = StringRef(Cache)
                       .split("\nCMAKE_HOME_DIRECTORY:INTERNAL=")
                       .second.split('\n')
                       .first.rtrim();
  auto Meson = llvm::expectedToOptional(
      llvm::json::parse(readOrEmpty(Folder + "/meson-info/meson-info.json")));
  const llvm::json::Object *Info = Meson ? Meson->getAsObject() : nullptr;
  if (const auto *Folders = Info ? Info->getObject("directories") : nullptr)
    Tree = Folders->getString("source").value_or("");
  return fs::is_directory(Tree) ? realPath(Tree) : "";
}

std::vector<std::string> findInstalled(StringRef Folder) {
  std::vector<std::string> Installed;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Scripts;
  Scripts.insert(absolutePath("cmake_install.cmake", Folder));
  for (size_t I = 0; I < Scripts.size(); ++I) {
    InstallScript Script = parseInstallScript(readOrEmpty(Scripts[I]));
    llvm::append_range(Installed, Script.Installed);
    Scripts.insert(Script.Scripts.begin(), Script.Scripts.end());
  }

  auto Meson = llvm::expectedToOptional(llvm::json::parse(
      readOrEmpty(Folder + "/meson-info/intro-installed.json")));
  if (const llvm::json::Object *Plan = Meson ? Meson->getAsObject() : nullptr)
    for (const auto &[From, To] : *Plan)
      Installed.push_back(From.str());

  llvm::erase_if(Installed, [](StringRef Path) {
    return !isHeaderFile(Path) && !fs::is_directory(Path);
  });
  for (std::string &Path : Installed)
    Path = realPath(Path);
  return Installed;
}

/// CMake's Ninja Multi-Config writes a `build-CONFIG.ninja` for each.
static std::vector<std::string> findConfigurations(StringRef Folder) {
  std::vector<std::string> Found;
  std::error_code Fault;
  for (fs::directory_iterator It(Folder, Fault), End; It != End && !Fault;
       It.increment(Fault))
    if (StringRef Name = llvm::sys::path::filename(It->path());
        Name.starts_with("build-") && Name.ends_with(".ninja"))
      Found.push_back(Name.str());
  llvm::sort(Found);
  return Found;
}

BuildSteps readSteps(StringRef Folder) {
  BuildSteps Steps;
  NinjaBuild Ninja = readNinja(
      [&](StringRef Path) { return readOrEmpty(absolutePath(Path, Folder)); },
      findConfigurations(Folder));
  for (const std::string &Script : Ninja.LinkCommands)
    llvm::append_range(Steps.Links, parseLinkCommands(Script, Folder.str()));
  for (const std::string &Path : Ninja.Generated)
    Steps.Generated.push_back(realPath(absolutePath(Path, Folder)));

  // Each line is `FOLDER/CMakeFiles/TARGET.dir`, and the command runs in
  // FOLDER.
  std::string Targets =
      readOrEmpty(Folder + "/CMakeFiles/TargetDirectories.txt");
  for (StringRef Line : llvm::split(Targets, '\n'))
    llvm::append_range(
        Steps.Links,
        parseLinkCommands(readOrEmpty(Line.rtrim() + "/link.txt"),
                          Line.rsplit("/CMakeFiles/").first.str()));
  return Steps;
}

} // namespace vtidy

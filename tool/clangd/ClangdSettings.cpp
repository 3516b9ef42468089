#include "clangd/ClangdSettings.h"
#include "facts/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace vtidy {

using llvm::StringRef;
namespace yaml = llvm::yaml;

/// From a dotted key, such as `If.PathMatch`, to its values.
using Fragment = llvm::StringMap<std::vector<std::string>>;

static void flatten(yaml::Node *Value, const std::string &Key, Fragment &Into) {
  llvm::SmallString<64> Storage;
  if (auto *Scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(Value))
    Into[Key].push_back(Scalar->getValue(Storage).str());
  else if (auto *List = llvm::dyn_cast_or_null<yaml::SequenceNode>(Value))
    for (yaml::Node &Item : *List)
      flatten(&Item, Key, Into);
  else if (auto *Map = llvm::dyn_cast_or_null<yaml::MappingNode>(Value))
    for (yaml::KeyValueNode &Pair : *Map)
      if (auto *Name = llvm::dyn_cast_or_null<yaml::ScalarNode>(Pair.getKey()))
        flatten(Pair.getValue(),
                (Key.empty() ? "" : Key + ".") + Name->getValue(Storage).str(),
                Into);
}

/// The paths in the configuration start at `Folder`.
static void applyConfiguration(const llvm::Twine &Path, StringRef Folder,
                               StringRef File, std::string &Database) {
  auto Text = llvm::MemoryBuffer::getFile(Path);
  if (!Text)
    return;
  // clangd itself reports what is wrong with the file.
  llvm::SourceMgr Manager;
  Manager.setDiagHandler([](const llvm::SMDiagnostic &, void *) {});
  std::string Tested = Folder.empty() ? File.str() : storedPath(File, Folder);
  auto Matches = [&](const std::string &Pattern) {
    return llvm::Regex("^(" + Pattern + ")$").match(Tested);
  };
  for (yaml::Document &Each : yaml::Stream((*Text)->getBuffer(), Manager)) {
    Fragment Says;
    flatten(Each.getRoot(), "", Says);
    if ((Says.contains("If.PathMatch") &&
         llvm::none_of(Says["If.PathMatch"], Matches)) ||
        llvm::any_of(Says["If.PathExclude"], Matches))
      continue;
    for (const std::string &Value : Says["CompileFlags.CompilationDatabase"])
      Database = Value == "Ancestors" || Value == "None"
                     ? ""
                     : absolutePath(Value, Folder);
  }
}

std::string findClangdDatabase(StringRef File) {
  std::vector<StringRef> Folders;
  for (StringRef Folder = File;
       !(Folder = llvm::sys::path::parent_path(Folder)).empty();)
    Folders.push_back(Folder);
  std::string Database;
  for (StringRef Folder : llvm::reverse(Folders))
    applyConfiguration(Folder + "/.clangd", Folder, File, Database);
  if (llvm::SmallString<128> Own; llvm::sys::path::user_config_directory(Own))
    applyConfiguration(Own + "/clangd/config.yaml", "", File, Database);
  return Database;
}

} // namespace vtidy

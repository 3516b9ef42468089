// Finds the code that no unit compiled, and has it outlined.

#include "build/BuildFolder.h"
#include "collect/Outline.h"
#include "facts/Paths.h"
#include "program/Files.h"
#include "scan/Scanner.h"
#include "llvm/Support/FileSystem.h"

namespace vtidy {

using llvm::StringRef;

/// Adds the C++ files below a folder, and a listing of each folder on the way.
/// Excluded folders count too: vendored code can derive from a project class.
static void walk(const Project &Tree, const std::string &Folder,
                 std::set<std::string> &Paths, std::vector<Input> &Listings) {
  std::string Absolute = absolutePath(Folder, Tree.Root);
  if (!Folder.empty() && (llvm::is_contained(Tree.Layout.Folders, Folder) ||
                          isBuildFolder(Absolute)))
    return;
  Id Stamp = stampOf(Absolute);
  std::vector<std::string> Names = listFolder(Absolute);
  Listings.push_back({Folder, Input::Kind::Listing, digestOf(Names), Stamp});
  for (StringRef Name : Names)
    if (Name.consume_back("/"))
      walk(Tree, absolutePath(Name, Folder), Paths, Listings);
    else if (std::string Path = absolutePath(Name, Absolute);
             !llvm::sys::fs::is_symlink_file(Path))
      Paths.insert(absolutePath(Name, Folder));
    else if (llvm::sys::fs::is_regular_file(Path))
      Paths.insert(storedPath(realPath(Path), Tree.Root));
}

static UnitResult lexFile(FileCache &From, StringRef Path,
                          llvm::ArrayRef<Range> Uncompiled) {
  UnitResult Result;
  if (llvm::ErrorOr<StringRef> Text = From.read(absolutePath(Path, From.Root)))
    Result.add(outline(Path, *Text, Uncompiled));
  else
    Result.Failure = "cannot be read: " + Text.getError().message();
  Result.Inputs = From.takeInputs();
  return Result;
}

llvm::Expected<std::vector<Unit>> Scanner::lex(llvm::ArrayRef<Unit> Units,
                                               const EditedTexts &Edited) {
  auto FactSets = Known.factsOf(Units, Detail::Checks);
  if (!FactSets)
    return FactSets.takeError();
  Scope Everything;
  Files Read(*FactSets, Everything);
  std::set<std::string> Paths;
  UnitResult Folders;
  walk(Tree, "", Paths, Folders.Inputs);
  for (StringRef Path : Read.read())
    Paths.insert(Path.str());
  for (const Unit &Each : Units)
    Paths.insert(Each.File);

  auto UncompiledIn = [&](StringRef Path) {
    static constexpr Range Whole{0, UINT32_MAX};
    return Read.wasRead(idOf(Path)) ? Read.skipped(idOf(Path))
                                    : llvm::ArrayRef(Whole);
  };
  std::vector<Unit> Lexed;
  std::vector<size_t> Stale;
  for (const std::string &Path : Paths) {
    Id Key = combine(idOf(Path), idOf(encode(UncompiledIn(Path).vec())));
    const Unit *Cached =
        Edited.contains(Path) ? nullptr : Known.recall(Key, Detail::Checks);
    if (!Cached)
      Stale.push_back(Lexed.size());
    Lexed.push_back(Cached ? *Cached : Unit{.Key = Key, .File = Path});
  }
  auto Source = llvm::makeIntrusiveRefCnt<FileCache>(Tree.Root, Edited);
  if (llvm::Error Fault = runJobs(
          Pool, "lexing", Stale.size(),
          [&](size_t Job) {
            StringRef Path = Lexed[Stale[Job]].File;
            return encode(lexFile(*Source, Path, UncompiledIn(Path)));
          },
          [&](size_t Job, llvm::Expected<std::string> Reply) {
            Unit &Head = Lexed[Stale[Job]];
            Head = Known.add(Head, resultOf(std::move(Reply)));
          }))
    return Fault;

  Id Key = Id::None;
  for (const Input &Listing : Folders.Inputs)
    Key = combine(Key, Listing.key());
  const Unit *Cached = Known.recall(Key, Detail::Checks);
  Lexed.push_back(Cached ? *Cached : Known.add({.Key = Key}, Folders));
  return Lexed;
}

} // namespace vtidy

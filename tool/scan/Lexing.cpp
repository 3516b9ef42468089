// Finds the text that no unit compiled, and has its words indexed.

#include "collect/CodeLines.h"
#include "collect/WordIndex.h"
#include "facts/Paths.h"
#include "facts/TextKinds.h"
#include "program/Files.h"
#include "scan/Scanner.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace {

/// How a file is to be read.
enum class Reading : uint8_t {
  /// As its name and text suggest.
  Guess,
  /// The build compiles it as C, so it may hold `main`.
  C,
  /// A unit reads it, or an `#include` names it.
  Code,
};

using Readings = std::map<std::string, Reading>;

} // namespace

static UnitResult indexFile(FileCache &From, StringRef Path, Reading How,
                            llvm::ArrayRef<Range> Uncompiled) {
  std::string Absolute = absolutePath(Path, From.Root);
  if (Id Stamp = stampOf(Absolute); How == Reading::Guess &&
                                    !From.Edited.Texts.contains(Path.str()) &&
                                    isInert(Absolute))
    return {.Inputs = {{Path.str(), Input::Kind::Inert, Id::None, Stamp}}};
  UnitResult Result;
  std::string Storage;
  if (llvm::ErrorOr<StringRef> Bytes = From.read(Absolute)) {
    StringRef Text = decodeText(*Bytes, Storage);
    bool IsCode =
        How == Reading::Code ||
        (How == Reading::Guess && classifyText(Path, Text) == TextKind::Code);
    Facts Words =
        IsCode ? indexCode(Path, Text, Uncompiled) : indexProse(Path, Text);
    Result.add(Words);
    for (const FileWords &File : Words.Words)
      Result.Text = {File.Includes,
                     How == Reading::Code ? encode(findCodeLines(*Bytes)) : ""};
  } else {
    Result.Failure = "cannot be read: " + Bytes.getError().message();
  }
  Result.Inputs = From.takeInputs();
  return Result;
}

/// The include folders that belong to the project or its builds.
static std::set<std::string> findIncludeFolders(const Project &Tree) {
  std::set<std::pair<StringRef, StringRef>> Written;
  for (const Command &C : Tree.Commands)
    for (StringRef Folder : includeFoldersOf(C))
      Written.emplace(C.Directory, Folder);
  std::set<std::string> Folders;
  for (auto [Directory, Folder] : Written)
    if (std::string Real = realPath(absolutePath(Folder, Directory));
        isWithin(Real, Tree.Root) ||
        llvm::any_of(Tree.Databases, [&](StringRef Database) {
          return isWithin(Real,
                          path::parent_path(absolutePath(Database, Tree.Root)));
        }))
      Folders.insert(Real);
  return Folders;
}

/// The files that the texts include, but that are not in `Indexed`: generated
/// ones in a build folder, and those whose name does not say C++.
static Readings findIncluded(llvm::ArrayRef<Unit> Lexed,
                             llvm::StringSet<> &Indexed, const Project &Tree) {
  for (const Unit &File : Lexed)
    if (File.Text)
      Indexed.insert(path::filename(File.File));
  std::set<std::string> Folders = findIncludeFolders(Tree);
  Readings Found;
  auto Try = [&](StringRef Header, StringRef Folder) {
    if (std::string Path = absolutePath(Header, Folder);
        llvm::sys::fs::is_regular_file(Path))
      Found[storedPath(realPath(Path), Tree.Root)] = Reading::Code;
  };
  for (const Unit &File : Lexed)
    if (File.Text)
      for (StringRef Header : File.Text->Includes)
        if (!Header.empty() && !path::is_absolute(Header) &&
            Indexed.insert(path::filename(Header)).second) {
          Try(Header, path::parent_path(absolutePath(File.File, Tree.Root)));
          for (StringRef Folder : Folders)
            Try(Header, Folder);
        }
  return Found;
}

static llvm::Expected<std::vector<Unit>> indexFiles(Scanner &Scan,
                                                    const Readings &Paths,
                                                    const Files &Read,
                                                    const EditedFiles &Edited) {
  auto UncompiledIn = [&](StringRef Path) {
    return Read.wasRead(idOf(Path)) ? Read.skipped(idOf(Path))
                                    : llvm::ArrayRef(WholeFile);
  };
  std::vector<Unit> Lexed;
  std::vector<size_t> Stale;
  std::vector<std::string> StaleFiles;
  auto Source = llvm::makeIntrusiveRefCnt<FileCache>(Scan.Tree.Root, Edited);
  for (const auto &[Path, How] : Paths) {
    if (Edited.Absent.contains(Path) ||
        (Edited.Links.contains(Path) && !Read.wasRead(idOf(Path))))
      continue;
    Id Key = combine(combine(idOf(Path), Id(How)),
                     idOf(encode(UncompiledIn(Path).vec())));
    const Unit *Cached = Scan.Known.recall(Key, Detail::Checks, *Source);
    // Whether a file can be read is not among its inputs.
    if (!Cached || !Cached->Failure.empty()) {
      Stale.push_back(Lexed.size());
      StaleFiles.push_back(Path);
      Cached = nullptr;
    }
    Lexed.push_back(Cached ? *Cached : Unit{.Key = Key, .File = Path});
  }
  if (llvm::Error Fault = runJobs(
          Scan.Pool, "lexing", StaleFiles,
          [&](size_t Job) {
            const std::string &Path = StaleFiles[Job];
            return encode(
                indexFile(*Source, Path, Paths.at(Path), UncompiledIn(Path)));
          },
          [&](size_t Job, llvm::Expected<std::string> Reply) {
            Unit &Head = Lexed[Stale[Job]];
            Head = Scan.Known.add(Head, resultOf(std::move(Reply)));
            Scan.Known.remember(Head);
          }))
    return Fault;
  return Lexed;
}

/// A unit with no facts, by which a new file makes the index stale.
static Unit listingOf(FactStore &Known, const std::string &Folder,
                      Input::Kind What, FileCache &Disk) {
  Id Key = combine(Id(What), idOf(Folder));
  if (const Unit *Cached = Known.recall(Key, Detail::Checks, Disk))
    return *Cached;
  Unit Listing = Known.add(
      {.Key = Key}, {.Inputs = {observeListing(Folder, What, Known.Root)}});
  Known.remember(Listing);
  return Listing;
}

llvm::Expected<std::vector<Unit>> Scanner::lex(llvm::ArrayRef<Unit> Units,
                                               const Checkout &Around,
                                               const EditedFiles &Edited) {
  llvm::TimeTraceScope Span("lexing");
  auto FactSets = Known.fileRecordsOf(Units);
  if (!FactSets)
    return FactSets.takeError();
  Scope Everything;
  Files Read(*FactSets, Everything);
  std::vector<Unit> Lexed;
  FileCache Disk(Tree.Root);
  for (const auto &[Folder, What] : Around.Folders)
    Lexed.push_back(listingOf(Known, Folder, What, Disk));

  Readings Paths;
  for (const std::string &Path : Around.Files)
    Paths[Path] = Reading::Guess;
  for (const Command &C : Tree.Commands)
    if (C.Written == Command::Language::C)
      Paths[storedPath(realPath(C.File), Tree.Root)] = Reading::C;
  for (StringRef Path : Read.read())
    Paths[Path.str()] = Reading::Code;
  for (const Unit &Each : Units)
    Paths[Each.File] = Reading::Code;

  for (llvm::StringSet<> Indexed; !Paths.empty();) {
    llvm::Expected<std::vector<Unit>> More =
        indexFiles(*this, Paths, Read, Edited);
    if (!More)
      return More.takeError();
    Paths = findIncluded(*More, Indexed, Tree);
    llvm::move(*More, std::back_inserter(Lexed));
  }
  return Lexed;
}

} // namespace vtidy

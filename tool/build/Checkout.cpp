#include "build/Checkout.h"
#include "build/BuildFolder.h"
#include "build/Subprocess.h"
#include "facts/Paths.h"
#include "facts/TextKinds.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <csignal>

namespace vtidy {

using llvm::StringRef;
using llvm::sys::Process;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static bool isLicence(StringRef Name) {
  return llvm::any_of(
      llvm::ArrayRef<StringRef>{"licen", "copying", "copyright", "unlicense"},
      [&](StringRef Start) { return Name.starts_with_insensitive(Start); });
}

static bool liesAmongDependencies(StringRef Folder) {
  StringRef Parent = path::parent_path(Folder);
  return std::any_of(
      path::begin(Parent), path::end(Parent), [](StringRef Name) {
        return llvm::is_contained({"contrib", "deps", "extern"}, Name);
      });
}

namespace {

class CheckoutReader {
public:
  CheckoutReader(StringRef Root, Build &Layout) : Root(Root), Layout(Layout) {}

  void addIgnored(llvm::ArrayRef<std::string> Sources);
  void addTracked();
  void addHiddenByHook(StringRef Top);
  void walk(const std::string &Folder, bool Foreign);

  Checkout Result;

private:
  std::vector<std::string> listFiles(llvm::ArrayRef<StringRef> Options);
  void addFile(const std::string &Path);
  void addSubmodule(StringRef Path);

  StringRef Root;
  Build &Layout;
  std::set<std::string, std::less<>> Ignored;
};

} // namespace

std::vector<std::string>
CheckoutReader::listFiles(llvm::ArrayRef<StringRef> Options) {
  std::vector<StringRef> Question{"ls-files", "-z"};
  llvm::append_range(Question, Options);
  auto Answer = llvm::expectedToOptional(askGit(Root, Question));
  if (!Answer) {
    Layout.Unread.push_back({".git", "is unknown as `git ls-files` fails"});
    return {};
  }
  llvm::SmallVector<StringRef> Lines;
  StringRef(*Answer).split(Lines, '\0', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return {Lines.begin(), Lines.end()};
}

void CheckoutReader::addIgnored(llvm::ArrayRef<std::string> Sources) {
  std::vector<std::string> Paths =
      listFiles({"--others", "--ignored", "--exclude-standard", "--directory"});
  for (std::string &Path : Paths)
    Path = StringRef(Path).rtrim('/').str();
  llvm::sort(Paths);
  // A project may lie in an ignored folder of another, such as a home folder.
  if (llvm::all_of(Sources, [&](StringRef Source) {
        return isWithinAny(storedPath(Source, Root), Paths);
      })) {
    llvm::erase_if(Paths, [&](StringRef Path) {
      return llvm::any_of(Sources, [&](StringRef Source) {
        return isWithin(storedPath(Source, Root), Path);
      });
    });
  }
  for (const std::string &Path : Paths) {
    Ignored.insert(Path);
    // Object files come and go with each build.
    if (hasCodeExtension(Path) || !path::has_extension(Path) ||
        fs::is_directory(absolutePath(Path, Root)))
      Layout.Foreign.push_back(Path);
  }
}

void CheckoutReader::addFile(const std::string &Path) {
  std::string Absolute = absolutePath(Path, Root);
  if (!fs::is_symlink_file(Absolute))
    Result.Files.insert(Path);
  else if (fs::is_regular_file(Absolute))
    Result.Files.insert(storedPath(realPath(Absolute), Root));
}

void CheckoutReader::addSubmodule(StringRef Path) {
  Layout.Foreign.push_back(Path.str());
  std::error_code Fault;
  if (fs::directory_iterator(absolutePath(Path, Root), Fault) ==
          fs::directory_iterator() &&
      !liesAmongDependencies(Path))
    Layout.Unread.push_back({Path.str(),
                             "lies in a submodule that is not checked out",
                             /*Submodule=*/true});
}

void CheckoutReader::addTracked() {
  // Each line is "TAG MODE HASH STAGE\tPATH".
  for (StringRef Line : listFiles({"-t", "--stage"})) {
    auto [Head, Path] = Line.split('\t');
    if (Head.substr(2).starts_with("160000")) {
      addSubmodule(Path);
      continue;
    }
    if (Result.Files.contains(Path.str()) || isWithinAny(Path, Layout.Folders))
      continue;
    if (fs::exists(absolutePath(Path, Root)) ||
        fs::is_symlink_file(absolutePath(Path, Root)))
      addFile(Path.str());
    else if (hasCodeExtension(Path) || !path::has_extension(Path))
      Layout.Unread.push_back(
          {Path.str(), Head.starts_with("S")
                           ? "is left out of this sparse checkout"
                           : "git tracks, but is missing,"});
  }
}

/// pre-commit keeps unstaged changes in `patchTIME-PID` while its hooks run.
static bool preCommitHidesChanges() {
  if (!Process::GetEnv("PRE_COMMIT"))
    return false;
  std::string Folder =
      Process::GetEnv("PRE_COMMIT_HOME")
          .value_or(
              Process::GetEnv("XDG_CACHE_HOME")
                  .value_or(Process::GetEnv("HOME").value_or("") + "/.cache") +
              "/pre-commit");
  std::error_code Fault;
  for (fs::directory_iterator It(Folder, Fault), End; It != End && !Fault;
       It.increment(Fault)) {
    StringRef Name = path::filename(It->path());
    pid_t Owner = 0;
    if (Name.starts_with("patch") &&
        llvm::to_integer(Name.rsplit('-').second, Owner) && Owner > 0 &&
        ::kill(Owner, 0) == 0)
      return true;
  }
  return false;
}

void CheckoutReader::addHiddenByHook(StringRef Top) {
  if (preCommitHidesChanges() ||
      fs::exists(Top + "/.git/lint-staged_unstaged.patch") ||
      (Process::GetEnv("GIT_INDEX_FILE") &&
       fs::exists(Top + "/.git/info/lefthook-unstaged.patch")))
    Layout.Unread.push_back(
        {"", "is unstaged, and hidden while this hook runs,"});
}

/// Excluded and foreign folders count too: their code can derive from a project
/// class. Of the foreign ones, only files that are C++ by name are taken.
void CheckoutReader::walk(const std::string &Folder, bool Foreign) {
  std::string Absolute = absolutePath(Folder, Root);
  if (!Folder.empty() &&
      (llvm::is_contained(Layout.Folders, Folder) || isBuildFolder(Absolute)))
    return;
  if (!Folder.empty() && fs::exists(Absolute + "/.git")) {
    Layout.Foreign.push_back(Folder);
    Foreign = true;
  }
  Result.Folders[Folder] =
      Foreign ? Input::Kind::Listing : Input::Kind::TextListing;
  std::error_code Fault;
  for (fs::directory_iterator It(Absolute, Fault, /*follow_symlinks=*/false),
       End;
       It != End && !Fault; It.increment(Fault)) {
    StringRef Name = path::filename(It->path());
    std::string Path = absolutePath(Name, Folder);
    bool NotOurs = Foreign || Ignored.contains(Path);
    if (Name.starts_with("."))
      continue;
    if (It->type() == fs::file_type::directory_file)
      walk(Path, NotOurs);
    else if (!NotOurs || hasCodeExtension(Name))
      addFile(Path);
    if (isLicence(Name) && liesAmongDependencies(Folder))
      Layout.Bundled.push_back(Folder);
  }
  if (Fault && !Foreign)
    Layout.Unread.push_back({Folder, "lies in a folder that cannot be read"});
}

Checkout readCheckout(StringRef Root, llvm::ArrayRef<std::string> Sources,
                      Build &Layout) {
  CheckoutReader Reader(Root, Layout);
  std::string Top = findUpwards(Root, ".git");
  if (!Top.empty())
    Reader.addIgnored(Sources);
  Reader.walk("", /*Foreign=*/false);
  if (!Top.empty()) {
    Reader.addTracked();
    Reader.addHiddenByHook(Top);
  }
  // The walk does not enter hidden folders.
  for (StringRef Source : Sources)
    if (std::string Own = Source.contains("/.")
                              ? findUpwards(path::parent_path(Source), ".git")
                              : "";
        Own != Root && isWithin(Own, Root))
      Layout.Foreign.push_back(storedPath(Own, Root));

  for (std::vector<std::string> *Paths : {&Layout.Foreign, &Layout.Bundled}) {
    llvm::sort(*Paths);
    Paths->erase(llvm::unique(*Paths), Paths->end());
  }
  llvm::sort(Layout.Unread,
             [](auto &A, auto &B) { return A.fields() < B.fields(); });
  return std::move(Reader.Result);
}

} // namespace vtidy

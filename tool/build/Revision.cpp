#include "build/Revision.h"
#include "build/Subprocess.h"
#include "facts/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace vtidy {

using llvm::StringRef;

/// The commit's hash. Before the first commit, HEAD is the empty tree.
static llvm::Expected<std::string> resolveRevision(StringRef Root,
                                                   StringRef Name) {
  auto Ask = [&](llvm::ArrayRef<StringRef> Question) {
    return StringRef(
               llvm::expectedToOptional(askGit(Root, Question)).value_or(""))
        .trim()
        .str();
  };
  std::string Shallow = Ask({"rev-parse", "--is-shallow-repository"});
  if (Shallow.empty())
    return llvm::createStringError(
        "--since needs a git checkout, and `git rev-parse` fails in '" + Root +
        "'");
  auto Verify = [&](const llvm::Twine &What) {
    return Ask(
        {"rev-parse", "--verify", "--quiet", "--end-of-options", What.str()});
  };
  // A suffix on the name itself would become a part of `:/message`.
  if (std::string Object = Verify(Name); !Object.empty())
    if (std::string Commit = Verify(Object + "^{commit}");
        !Commit.empty() && llvm::all_of(Commit, llvm::isHexDigit))
      return Commit;
  if (Name == "HEAD")
    return Ask({"hash-object", "-t", "tree", "/dev/null"});
  return llvm::createStringError(
      "--since: git knows no commit '" + Name + "'" +
      (Shallow == "true"
           ? "; this clone is shallow, so fetch more history, as with `git "
             "fetch --unshallow` or `fetch-depth: 0`"
           : ""));
}

/// Takes the text up to a null byte.
static StringRef takeField(StringRef &Text) {
  auto [Field, Rest] = Text.split('\0');
  Text = Rest;
  return Field;
}

static llvm::Error readChanges(StringRef Root, StringRef Commit,
                               EditedFiles &Old) {
  llvm::Expected<std::string> Changes =
      askGit(Root, {"diff-index", "--raw", "-z", "--no-abbrev", "--relative",
                    "--find-renames", "--ignore-submodules", Commit, "--"});
  if (!Changes)
    return Changes.takeError();
  // Each is ":OLD-MODE NEW-MODE OLD-HASH NEW-HASH STATUS", and one or two
  // paths.
  for (StringRef Rest = *Changes; !Rest.empty();) {
    llvm::SmallVector<StringRef, 5> Head;
    takeField(Rest).split(Head, ' ');
    std::string Path = takeField(Rest).str();
    if (Head.size() != 5)
      return llvm::createStringError("cannot read what `git diff-index` says");
    StringRef NewPath = Head[4].starts_with("R") ? takeField(Rest) : "";
    // Links are taken as they are today.
    if (Head[4] == "A" && Head[1].starts_with("100"))
      Old.Absent.insert(Path);
    if (!Head[0].starts_with(":100") || Head[1].starts_with("120"))
      continue;
    if (llvm::Error Fault = askGit(Root, {"cat-file", "blob", Head[2]})
                                .moveInto(Old.Texts[Path]))
      return Fault;
    if (NewPath.empty())
      continue;
    // A new file may have taken the old name.
    if (llvm::sys::fs::exists(absolutePath(Path, Root)))
      Old.Absent.insert(NewPath.str());
    else
      Old.Links[NewPath.str()] = Path;
  }
  return llvm::Error::success();
}

llvm::Expected<Revision> readRevision(StringRef Root, StringRef Name) {
  llvm::Expected<std::string> Commit = resolveRevision(Root, Name);
  if (!Commit)
    return Commit.takeError();
  Revision Old;
  if (llvm::Error Fault = readChanges(Root, *Commit, Old.Files))
    return Fault;
  // In a commit hook, what git does not track is no part of the change either.
  if (llvm::sys::Process::GetEnv("GIT_INDEX_FILE"))
    return Old;
  llvm::Expected<std::string> Others =
      askGit(Root, {"ls-files", "-z", "--others", "--exclude-standard"});
  if (!Others)
    return Others.takeError();
  // git sees no rename until the new name is added.
  llvm::StringMap<StringRef> Deleted;
  for (const auto &[Path, Text] : Old.Files.Texts)
    if (!llvm::sys::fs::exists(absolutePath(Path, Root)))
      Deleted[llvm::sys::path::filename(Path)] = Path;
  for (StringRef Rest = *Others; !Rest.empty();) {
    std::string Path = takeField(Rest).str();
    if (Old.Files.Texts.contains(Path))
      continue;
    if (StringRef Was = Deleted.lookup(llvm::sys::path::filename(Path));
        !Was.empty())
      Old.Files.Links[Path] = Was;
    else
      Old.Untracked.insert(Path);
  }
  return Old;
}

} // namespace vtidy

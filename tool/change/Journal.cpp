#include "change/Journal.h"
#include "Messages.h"
#include "build/Subprocess.h"
#include "facts/Encoding.h"
#include "facts/Paths.h"
#include "facts/Writer.h"
#include "rules/Context.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace vtidy {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace {

/// Unlike the index, a manifest must stay readable for later releases.
struct ManifestEntry {
  std::string Path;
  Id Original = Id::None;
  std::vector<Id> Written;

  VTIDY_FIELDS(Path, Original, Written)
};

} // namespace

constexpr llvm::StringLiteral FirstLine = "vtidy journal 1\n";

static std::optional<std::string> read(const std::string &Path) {
  auto File = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/true,
                                          /*IsVolatile=*/true);
  return File ? std::optional((*File)->getBuffer().str()) : std::nullopt;
}

/// A file's time moves in ticks, of up to two seconds. A source that is written
/// in the tick in which its object file was would not be compiled again.
static void waitForNextTick(int Folder) {
  auto Now = [&] {
    fs::file_status Status;
    return ::futimens(Folder, nullptr) != 0 || fs::status(Folder, Status)
               ? llvm::sys::TimePoint<>()
               : Status.getLastModificationTime();
  };
  constexpr int MostMilliseconds = 2100;
  llvm::sys::TimePoint<> Start = Now();
  for (int I = 0; Folder >= 0 && I < MostMilliseconds && Now() == Start; ++I)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

Journal::Journal(StringRef Root)
    : Root(Root), Folder(absolutePath(".cache/vtidy/journal", Root)),
      Manifest(Folder + "/manifest"),
      HadCache(fs::exists(absolutePath(".cache", Root))) {}

Journal::~Journal() {
  rollBack();
  if (Lock < 0)
    return;
  if (!fs::exists(Manifest))
    removeFolder();
  ::close(Lock);
}

/// The name has no C++ extension, which a build might glob for.
std::string Journal::backupOf(StringRef Path) const {
  return Folder + "/" + llvm::utohexstr(uint64_t(idOf(Path)), true) + ".old";
}

/// Whether the open file is still the one that has this name.
static bool isAt(int File, const std::string &Path) {
  fs::file_status Opened, Named;
  return File >= 0 && !fs::status(File, Opened) && !fs::status(Path, Named) &&
         fs::equivalent(Opened, Named);
}

std::error_code Journal::lock() {
  int Opened =
      ::open(Folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (Opened < 0)
    return llvm::errnoAsErrorCode();
  // The last holder may have removed the folder just before it let go.
  if ((::flock(Opened, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
      !isAt(Opened, Folder)) {
    ::close(Opened);
    return std::make_error_code(std::errc::operation_would_block);
  }
  ::close(std::exchange(Lock, Opened));
  return {};
}

/// The old texts may be of files that only their owner can read.
static std::error_code createPrivateFolder(StringRef Folder) {
  if (std::error_code Fault = fs::create_directories(path::parent_path(Folder)))
    return Fault;
  return fs::create_directory(Folder, /*IgnoreExisting=*/true, fs::owner_all);
}

llvm::Error Journal::open(bool Required) {
  if (std::error_code Fault = createPrivateFolder(Folder)) {
    if (Required)
      return llvm::createFileError(Folder, Fault);
    warn() << "writing without a journal: '" << Folder
           << "': " << Fault.message() << "\n";
    return llvm::Error::success();
  }
  if (std::error_code Fault = lock())
    return Fault == std::errc::operation_would_block
               ? llvm::createStringError("another vtidy is changing this "
                                         "project; no file was written")
               : llvm::createFileError(Folder, Fault);
  if (fs::exists(Manifest))
    return llvm::createStringError(
        "an earlier fix is still to be undone; remove '" + Folder +
        "' to keep the files as they are");
  return llvm::Error::success();
}

llvm::Error Journal::saveManifest() {
  std::vector<ManifestEntry> Entries;
  for (const auto &[Path, Each] : Files)
    Entries.push_back({Path, idOf(Each.Original), Each.Written});
  return writeFile(Manifest, FirstLine.str() + encode(Entries));
}

llvm::Error Journal::loadManifest() {
  std::string Text = read(Manifest).value_or("");
  StringRef Bytes = Text;
  if (!Bytes.consume_front(FirstLine))
    return llvm::createStringError("its manifest cannot be read");
  auto Entries = decode<std::vector<ManifestEntry>>(Bytes, "its manifest");
  if (!Entries)
    return Entries.takeError();
  std::map<std::string, File> Loaded;
  for (ManifestEntry &Each : *Entries) {
    // A journal can arrive in an archive, like any other file.
    if (!isWithin(realPath(absolutePath(Each.Path, Root)), Root))
      return llvm::createStringError("it names a file outside the project");
    std::optional<std::string> Old = read(backupOf(Each.Path));
    if (!Old || idOf(*Old) != Each.Original)
      return llvm::createStringError("its copy of " + Each.Path +
                                     " is damaged");
    // Whichever text the run left, it may have been another than the old one.
    Loaded[Each.Path] = {std::move(*Old), Id::None, std::move(Each.Written)};
  }
  Files = std::move(Loaded);
  return llvm::Error::success();
}

llvm::Error Journal::replace(const std::string &Path, StringRef Text) {
  File &Known = Files.at(Path);
  if (idOf(Text) == Known.Current)
    return llvm::Error::success();
  std::string Absolute = absolutePath(Path, Root);
  std::optional<std::string> Now = read(Absolute);
  if (!Now || idOf(*Now) != Known.Current)
    return llvm::createStringError("it changed while vtidy ran");
  if (llvm::Error Fault = replaceText(Absolute, *Now, Text))
    return Fault;
  Known.Current = idOf(Text);
  return llvm::Error::success();
}

/// Leaves out the name of a file that the user did not ask for.
static std::string reasonOf(llvm::Error Fault) {
  std::string Reason;
  llvm::handleAllErrors(
      std::move(Fault),
      [&](const llvm::FileError &E) { Reason = E.messageWithoutFileInfo(); },
      [&](const llvm::ErrorInfoBase &E) { Reason = E.message(); });
  return Reason;
}

Journal::Failures Journal::write(const Plan &P) {
  EditedTexts Texts = P.texts();
  for (const auto &[Path, Each] : P.Files) {
    File &Known =
        Files.try_emplace(Path, File{Each.Original.str(), idOf(Each.Original)})
            .first->second;
    if (!llvm::is_contained(Known.Written, idOf(Texts[Path])))
      Known.Written.push_back(idOf(Texts[Path]));
  }

  Failures Failed;
  auto FailAll = [&](llvm::Error Fault) {
    std::string Reason = reasonOf(std::move(Fault));
    for (const auto &[Path, Each] : Files)
      Failed.emplace(Path, Reason);
    return Failed;
  };
  if (Lock >= 0) {
    // A build that starts with `git clean -x` removes the folder.
    if (!isAt(Lock, Folder))
      if (llvm::Error Fault = open(/*Required=*/true))
        return FailAll(std::move(Fault));
    if (llvm::Error Fault = createCacheFolder(Folder))
      return FailAll(std::move(Fault));
    for (const auto &[Path, Each] : Files)
      if (read(backupOf(Path)) != Each.Original)
        if (llvm::Error Fault = writeFile(backupOf(Path), Each.Original))
          Failed[Path] = reasonOf(std::move(Fault));
    std::erase_if(Files, [&](const auto &Each) {
      return Failed.contains(Each.first) &&
             Each.second.Current == idOf(Each.second.Original);
    });
    if (llvm::Error Fault = saveManifest())
      return FailAll(std::move(Fault));
  }

  waitForNextTick(Lock);
  for (const auto &[Path, Each] : Files)
    if (llvm::Error Fault =
            replace(Path, Texts.contains(Path) ? Texts[Path] : Each.Original))
      Failed[Path] = toString(std::move(Fault));
  return Failed;
}

std::optional<std::string> Journal::findEdited() const {
  for (const auto &[Path, Each] : Files)
    if (auto Now = read(absolutePath(Path, Root));
        !Now || idOf(*Now) != Each.Current)
      return Path;
  return std::nullopt;
}

llvm::Error Journal::commit() {
  if (isAt(Lock, Folder))
    if (std::error_code Fault = fs::remove(Manifest))
      return llvm::createFileError(Manifest, Fault);
  Files.clear();
  return llvm::Error::success();
}

static bool isCommitted(StringRef Root, StringRef Path, StringRef Text) {
  std::optional<ProcessResult> Answer = llvm::expectedToOptional(capture(
      {"git", "-C", Root, "cat-file", "blob", ("HEAD:./" + Path).str()}));
  return Answer && Answer->Status == 0 && Answer->Output == Text;
}

/// Returns whether the file was written.
llvm::Expected<bool> Journal::restore(const std::string &Path) {
  const File &Known = Files.at(Path);
  std::string Absolute = absolutePath(Path, Root);
  std::optional<std::string> Now = read(Absolute);
  if (Known.Current == idOf(Known.Original) || Now == Known.Original)
    return false;
  // After a kill, the user may have chosen to keep the fixes.
  bool Committed =
      Now && Known.Current == Id::None && isCommitted(Root, Path, *Now);
  if (Now && !Committed && llvm::is_contained(Known.Written, idOf(*Now))) {
    if (llvm::Error Fault = replaceText(Absolute, *Now, Known.Original))
      return Fault;
    return true;
  }

  // The hash keeps apart the copies of several runs, and of files of one name.
  std::string Kept = absolutePath("unrestored", path::parent_path(Folder));
  std::string Copy = llvm::formatv("{0}/{1}.{2:x-8}.old", Kept,
                                   path::filename(Path).take_back(NAME_MAX / 2),
                                   uint32_t(idOf(Known.Original)));
  if (std::error_code Fault = createPrivateFolder(Kept))
    return llvm::createFileError(Kept, Fault);
  if (llvm::Error Fault = createCacheFolder(Kept))
    return Fault;
  if (llvm::Error Fault = writeFile(Copy, Known.Original))
    return Fault;
  warn()
      << "did not restore " << Path << ", which has been "
      << (Committed ? "committed" : "edited")
      << " since vtidy wrote it and may still hold fixes; its old text is in "
      << Copy << "\n";
  return false;
}

/// Returns how many files were written. The manifest stays if one failed.
size_t Journal::rollBack() {
  if (Files.empty())
    return 0;
  waitForNextTick(Lock);
  size_t Restored = 0;
  bool Complete = true;
  for (const auto &[Path, Each] : Files) {
    llvm::Expected<bool> Written = restore(Path);
    if (Written) {
      Restored += size_t(*Written);
      continue;
    }
    Complete = false;
    warn() << "could not restore " << Path << ": "
           << toString(Written.takeError()) << "; its old text is in "
           << backupOf(Path) << ", and the next run will try again\n";
  }
  Files.clear();
  if (Complete && isAt(Lock, Folder))
    std::ignore = fs::remove(Manifest);
  return Restored;
}

/// With --no-cache, no trace of the journal may be left.
void Journal::removeFolder() {
  if (!isAt(Lock, Folder))
    return;
  std::ignore = fs::remove_directories(Folder);
  StringRef Parent = path::parent_path(Folder);
  ::rmdir(Parent.str().c_str());
  if (!HadCache)
    ::rmdir(path::parent_path(Parent).str().c_str());
}

void Journal::recover(StringRef Root) {
  Journal Dead(Root);
  if (!fs::exists(Dead.Manifest))
    return;
  if (Dead.lock() || !fs::exists(Dead.Manifest))
    return;
  if (llvm::Error Fault = Dead.loadManifest()) {
    warn() << "could not undo an unfinished fix from '" << Dead.Folder
           << "': " << toString(std::move(Fault)) << "\n";
    return;
  }
  std::set<std::string> Folders;
  for (const auto &[Path, Each] : Dead.Files)
    Folders.emplace(path::parent_path(realPath(absolutePath(Path, Root))));
  for (const std::string &Each : Folders)
    removeTemporaryFiles(Each);
  if (Dead.Files.empty())
    std::ignore = fs::remove(Dead.Manifest);
  if (size_t Restored = Dead.rollBack())
    say() << "restored " << count(Restored, "file")
          << " that an unfinished `vtidy fix` had changed\n";
}

} // namespace vtidy

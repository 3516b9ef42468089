#include "facts/Writer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <climits>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace vtidy {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace {

struct Request {
  llvm::ArrayRef<StringRef> Text;
  /// What the file must hold up to the last moment.
  std::optional<StringRef> Old;
  bool IsCache = false;
};

} // namespace

constexpr llvm::StringLiteral TemporaryName = ".vtidy-%%%%%%%%";

static llvm::Error lastError() {
  return llvm::errorCodeToError(llvm::errnoAsErrorCode());
}

/// An error that is left in the stream would end the program.
static llvm::Error writeAll(int File, llvm::ArrayRef<StringRef> Text) {
  llvm::raw_fd_ostream Out(File, /*shouldClose=*/false, /*unbuffered=*/true);
  for (StringRef Piece : Text)
    Out << Piece;
  std::error_code Fault = Out.error();
  Out.clear_error();
  return llvm::errorCodeToError(Fault);
}

static llvm::Error closeAfter(llvm::Error Fault, int File) {
  return ::close(File) != 0 && !Fault ? lastError() : std::move(Fault);
}

static llvm::Error writeStream(StringRef Path, llvm::ArrayRef<StringRef> Text) {
  int File = -1;
  if (std::error_code Fault =
          fs::openFileForWrite(Path, File, fs::CD_OpenExisting, fs::OF_Append))
    return llvm::errorCodeToError(Fault);
  return closeAfter(writeAll(File, Text), File);
}

/// Unlike real_path(), this follows a link to a file that does not exist yet.
static std::string followLinks(std::string Path) {
  constexpr int MostLinks = 40;
  std::string Target(PATH_MAX, '\0');
  for (int I = 0; I < MostLinks; ++I) {
    ssize_t Size = ::readlink(Path.c_str(), Target.data(), Target.size());
    if (Size <= 0)
      break;
    Path.resize(Target.front() == '/' ? 0 : Path.rfind('/') + 1);
    Path.append(Target, 0, Size);
  }
  return Path;
}

static llvm::Error copyExtendedAttributes(const std::string &From, int To) {
  constexpr const char *Acl = "system.posix_acl_access";
  // The new file may have inherited an ACL that the old one does not have.
  ::fremovexattr(To, Acl);
  std::string Names(XATTR_LIST_MAX, '\0'), Value(XATTR_SIZE_MAX, '\0');
  ssize_t Size = ::listxattr(From.c_str(), Names.data(), Names.size());
  if (Size <= 0)
    return llvm::Error::success();
  for (StringRef Name : llvm::split(StringRef(Names.data(), Size - 1), '\0')) {
    std::string Key = Name.str();
    ssize_t Length =
        ::getxattr(From.c_str(), Key.c_str(), Value.data(), Value.size());
    if (Length >= 0 &&
        ::fsetxattr(To, Key.c_str(), Value.data(), Length, 0) == 0)
      continue;
    std::error_code Fault = llvm::errnoAsErrorCode();
    // Security labels are the system's to give.
    if (Name == Acl || Name.starts_with("user."))
      return llvm::createStringError("its attribute " + Name +
                                     " cannot be kept: " + Fault.message());
  }
  return llvm::Error::success();
}

static llvm::Error copyAttributes(const std::string &From,
                                  const fs::file_status &Old, int To) {
  // Only root may give a file away, but any member may set its group.
  if (fs::changeFileOwnership(To, Old.getUser(), Old.getGroup()))
    std::ignore = fs::changeFileOwnership(To, uid_t(-1), Old.getGroup());
  if (llvm::Error Fault = copyExtendedAttributes(From, To))
    return Fault;
  // A file system without modes may refuse to set even the one it reports.
  std::error_code Refusal = fs::setPermissions(To, Old.permissions());
  fs::file_status New;
  if (std::error_code Fault = fs::status(To, New))
    return llvm::errorCodeToError(Fault);
  if (New.getGroup() != Old.getGroup())
    return llvm::createStringError("it would lose its group, " +
                                   llvm::Twine(Old.getGroup()) +
                                   ", of which you are not a member");
  return New.permissions() == Old.permissions()
             ? llvm::Error::success()
             : llvm::errorCodeToError(Refusal);
}

/// Not createUniqueFile(), which would also replace a `%` in the folder's name.
/// Not mkstemp(), whose file takes no notice of the umask or a default ACL.
static llvm::Expected<std::string> createBeside(StringRef Path, unsigned Mode,
                                                int &File) {
  constexpr int MostTries = 100;
  std::error_code Fault = std::make_error_code(std::errc::file_exists);
  for (int I = 0; I < MostTries && Fault == std::errc::file_exists; ++I) {
    llvm::SmallString<32> Name;
    fs::createUniquePath(TemporaryName, Name, /*MakeAbsolute=*/false);
    std::string Copy = (Path.take_front(Path.rfind('/') + 1) + Name).str();
    Fault =
        fs::openFileForWrite(Copy, File, fs::CD_CreateNew, fs::OF_None, Mode);
    if (!Fault)
      return Copy;
  }
  return llvm::errorCodeToError(Fault);
}

static llvm::Error fill(int File, const std::string &Path,
                        const fs::file_status &Old, const Request &Wanted) {
  if (llvm::Error Fault = writeAll(File, Wanted.Text))
    return Fault;
  if (fs::exists(Old))
    if (llvm::Error Fault = copyAttributes(Path, Old, File)) {
      if (!Wanted.IsCache)
        return Fault;
      llvm::consumeError(std::move(Fault));
    }
  // Some file systems report a full disk only now.
  return Wanted.IsCache || ::fsync(File) == 0 ? llvm::Error::success()
                                              : lastError();
}

static bool holds(StringRef Path, StringRef Text) {
  auto Now = llvm::MemoryBuffer::getFile(Path);
  return Now && (*Now)->getBuffer() == Text;
}

static llvm::Error write(StringRef Given, const Request &Wanted) {
  // These stand for an open file, which a rename would take from its owner.
  if (Given == "-" || Given == "/dev/stdout") {
    for (StringRef Piece : Wanted.Text)
      llvm::outs() << Piece;
    return llvm::Error::success();
  }
  fs::file_status Old;
  if (std::error_code Fault = fs::status(Given, Old);
      Fault && Fault != std::errc::no_such_file_or_directory)
    return llvm::errorCodeToError(Fault);
  bool Exists = fs::exists(Old);
  if (Given == "/dev/stderr" || Given.starts_with("/dev/fd/") ||
      Given.starts_with("/proc/self/fd/") ||
      (Exists && !fs::is_regular_file(Old)))
    return Wanted.Old ? llvm::createStringError("it is not a regular file")
                      : writeStream(Given, Wanted.Text);
  // A rename would get past the mode, and root past access().
  if (Exists && !Wanted.IsCache &&
      (!(Old.permissions() & fs::all_write) || !fs::can_write(Given)))
    return llvm::createStringError("it is read-only");

  std::string Path = followLinks(Given.str());
  int File = -1;
  llvm::Expected<std::string> Copy = createBeside(
      Path,
      Exists ? fs::owner_read | fs::owner_write : fs::all_read | fs::all_write,
      File);
  if (!Copy)
    return Copy.takeError();
  llvm::Error Fault = closeAfter(fill(File, Path, Old, Wanted), File);
  if (!Fault && Wanted.Old && !holds(Path, *Wanted.Old))
    Fault = llvm::createStringError("it changed while vtidy ran");
  if (!Fault)
    Fault = llvm::errorCodeToError(fs::rename(*Copy, Path));
  if (Fault)
    std::ignore = fs::remove(*Copy);
  return Fault;
}

static llvm::Error naming(StringRef Path, llvm::Error Fault) {
  return Fault ? llvm::createFileError(Path, std::move(Fault))
               : llvm::Error::success();
}

llvm::Error writeFile(StringRef Path, StringRef Text) {
  return naming(Path, write(Path, {.Text = Text}));
}

llvm::Error replaceText(StringRef Path, StringRef Old, StringRef New) {
  return write(Path, {.Text = New, .Old = Old});
}

llvm::Error writeCacheFile(StringRef Path, llvm::ArrayRef<StringRef> Pieces) {
  return naming(Path, write(Path, {.Text = Pieces, .IsCache = true}));
}

llvm::Error createCacheFolder(StringRef Folder) {
  if (std::error_code Fault = fs::create_directories(Folder))
    return llvm::createFileError(Folder, Fault);
  std::string Path = (Folder + "/.gitignore").str();
  return holds(Path, "*\n") ? llvm::Error::success()
                            : writeCacheFile(Path, {"*\n"});
}

void removeTemporaryFiles(StringRef Folder) {
  std::error_code Fault;
  for (fs::directory_iterator It(Folder, Fault), End; It != End && !Fault;
       It.increment(Fault))
    if (StringRef Name = path::filename(It->path());
        Name.size() == TemporaryName.size() &&
        Name.consume_front(TemporaryName.rtrim('%')) &&
        llvm::all_of(Name, llvm::isHexDigit))
      std::ignore = fs::remove(It->path());
}

} // namespace vtidy

// The one place where vtidy changes a user's source.

#include "change/Plan.h"
#include "facts/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <unistd.h>

namespace vtidy {

namespace fs = llvm::sys::fs;

static llvm::Error fill(const fs::TempFile &Copy, llvm::StringRef Text,
                        const fs::file_status &Like) {
  llvm::raw_fd_ostream Out(Copy.FD, /*shouldClose=*/false);
  Out << Text;
  Out.flush();
  std::error_code Fault = Out.error();
  Out.clear_error();
  // Some file systems report a full disk only now.
  if (!Fault && ::fsync(Copy.FD) != 0)
    Fault = llvm::errnoAsErrorCode();
  // Only root may give a file away, and only root needs to.
  std::ignore =
      fs::changeFileOwnership(Copy.FD, Like.getUser(), Like.getGroup());
  return llvm::errorCodeToError(
      Fault ? Fault : fs::setPermissions(Copy.FD, Like.permissions()));
}

static llvm::Error replace(const std::string &Path, const Plan::File &File) {
  fs::file_status Status;
  if (std::error_code Fault = fs::status(Path, Status))
    return llvm::errorCodeToError(Fault);
  // A rename would get past this, and root past access().
  if (!(Status.permissions() & fs::all_write) || !fs::can_write(Path))
    return llvm::createStringError("it is read-only");
  llvm::Expected<fs::TempFile> Copy = fs::TempFile::create(
      absolutePath(".vtidy-%%%%%%%%", llvm::sys::path::parent_path(Path)));
  if (!Copy)
    return Copy.takeError();
  llvm::Error Fault = fill(*Copy, File.Edits.apply(File.Original), Status);
  if (!Fault)
    if (auto Now = llvm::MemoryBuffer::getFile(Path);
        !Now || (*Now)->getBuffer() != File.Original)
      Fault = llvm::createStringError("it changed while vtidy ran");
  // Not TempFile::keep(), which falls back on a copy that can stop halfway.
  if (!Fault)
    Fault = llvm::errorCodeToError(fs::rename(Copy->TmpName, Path));
  llvm::consumeError(Copy->discard());
  return Fault;
}

std::map<std::string, std::string> writeFiles(const Plan &P,
                                              llvm::StringRef Root) {
  // Writing takes a moment. An interrupt from here on is too late to honour,
  // and would leave the user without word of what was written.
  sigset_t Interrupts;
  sigemptyset(&Interrupts);
  for (int Signal : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ})
    sigaddset(&Interrupts, Signal);
  sigprocmask(SIG_BLOCK, &Interrupts, nullptr);

  std::map<std::string, std::string> Unwritten;
  for (const auto &[Path, File] : P.Files)
    if (llvm::Error Fault = replace(absolutePath(Path, Root), File))
      Unwritten[Path] = toString(std::move(Fault));
  return Unwritten;
}

} // namespace vtidy

#include "facts/Inputs.h"
#include "facts/Paths.h"
#include "facts/TextKinds.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <ctime>
#include <sys/stat.h>

namespace vtidy {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

bool asksForCallersLine(StringRef Text) {
  // <version> only tests whether there is such a builtin.
  auto Uses = [&](StringRef Name) {
    return Text.count(Name) > Text.count(("__has_builtin(" + Name + ")").str());
  };
  return Uses("__builtin_LINE") || Uses("__builtin_source_location");
}

Id Input::key() const {
  return combine(combine(idOf(Path), Id(What)), combine(Digest, idOf(Target)));
}

Id stampOf(StringRef Path) {
  // LLVM's file_status lacks the change time, which no tool can set back.
  struct stat Status = {};
  constexpr time_t CoarsestTick = 2;
  if (::stat(Path.str().c_str(), &Status) != 0 ||
      Status.st_ctime + CoarsestTick > std::time(nullptr))
    return Id::None;
  return combine(combine(Id(Status.st_size), Id(Status.st_ino)),
                 combine(Id(Status.st_mtime), Id(Status.st_ctime)));
}

bool isInert(StringRef Path) {
  if (hasCodeExtension(Path))
    return false;
  // Reading a pipe would never end, and no C++ under another name is this long.
  constexpr uint64_t MostBytes = 16 << 20;
  fs::file_status Status;
  if (fs::status(Path, Status) || !fs::is_regular_file(Status) ||
      Status.getSize() > MostBytes)
    return true;
  auto File = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false,
                                          /*IsVolatile=*/true);
  std::string Storage;
  return File && classifyText(Path, decodeText((*File)->getBuffer(),
                                               Storage)) == TextKind::Inert;
}

std::vector<std::string> listFolder(StringRef Folder, Input::Kind What) {
  std::vector<std::string> Names;
  std::error_code Fault;
  for (fs::directory_iterator It(Folder, Fault, /*follow_symlinks=*/false), End;
       It != End && !Fault; It.increment(Fault)) {
    StringRef Name = llvm::sys::path::filename(It->path());
    if (Name.starts_with("."))
      continue;
    if (It->type() == fs::file_type::directory_file)
      Names.push_back((Name + "/").str());
    else if (What == Input::Kind::TextListing ? !isInert(It->path())
                                              : hasCodeExtension(Name))
      Names.push_back(Name.str());
  }
  llvm::sort(Names);
  return Names;
}

Input observeListing(StringRef Folder, Input::Kind What, StringRef Root) {
  std::string Absolute = absolutePath(Folder, Root);
  // The stamp comes first: a later change must not go unnoticed.
  Id Stamp = stampOf(Absolute);
  return {Folder.str(), What,
          idOf(llvm::join(listFolder(Absolute, What), "\n")), Stamp};
}

std::string targetOf(StringRef Path, StringRef Root) {
  std::string Target = storedPath(realPath(absolutePath(Path, Root)), Root);
  return Target == Path ? "" : Target;
}

bool confirm(Input &Observed, StringRef Root) {
  std::string Path = absolutePath(Observed.Path, Root);
  if (Observed.What == Input::Kind::Absence ||
      Observed.What == Input::Kind::Presence)
    return fs::exists(Path) == (Observed.What == Input::Kind::Presence);

  if (Observed.What == Input::Kind::Contents &&
      targetOf(Observed.Path, Root) != Observed.Target)
    return false;
  Id Stamp = stampOf(Path);
  if (Stamp != Id::None && Stamp == Observed.Stamp)
    return true;
  Id Digest = Id::None;
  if (Observed.What == Input::Kind::Listing ||
      Observed.What == Input::Kind::TextListing)
    Digest = observeListing(Observed.Path, Observed.What, Root).Digest;
  else if (Observed.What == Input::Kind::Inert)
    Digest = Id(!isInert(Path));
  else if (auto Buffer = llvm::MemoryBuffer::getFile(Path))
    Digest = idOf((*Buffer)->getBuffer());
  if (Digest != Observed.Digest)
    return false;
  Observed.Stamp = Stamp;
  return true;
}

} // namespace vtidy

#include "scan/FileCache.h"
#include "facts/Limits.h"
#include "facts/Paths.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;
using llvm::Twine;
namespace vfs = llvm::vfs;

namespace {

class OpenFile final : public vfs::File {
public:
  OpenFile(vfs::Status Status, StringRef Text)
      : Status(std::move(Status)), Text(Text) {}

  llvm::ErrorOr<vfs::Status> status() override { return Status; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t, bool, bool) override {
    return llvm::MemoryBuffer::getMemBuffer(Text, Name.str());
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Status;
  StringRef Text;
};

} // namespace

const EditedFiles &EditedFiles::none() {
  static const EditedFiles None;
  return None;
}

/// The disk, with an empty file for each text that has none there.
static llvm::IntrusiveRefCntPtr<vfs::FileSystem>
withMissingFiles(StringRef Root, const EditedFiles &Edited) {
  auto Missing = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const auto &[Path, Text] : Edited.Texts)
    if (std::string File = absolutePath(Path, Root);
        !llvm::sys::fs::is_regular_file(File))
      Missing->addFile(File, 0, llvm::MemoryBuffer::getMemBuffer(""));
  for (const auto &[Name, Path] : Edited.Links)
    Missing->addHardLink(absolutePath(Name, Root), absolutePath(Path, Root));
  if (!Missing->exists(Root))
    return vfs::createPhysicalFileSystem().release();
  auto Both = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
      vfs::createPhysicalFileSystem().release());
  Both->pushOverlay(Missing);
  return Both;
}

FileCache::FileCache(StringRef Root, const EditedFiles &Edited)
    : ProxyFileSystem(withMissingFiles(Root, Edited)), Root(Root),
      Edited(Edited) {
  // By identity, since many paths can lead to one file.
  auto Replace = [&](StringRef Path, const std::string *Text) {
    if (auto Status = getUnderlyingFS().status(absolutePath(Path, Root)))
      Replacements[Status->getUniqueID()] = Text;
  };
  for (const auto &[Path, Text] : Edited.Texts)
    Replace(Path, &Text);
  for (const std::string &Path : Edited.Absent)
    Replace(Path, nullptr);
}

std::string FileCache::resolve(const Twine &Path) {
  llvm::SmallString<256> Absolute;
  Path.toVector(Absolute);
  std::ignore = makeAbsolute(Absolute);
  // The disk cannot follow `..` out of a folder that is only in the edits.
  if (StringRef Folder = StringRef(Absolute).split("/..").first;
      !Edited.empty() && !Folder.empty() && Folder != Absolute &&
      getUnderlyingFS().exists(Folder) && !llvm::sys::fs::exists(Folder))
    llvm::sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  return Absolute.str().str();
}

FileCache::Entry &FileCache::lookUp(const Twine &Path) {
  std::string Absolute = resolve(Path);
  auto [It, New] = Entries.try_emplace(Absolute);
  Entry &File = It->second;
  if (!New)
    return File;
  File.Observed = {.Path = storedPath(absolutePath(Absolute, ""), Root)};
  File.Status = getUnderlyingFS().status(Absolute);
  if (!File.Status)
    return File;
  auto Draft = Replacements.find(File.Status->getUniqueID());
  File.IsEdited = Draft != Replacements.end();
  if (!File.IsEdited) {
    // The stamp comes first: a later change must not go unnoticed.
    File.Observed.Stamp = stampOf(Absolute);
  } else if (!Draft->second) {
    File.Status = std::make_error_code(std::errc::no_such_file_or_directory);
  } else {
    File.Text = llvm::MemoryBuffer::getMemBuffer(*Draft->second);
    File.Status =
        vfs::Status::copyWithNewSize(*File.Status, Draft->second->size());
  }
  return File;
}

FileCache::Entry &FileCache::ask(const Twine &Path) {
  Entry &File = lookUp(Path);
  Asked.insert(&File);
  return File;
}

std::error_code FileCache::load(Entry &File) {
  if (!File.Status)
    return File.Status.getError();
  if (!File.Text) {
    if (File.Status->getSize() > MaxFileBytes)
      return std::make_error_code(std::errc::file_too_large);
    // Copied, not mapped: the user may be editing it.
    auto Text = llvm::MemoryBuffer::getFile(
        absolutePath(File.Observed.Path, Root), /*IsText=*/false,
        /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
    if (!Text)
      return Text.getError();
    File.Text = std::move(*Text);
  }
  if (File.Observed.Digest == Id::None) {
    File.Observed.Digest = idOf(File.Text->getBuffer());
    File.Observed.Target = targetOf(File.Observed.Path, Root);
    // That header only prints the number, as the program ends.
    File.Observed.AsksForLine =
        llvm::sys::path::filename(File.Observed.Path) != "assert.h" &&
        asksForCallersLine(File.Text->getBuffer());
  }
  return {};
}

llvm::ErrorOr<vfs::Status> FileCache::status(const Twine &Path) {
  const Entry &File = ask(Path);
  if (!File.Status)
    return File.Status.getError();
  return vfs::Status::copyWithNewName(*File.Status, Path);
}

llvm::ErrorOr<StringRef> FileCache::read(const Twine &Path) {
  Entry &File = ask(Path);
  File.WasRead = bool(File.Status);
  if (std::error_code Fault = load(File))
    return Fault;
  return File.Text->getBuffer();
}

/// CMake marks its precompiled header as a system header, which would make the
/// project's headers in it someone else's. The text keeps its size.
static std::string withoutSystemPragma(StringRef Text) {
  std::string Result = Text.str();
  if (size_t Word = Text.find(" system_header"); Word != StringRef::npos)
    Result.replace(Text.rfind('\n', Word) + 1, 2, "//");
  return Result;
}

llvm::ErrorOr<std::unique_ptr<vfs::File>>
FileCache::openFileForRead(const Twine &Path) {
  llvm::ErrorOr<StringRef> Text = read(Path);
  if (!Text)
    return Text.getError();
  if (llvm::sys::path::stem(Path.str()) == "cmake_pch")
    Text = *Rewritten.insert(withoutSystemPragma(*Text)).first;
  return std::make_unique<OpenFile>(*status(Path), *Text);
}

/// Clang's driver lists the versions of GCC, to take the newest one's headers.
vfs::directory_iterator FileCache::dir_begin(const Twine &Folder,
                                             std::error_code &Fault) {
  Entry &Listed = ask(Folder);
  Listed.WasListed = bool(Listed.Status);
  return ProxyFileSystem::dir_begin(Folder, Fault);
}

std::error_code FileCache::getRealPath(const Twine &Path,
                                       llvm::SmallVectorImpl<char> &Real) {
  return ProxyFileSystem::getRealPath(resolve(Path), Real);
}

std::optional<bool> FileCache::confirm(const Input &Observed) {
  if (Edited.empty())
    return std::nullopt;
  Entry &File = lookUp(absolutePath(Observed.Path, Root));
  if (Observed.What == Input::Kind::Absence ||
      Observed.What == Input::Kind::Presence)
    return bool(File.Status) == (Observed.What == Input::Kind::Presence);
  if (!File.IsEdited)
    return std::nullopt;
  return Observed.What == Input::Kind::Contents && !load(File) &&
         File.Observed.Digest == Observed.Digest &&
         File.Observed.Target == Observed.Target;
}

std::vector<Input> FileCache::takeInputs() {
  std::vector<Input> Inputs;
  for (Entry *File : Asked.takeVector()) {
    if (std::exchange(File->WasListed, false)) {
      Inputs.push_back(
          observeListing(File->Observed.Path, Input::Kind::Listing, Root));
      continue;
    }
    if (!std::exchange(File->WasRead, false)) {
      Inputs.push_back({File->Observed.Path, File->Status
                                                 ? Input::Kind::Presence
                                                 : Input::Kind::Absence});
      continue;
    }
    Inputs.push_back(File->Observed);
    Inputs.back().What = Input::Kind::Contents;
    // No other unit is likely to read a source file.
    if (isSourceFile(File->Observed.Path) && !File->IsEdited) {
      File->Text.reset();
      File->Observed.Digest = Id::None;
    }
  }
  llvm::sort(Inputs, [](auto &A, auto &B) { return A.Path < B.Path; });
  return Inputs;
}

} // namespace vtidy

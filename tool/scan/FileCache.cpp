#include "scan/FileCache.h"
#include "facts/Limits.h"
#include "facts/Paths.h"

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

FileCache::FileCache(StringRef Root, const EditedTexts &Texts)
    : ProxyFileSystem(vfs::createPhysicalFileSystem()), Root(Root) {
  // By identity, since many paths can lead to one file.
  for (const auto &[Path, Text] : Texts)
    if (auto Status = getUnderlyingFS().status(absolutePath(Path, Root)))
      Edited[Status->getUniqueID()] = &Text;
}

FileCache::Entry &FileCache::lookUp(const Twine &Path) {
  llvm::SmallString<256> Absolute;
  Path.toVector(Absolute);
  std::ignore = makeAbsolute(Absolute);
  auto [It, New] = Entries.try_emplace(Absolute);
  Entry &File = It->second;
  Asked.insert(&File);
  if (!New)
    return File;
  // The stamp comes first: a later change must not go unnoticed.
  File.Observed = {.Path = storedPath(absolutePath(Absolute, ""), Root)};
  File.Status = getUnderlyingFS().status(Absolute);
  if (!File.Status)
    return File;
  File.Observed.Stamp = stampOf(Absolute);
  if (auto Draft = Edited.find(File.Status->getUniqueID());
      Draft != Edited.end()) {
    File.Text = llvm::MemoryBuffer::getMemBuffer(*Draft->second);
    File.Status =
        vfs::Status::copyWithNewSize(*File.Status, Draft->second->size());
  }
  return File;
}

std::error_code FileCache::load(Entry &File) {
  if (!File.Status)
    return File.Status.getError();
  File.WasRead = true;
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
  if (File.Observed.Digest == Id::None)
    File.Observed.Digest = idOf(File.Text->getBuffer());
  return {};
}

llvm::ErrorOr<vfs::Status> FileCache::status(const Twine &Path) {
  const Entry &File = lookUp(Path);
  if (!File.Status)
    return File.Status.getError();
  return vfs::Status::copyWithNewName(*File.Status, Path);
}

llvm::ErrorOr<StringRef> FileCache::read(const Twine &Path) {
  Entry &File = lookUp(Path);
  if (std::error_code Fault = load(File))
    return Fault;
  return File.Text->getBuffer();
}

llvm::ErrorOr<std::unique_ptr<vfs::File>>
FileCache::openFileForRead(const Twine &Path) {
  llvm::ErrorOr<StringRef> Text = read(Path);
  if (!Text)
    return Text.getError();
  return std::make_unique<OpenFile>(*status(Path), *Text);
}

std::vector<Input> FileCache::takeInputs() {
  std::vector<Input> Inputs;
  for (Entry *File : Asked.takeVector()) {
    if (!std::exchange(File->WasRead, false)) {
      Inputs.push_back({File->Observed.Path, File->Status
                                                 ? Input::Kind::Presence
                                                 : Input::Kind::Absence});
      continue;
    }
    Inputs.push_back(File->Observed);
    Inputs.back().What = Input::Kind::Contents;
    // No other unit is likely to read a source file.
    if (isSourceFile(File->Observed.Path) &&
        !Edited.contains(File->Status->getUniqueID())) {
      File->Text.reset();
      File->Observed.Digest = Id::None;
    }
  }
  llvm::sort(Inputs, [](auto &A, auto &B) { return A.Path < B.Path; });
  return Inputs;
}

} // namespace vtidy

// vtidy init

#include "config/ConfigEdits.h"
#include "facts/Paths.h"
#include "facts/Writer.h"
#include "report/Report.h"
#include "rules/Context.h"
#include "session/Session.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::outs;
using llvm::StringRef;

static llvm::Error
update(const Project &Tree, StringRef Name,
       llvm::function_ref<llvm::Expected<std::string>(StringRef)> Change) {
  std::string Path = realPath(absolutePath(Name, Tree.Root));
  auto File = llvm::MemoryBuffer::getFile(Path);
  if (!File && File.getError() != std::errc::no_such_file_or_directory)
    return llvm::createFileError(Path, File.getError());
  StringRef Old = File ? (*File)->getBuffer() : "";
  llvm::Expected<std::string> New = Change(Old);
  if (!New)
    return New.takeError();
  if (*New == Old) {
    outs() << Name << ": nothing to add\n";
    return llvm::Error::success();
  }
  if (llvm::Error Fault = writeFile(Path, *New))
    return Fault;
  outs() << Name << (File ? ": updated\n" : ": created\n");
  return llvm::Error::success();
}

static void printPublicHeaders(const Files &Known) {
  std::map<StringRef, std::vector<StringRef>> ByFolder;
  for (StringRef Path : Known.read())
    if (Known.isPublic(idOf(Path)))
      ByFolder[llvm::sys::path::parent_path(Path)].push_back(Path);
  outs()
      << (ByFolder.empty()
              ? "\nNo header looks public, so no outside users are assumed.\n"
              : "\nPublic headers, whose classes outside users may derive "
                "from:\n");
  constexpr size_t WorthListing = 8;
  for (const auto &[Folder, Paths] : ByFolder)
    if (Paths.size() > WorthListing)
      outs() << "  " << count(Paths.size(), "header") << " in " << Folder
             << "/\n";
    else
      for (StringRef Path : Paths)
        outs() << "  " << Path << "\n";
  outs() << "To say otherwise, set vtidy.PublicHeaders under CheckOptions in "
            ".clang-tidy.\n\n";
}

llvm::Expected<Status> runInit(const Options &Given) {
  if (Given.Project.Flags)
    return llvm::createStringError("init needs a compile database, not `--`");
  llvm::Expected<Workspace> W = openWorkspace(Given, {});
  if (!W)
    return W.takeError();
  outs() << "Compile database: " << W->Tree.Databases.front() << "\n";
  StringRef Folder = llvm::sys::path::parent_path(W->Tree.Databases.front());
  if (llvm::Error Fault = update(W->Tree, ".clang-tidy", addToClangTidy))
    return Fault;
  if (llvm::Error Fault = update(W->Tree, ".clangd", [&](StringRef Text) {
        return addToClangd(Text, Folder == "build" ? "" : Folder);
      }))
    return Fault;

  outs().flush();
  auto Scanned = scanProject(*W);
  auto P =
      Scanned ? mergeFacts(*W, *Scanned, Scanned->State) : Scanned.takeError();
  if (!P)
    return P.takeError();
  printPublicHeaders((*P)->files());
  outs() << resource("tool/init.txt");
  return Scanned->Covered.conclude(Status::Clean);
}

} // namespace vtidy

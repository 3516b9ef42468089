// vtidy init

#include "config/ConfigEdits.h"
#include "facts/Paths.h"
#include "facts/Writer.h"
#include "report/Report.h"
#include "rules/Context.h"
#include "session/Baselines.h"
#include "session/Session.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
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

/// The options that the flags stand for, with paths from the project's root.
static std::map<std::string, std::string>
optionsToRecord(const Workspace &W, const Options &Given) {
  std::map<std::string, std::string> Values = Given.Overrides;
  auto FromRoot = [&](StringRef Path) {
    std::string Way = relativePath(realPath(Path), W.Tree.Root);
    return Way.empty() ? "." : Way;
  };
  if (Values.contains(option::Baseline.Key.str()) && !W.baselinePath().empty())
    Values[option::Baseline.Key.str()] = FromRoot(W.baselinePath());
  if (!Given.Project.Builds.empty())
    Values[option::BuildFolders.Key.str()] =
        llvm::join(llvm::map_range(Given.Project.Builds, FromRoot), ";");
  if (Given.ClosedWorld)
    Values[option::ClosedWorld.Key.str()] = "true";
  if (!Given.Exclude.empty()) {
    std::vector<std::string> Globs;
    for (const std::string &Each : W.settingsOf("").list(option::Exclude))
      if (!llvm::is_contained(Globs, Each))
        Globs.push_back(Each);
    Values[option::Exclude.Key.str()] = llvm::join(Globs, ";");
  }
  return Values;
}

static llvm::Expected<std::string>
addToClangTidy(const Workspace &W, const Options &Given, StringRef Old) {
  llvm::Expected<std::string> Text = addChecks(Old, Given.Checks);
  for (const auto &[Key, Value] : optionsToRecord(W, Given))
    if (Text)
      Text = setOption(*Text, Key, Value);
  if (Text)
    Text = addExtraArgs(*Text, Given.ExtraArgs);
  return Text;
}

llvm::Expected<Status> runInit(const Options &Given) {
  if (Given.Project.Flags)
    return llvm::createStringError("init needs a compile database, not `--`");
  // A checkout must not be able to allow a program to run.
  if (!Given.Config.empty() || !Given.Project.QueryDrivers.empty())
    return llvm::createStringError(
        "init cannot record --config or --query-driver; give them to each run");
  llvm::Expected<Workspace> W = openWorkspace(Given, {});
  if (!W)
    return W.takeError();
  outs() << "Compile database: " << W->Tree.Databases.front() << "\n";
  StringRef Folder = llvm::sys::path::parent_path(W->Tree.Databases.front());
  std::string ClangTidy;
  if (llvm::Error Fault = update(W->Tree, ".clang-tidy", [&](StringRef Text) {
        llvm::Expected<std::string> New = addToClangTidy(*W, Given, Text);
        ClangTidy = New ? *New : "";
        return New;
      }))
    return Fault;
  if (llvm::Error Fault = update(W->Tree, ".clangd", [&](StringRef Text) {
        return addToClangd(Text, Folder == "build" ? "" : Folder, ClangTidy);
      }))
    return Fault;
  outs().flush();

  auto Scanned = scanProject(*W);
  auto P =
      Scanned ? mergeFacts(*W, *Scanned, Scanned->State) : Scanned.takeError();
  if (!P)
    return P.takeError();
  if (std::string Path = W->baselinePath();
      !Path.empty() && !llvm::sys::fs::exists(Path))
    if (llvm::Error Fault = recordBaseline(*W, Given, *Scanned, Path))
      return Fault;
  printPublicHeaders((*P)->files());
  outs() << resource("tool/init.txt");
  return Scanned->Covered.conclude(Status::Clean);
}

} // namespace vtidy

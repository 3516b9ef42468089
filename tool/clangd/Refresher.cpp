#include "clangd/Refresher.h"
#include "build/FindDatabase.h"
#include "clangd/ClangdSettings.h"
#include "config/Config.h"
#include "facts/Paths.h"
#include "tidy/ProjectIndex.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>

namespace vtidy {

using llvm::StringRef;
using std::chrono::steady_clock;
namespace path = llvm::sys::path;

/// Changes when the file is written or replaced.
static Id versionOf(StringRef File) {
  llvm::sys::fs::file_status Status;
  if (llvm::sys::fs::status(File, Status) || is_directory(Status))
    return Id::None;
  return combine(
      Id(Status.getUniqueID().getFile()),
      Id(Status.getLastModificationTime().time_since_epoch().count()));
}

Refresher::Refresher(std::string Tool, std::vector<std::string> Flags,
                     Listener OnChange)
    : Tool(std::move(Tool)), Flags(std::move(Flags)),
      OnChange(std::move(OnChange)), Worker([this] { run(); }) {}

void Refresher::stop() {
  {
    std::scoped_lock Lock(Guard);
    Stopping = true;
  }
  Wake.notify_one();
  if (Worker.joinable())
    Worker.join();
}

void Refresher::open(const std::string &File) {
  std::scoped_lock Lock(Guard);
  Open.insert(File);
  Opened = true;
  Wake.notify_one();
}

void Refresher::close(const std::string &File) {
  std::scoped_lock Lock(Guard);
  Open.erase(File);
}

void Refresher::save(const std::string &File) {
  std::scoped_lock Lock(Guard);
  Saved.insert(File);
  Wake.notify_one();
}

void Refresher::recheck(const std::string &File) {
  std::scoped_lock Lock(Guard);
  Rechecks.insert(File);
}

void Refresher::setDatabase(std::string Folder) {
  std::scoped_lock Lock(Guard);
  Database = std::move(Folder);
}

bool Refresher::isBehind() {
  std::scoped_lock Lock(Guard);
  return Indexing || !Saved.empty();
}

/// The project's own setting comes first, then clangd's, and then what the
/// index was last made from. With none of them, vtidy searches as clangd does.
std::vector<std::string> Refresher::commandFor(const std::string &File) {
  StringRef Folder = path::parent_path(File);
  std::vector<std::string> Command{Tool, "index",
                                   ("--directory=" + Folder).str()};
  llvm::append_range(Command, Flags);
  std::vector<std::string> Builds;
  if (std::shared_ptr<ProjectIndex> Stored = ProjectIndex::find(File)) {
    Command.push_back("--project-root=" + Stored->root());
    for (const std::string &Each : Stored->head().Databases)
      if (std::string Path = absolutePath(Each, Stored->root());
          llvm::sys::fs::exists(Path))
        Builds.push_back(path::parent_path(Path).str());
  }
  if (Options None; !Config(None).findBuildFolders(Folder).empty())
    return Command;
  std::unique_lock Lock(Guard);
  std::string Clangds = Database.empty() ? findClangdDatabase(File) : Database;
  if (!Clangds.empty() && !llvm::is_contained(Builds, realPath(Clangds)))
    Builds = {Clangds};
  for (const std::string &Each : Builds)
    Command.push_back("-p=" + Each);
  return Command;
}

void Refresher::index(const std::string &File, Seen &Project) {
  std::vector<std::string> Command = commandFor(File);
  // Standard input and output belong to the editor; errors go to its log.
  llvm::sys::ProcessInfo Process = llvm::sys::ExecuteNoWait(
      Tool, llvm::to_vector_of<StringRef>(Command), std::nullopt,
      {StringRef(), StringRef(), std::nullopt});
  Project.Failed = true;
  if (Process.Pid == llvm::sys::ProcessInfo::InvalidPid)
    return;
  constexpr std::chrono::milliseconds Tick(20);
  std::unique_lock Lock(Guard);
  Indexing = true;
  llvm::sys::ProcessInfo Ended;
  while ((Ended = llvm::sys::Wait(Process, /*SecondsToWait=*/0)).Pid == 0)
    if (Wake.wait_for(Lock, Tick, [&] { return Stopping; })) {
      ::kill(Process.Pid, SIGTERM);
      return;
    }
  Project.Failed = Ended.ReturnCode != 0;
}

/// Indexes if that is due.
void Refresher::look(const std::string &File, Seen &Project) {
  std::shared_ptr<ProjectIndex> Stored = ProjectIndex::find(File);
  Id Databases = Id::None;
  auto Watch = [&](StringRef Path, StringRef Folder) {
    Databases = combine(Databases, Folder.empty()
                                       ? Id::None
                                       : versionOf(absolutePath(Path, Folder)));
  };
  if (Stored)
    for (const std::string &Each : Stored->head().Databases)
      Watch(Each, Stored->root());
  else
    for (const std::string &Usual :
         {DatabaseName.str(), ("build/" + DatabaseName).str()})
      Watch(Usual, findUpwards(path::parent_path(File), Usual));
  Id Before = std::exchange(Project.Databases, Databases);
  bool HadIndex = std::exchange(Project.Indexed, Stored != nullptr);
  if ((Before != Id::None && Before != Databases &&
       HadIndex == Project.Indexed) ||
      (!Project.Failed && (!Stored || !Stored->isCurrent())))
    index(File, Project);
}

/// The folder of the nearest index, or else of the checkout.
static std::string projectOf(StringRef File) {
  for (StringRef Mark : {StringRef(IndexPath), StringRef(".git")})
    if (std::string Root = findUpwards(path::parent_path(File), Mark);
        !Root.empty())
      return Root;
  return path::parent_path(File).str();
}

/// Changes with the file's `.clang-tidy` files and its baseline.
static Id settingsVersionOf(StringRef File) {
  Options None;
  Id Version = versionOf(absolutePath(
      Config(None).in(path::parent_path(File)).value(option::Baseline),
      projectOf(File)));
  for (StringRef Folder = path::parent_path(File); !Folder.empty();
       Folder = path::parent_path(Folder))
    Version = combine(Version, versionOf(absolutePath(".clang-tidy", Folder)));
  return Version;
}

void Refresher::run() {
  std::map<std::string, Seen> Projects;
  std::map<std::string, Id> Configured;
  steady_clock::duration Pause{};
  while (true) {
    std::unique_lock Lock(Guard);
    Wake.wait_for(Lock, Pause,
                  [&] { return Stopping || Opened || !Saved.empty(); });
    if (Stopping)
      return;
    std::set<std::string> Files = Open, Written = std::exchange(Saved, {}),
                          Due = std::exchange(Rechecks, {});
    Indexing = !Written.empty();
    bool Retry = std::exchange(Opened, false) || Indexing;
    Lock.unlock();

    std::map<std::string, std::vector<std::string>> ByProject;
    for (const std::string &File :
         llvm::concat<const std::string>(Files, Written))
      ByProject[projectOf(File)].push_back(File);
    steady_clock::time_point Start = steady_clock::now();
    for (const std::string &File : Files)
      if (Id Now = settingsVersionOf(File),
          Before = std::exchange(Configured[File], Now);
          Before != Id::None && Before != Now)
        OnChange(File, /*NewSettings=*/true);
    bool Idle = true;
    for (const auto &[Root, Own] : ByProject) {
      Seen &Project = Projects[Root];
      Project.Failed &= !Retry;
      look(Own.front(), Project);
      Id Now = versionOf(absolutePath(IndexPath, projectOf(Own.front())));
      if (std::exchange(Project.Index, Now) == Now)
        continue;
      Idle = false;
      Due.insert(Own.begin(), Own.end());
    }
    for (const std::string &File : Due)
      OnChange(File, /*NewSettings=*/false);
    // In a large project, even looking takes a while.
    constexpr int PausesForEachLook = 20;
    Pause = std::chrono::seconds(1) +
            (steady_clock::now() - Start) * (Idle ? PausesForEachLook : 0);
    Pause = std::min<steady_clock::duration>(Pause, std::chrono::minutes(1));
    Lock.lock();
    Indexing = false;
  }
}

} // namespace vtidy

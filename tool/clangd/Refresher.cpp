#include "clangd/Refresher.h"
#include "facts/Paths.h"
#include "tidy/ProjectIndex.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>

namespace vtidy {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static llvm::sys::TimePoint<> modified(StringRef File) {
  fs::file_status Status;
  return fs::status(File, Status) ? llvm::sys::TimePoint<>()
                                  : Status.getLastModificationTime();
}

Refresher::Refresher(const char *Argv0)
    : Tool(absolutePath("vtidy",
                        path::parent_path(fs::getMainExecutable(
                            Argv0, reinterpret_cast<void *>(&modified))))),
      Worker([this] { run(); }) {}

Refresher::~Refresher() {
  {
    std::scoped_lock Lock(Guard);
    Stopping = true;
  }
  Wake.notify_one();
  Worker.join();
  if (Running)
    ::kill(Running->Pid, SIGTERM);
}

void Refresher::watch(StringRef File) {
  std::scoped_lock Lock(Guard);
  Watched.try_emplace(File.str(), modified(File));
  Parsed.insert(File.str());
}

std::string Refresher::findWork() {
  std::unique_lock Lock(Guard);
  for (auto &[File, Time] : Watched)
    if (auto Now = modified(File); std::exchange(Time, Now) != Now)
      return File;

  // Files that are not open change too, as in a checkout. Looking at all of
  // them costs more, so it is done at intervals, while the user is at work.
  constexpr std::chrono::seconds Interval(5);
  if (Parsed.empty() || std::chrono::steady_clock::now() < NextComparison)
    return "";
  NextComparison = std::chrono::steady_clock::now() + Interval;
  std::string File = Parsed.extract(Parsed.begin()).value();
  Lock.unlock();
  std::shared_ptr<ProjectIndex> Stored = ProjectIndex::find(File);
  return Stored && Stored->isCurrent() ? "" : File;
}

void Refresher::start(StringRef File) {
  std::vector<std::string> Arguments{Tool, "index"};
  // As it was last made. Without an index, vtidy looks for a database upwards
  // from the file.
  if (std::shared_ptr<ProjectIndex> Stored = ProjectIndex::find(File)) {
    Arguments.push_back("--project-root=" + Stored->root());
    for (const std::string &Database : Stored->head().Databases)
      Arguments.push_back("-p=" + absolutePath(Database, Stored->root()));
  }
  Arguments.push_back(("--directory=" + path::parent_path(File)).str());
  // Standard input and output belong to the editor; errors go to its log.
  llvm::sys::ProcessInfo Process = llvm::sys::ExecuteNoWait(
      Tool, llvm::to_vector_of<StringRef>(Arguments), std::nullopt,
      {StringRef(), StringRef(), std::nullopt});
  if (Process.Pid != llvm::sys::ProcessInfo::InvalidPid)
    Running = Process;
}

void Refresher::run() {
  constexpr std::chrono::milliseconds Tick(150);
  while (true) {
    if (std::unique_lock Lock(Guard);
        Wake.wait_for(Lock, Tick, [&] { return Stopping; }))
      return;
    if (Running && llvm::sys::Wait(*Running, /*SecondsToWait=*/0).Pid == 0)
      continue;
    Running.reset();
    if (std::string File = findWork(); !File.empty())
      start(File);
  }
}

} // namespace vtidy

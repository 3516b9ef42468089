#include "session/Workspace.h"
#include "Messages.h"
#include "change/Journal.h"
#include "facts/Paths.h"
#include "rules/Rules.h"
#include "scan/MachineFlags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

const Settings &Workspace::settingsOf(StringRef StoredPath) const {
  if (StoredPath.empty())
    return Configuration->in(Tree.Root);
  return Configuration->of(absolutePath(StoredPath, Tree.Root), Tree.Root);
}

bool Workspace::isNamed(StringRef StoredPath) const {
  for (; !StoredPath.empty(); StoredPath = path::parent_path(StoredPath))
    if (Named.contains(StoredPath))
      return true;
  return Named.contains("");
}

std::string Workspace::baselinePath() const {
  StringRef Path = settingsOf("").value(option::Baseline);
  return Path.empty() ? "" : absolutePath(Path, Tree.Root);
}

llvm::Error Workspace::checkConfiguration() const {
  llvm::Expected<Scope> Limits = settingsOf("").scope();
  if (!Limits)
    return Limits.takeError();
  return Configuration->check([&](StringRef File) {
    std::string Path = storedPath(File, Tree.Root);
    StringRef Folder = path::parent_path(File);
    return Limits->Exclude.match(Path) ||
           isWithinAny(Path, Tree.Layout.Folders) ||
           (isWithin(File, Tree.Root) &&
            findUpwards(Folder, ".git") != findUpwards(Tree.Root, ".git"));
  });
}

static void showProgress(StringRef Task, size_t Done, size_t Total) {
  llvm::errs() << "\r\033[K";
  if (Done < Total)
    llvm::errs() << "[" << Done << "/" << Total << "] " << Task;
}

static WorkerPool poolFor(const Options &Given) {
  WorkerPool Pool{llvm::hardware_concurrency(Given.Jobs).compute_thread_count(),
                  Given.TimeLimit};
  // The progress line would run into the lines that --verbose prints.
  if (llvm::sys::Process::StandardErrIsDisplayed() && !Given.Verbose &&
      !Given.Quiet)
    Pool.Progress = showProgress;
  return Pool;
}

static void sayWhatIsSkipped(const Project &Tree, bool Quiet) {
  if (!Tree.DroppedFlags.empty() && !Quiet)
    say() << "dropped flags that Clang does not know: "
          << llvm::join(Tree.DroppedFlags, " ") << "\n";
  if (!Tree.Missing.empty())
    say() << "skipped files that are gone or not yet generated: "
          << storedPath(Tree.Missing.front().File, Tree.Root)
          << (Tree.Missing.size() > 1
                  ? " and " + std::to_string(Tree.Missing.size() - 1) +
                        " more\n"
                  : "\n");
}

llvm::Expected<Workspace> openWorkspace(const Options &Given,
                                        llvm::ArrayRef<std::string> Paths,
                                        Detail Level) {
  llvm::TimeTraceScope Span("opening");
  for (const std::string &Path : Paths)
    if (std::error_code Fault = fs::access(Path, fs::AccessMode::Exist))
      return llvm::createFileError(Path, Fault);
  Workspace W{.Configuration = std::make_unique<Config>(Given),
              .Pool = poolFor(Given),
              .How = {.Shortcuts = !Given.NoShortcuts},
              .Strict = Given.Strict,
              .Verbose = Given.Verbose};
  ProjectRequest Request = Given.Project;
  Request.Files = Paths;
  if (Request.Builds.empty())
    Request.Builds = W.Configuration->findBuildFolders(realPath("."));
  Request.Adjust = [&](Command &C) {
    W.Configuration->adjust(C);
    Level = std::max(Level,
                     detailFor(W.Configuration->in(path::parent_path(C.File))));
  };
  if (llvm::Error Fault = openProject(Request).moveInto(W.Tree)) {
    // A file that does not parse may be the one that names the build folder.
    if (llvm::Error Cause =
            W.Configuration->check([](StringRef) { return false; })) {
      llvm::consumeError(std::move(Fault));
      return Cause;
    }
    return Fault;
  }
  dropRejectedMachineFlags(W.Tree);
  const Project &Tree = W.Tree;
  Journal::recover(Tree.Root);
  W.How.Level = std::max(Level, detailFor(W.settingsOf("")));
  // Files on the command line are no whole program for others to rely on.
  W.UsesIndex = !Given.NoCache && !Tree.Databases.empty();
  if (llvm::Error Fault = W.checkConfiguration())
    return Fault;

  for (const std::string &Path : Paths) {
    if (!isWithin(realPath(Path), Tree.Root))
      return llvm::createStringError("'" + Path +
                                     "' lies outside the project, '" +
                                     Tree.Root + "'; see --project-root");
    W.Named.insert(storedPath(realPath(Path), Tree.Root));
  }
  // C has no classes, but it can keep a function alive.
  llvm::copy_if(Tree.Commands, std::back_inserter(W.Commands),
                [&](const Command &C) {
                  return C.Written == Command::Language::Cxx ||
                         W.How.Level >= Detail::Linking;
                });
  sayWhatIsSkipped(Tree, Given.Quiet);
  return W;
}

} // namespace vtidy

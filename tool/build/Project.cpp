#include "build/Project.h"
#include "build/BuildFolder.h"
#include "build/Database.h"
#include "build/PrecompiledHeaders.h"
#include "build/Toolchain.h"
#include "facts/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include <map>

namespace vtidy {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// The git top level, or else the nearest folder that holds the databases and
/// all `Sources`.
static std::string findRoot(llvm::ArrayRef<std::string> Databases,
                            llvm::ArrayRef<std::string> Sources) {
  std::string Here = realPath(".");
  StringRef OfSources = path::parent_path(Sources.front());
  for (const std::string &Each : Sources)
    OfSources = commonFolder(OfSources, Each);
  // In a unity build, all sources lie in the build folder.
  for (const std::string &Each : Databases)
    if (std::string Tree = sourceTreeOf(path::parent_path(Each)); !Tree.empty())
      OfSources = commonFolder(OfSources, Tree);
  StringRef Start = Databases.empty() ? Here : path::parent_path(Databases[0]);
  for (StringRef Folder : {Start, OfSources, StringRef(Here)})
    if (std::string Top = findUpwards(Folder, ".git");
        !Top.empty() && llvm::any_of(Sources, [&](StringRef Each) {
          return isWithin(Each, Top);
        }))
      return Top;

  StringRef OfAll = commonFolder(OfSources, Start);
  for (const std::string &Each : Databases)
    OfAll = commonFolder(OfAll, Each);
  // The whole disk is nobody's project.
  for (StringRef Folder :
       {OfAll, commonFolder(OfSources, Here), OfSources, Start})
    if (Folder != "/")
      return Folder.str();
  return path::parent_path(Sources.front()).str();
}

static Build describeBuild(Project &P, llvm::ArrayRef<std::string> Sources) {
  std::set<std::string> Candidates, Folders, Installed;
  for (const Command &C : P.Commands)
    Candidates.insert(C.Directory);
  // A database may have been copied out of its build folder.
  for (const std::string &Directory : Candidates) {
    std::string Real = realPath(Directory);
    for (StringRef Folder = Real; !Folder.empty() && Folder != P.Root;
         Folder = path::parent_path(Folder))
      if (isBuildFolder(Folder)) {
        Folders.insert(Folder.str());
        break;
      }
  }
  Candidates = Folders;
  for (const std::string &Database : P.Databases) {
    std::string Folder =
        path::parent_path(absolutePath(Database, P.Root)).str();
    Candidates.insert(Folder);
    if (isBuildFolder(Folder) || llvm::none_of(Sources, [&](StringRef S) {
          return isWithin(S, Folder);
        }))
      Folders.insert(Folder);
  }
  for (const std::string &Folder : Candidates)
    for (const std::string &Path : findInstalled(Folder))
      if (isWithin(Path, P.Root))
        Installed.insert(storedPath(Path, P.Root));

  Build Layout{.Installed = {Installed.begin(), Installed.end()}};
  for (const std::string &Folder : Candidates) {
    BuildSteps Steps = readSteps(Folder);
    llvm::move(Steps.Links, std::back_inserter(P.Links));
    for (const std::string &Path : Steps.Generated)
      if (isWithin(Path, P.Root))
        Layout.Foreign.push_back(storedPath(Path, P.Root));
  }
  // A missing source elsewhere has been deleted since the build was configured.
  for (const Command &C : P.Missing)
    if (llvm::any_of(Folders, [&](StringRef Folder) {
          return isWithin(realPath(C.File), Folder);
        }))
      Layout.Unread.push_back(
          {storedPath(C.File, P.Root), "the build has yet to generate"});
  for (const std::string &Folder : Folders)
    if (isWithin(Folder, P.Root) && Folder != P.Root)
      Layout.Folders.push_back(storedPath(Folder, P.Root));
  return Layout;
}

static llvm::Expected<std::vector<Command>>
readCommands(const ProjectRequest &Request, Project &P) {
  std::vector<Command> Commands;
  if (Request.Flags) {
    std::string Here = realPath(".");
    for (const std::string &File : Request.Files) {
      if (fs::is_directory(File))
        return llvm::createStringError("'" + File +
                                       "' is a folder; with `--`, name files");
      Command &C = Commands.emplace_back(
          Command{Here, absolutePath(File, Here), {"clang++"}});
      if (isHeaderFile(File) && !isModuleFile(File))
        C.Arguments.insert(C.Arguments.end(), {"-x", "c++-header"});
      llvm::append_range(C.Arguments, *Request.Flags);
    }
    if (Commands.empty())
      return llvm::createStringError("name the source files before `--`");
    return Commands;
  }
  std::vector<std::string> Search{""};
  for (const std::string &Given :
       Request.Builds.empty() ? Search : Request.Builds) {
    if (llvm::Error Fault =
            findDatabase(Given).moveInto(P.Databases.emplace_back()))
      return Fault;
    llvm::Expected<std::vector<Command>> Read =
        readDatabase(P.Databases.back());
    if (!Read)
      return Read.takeError();
    for (Command &C : *Read)
      C.Database = P.Databases.size() - 1;
    llvm::move(*Read, std::back_inserter(Commands));
  }
  return Commands;
}

/// The search through parents can end in the build folder of a neighbour.
static llvm::Error checkIsOurs(StringRef Database, StringRef Root) {
  std::string Here = realPath(".");
  for (StringRef Folder : {Root, path::parent_path(Database)})
    if (isWithin(Here, Folder) || isWithin(Folder, Here))
      return llvm::Error::success();
  return llvm::make_error<NoDatabase>(
      "the nearest compile database, '" + Database +
      "', is for another project, '" + Root + "'");
}

/// Whether the folder has its own copy of each source, at some depth of its
/// path.
static bool holdsCopies(StringRef Folder, llvm::ArrayRef<std::string> Sources) {
  if (llvm::any_of(Sources,
                   [&](StringRef Each) { return isWithin(Each, Folder); }))
    return false;
  for (StringRef Original = path::parent_path(Sources.front());
       !Original.empty(); Original = path::parent_path(Original))
    if (llvm::all_of(Sources, [&](StringRef Each) {
          std::string Copy = absolutePath(storedPath(Each, Original), Folder);
          return fs::exists(Copy) && realPath(Copy) != Each;
        }))
      return true;
  return false;
}

/// A copy of a project comes with a database that still names the original, and
/// a worktree inside a checkout finds that checkout's database.
static llvm::Error checkIsNotCopy(StringRef Database,
                                  llvm::ArrayRef<std::string> Sources) {
  std::string Here = realPath(".");
  std::string Top = findUpwards(Here, ".git");
  for (StringRef Folder = Here; !Folder.empty();
       Folder = path::parent_path(Folder))
    if ((isWithin(Database, Folder) || Folder == Top) &&
        holdsCopies(Folder, Sources))
      return llvm::make_error<NoDatabase>(
          "'" + Database +
          "' names the sources of another copy of this project, such as '" +
          Sources.front() + "'");
  return llvm::Error::success();
}

llvm::Expected<Project> openProject(const ProjectRequest &Request) {
  // A compiler's name may start with a target.
  llvm::InitializeAllTargetInfos();
  Project P;
  llvm::Expected<std::vector<Command>> Raw = readCommands(Request, P);
  if (!Raw)
    return Raw.takeError();
  std::vector<std::string> Sources;
  for (Command &C : *Raw) {
    Request.Adjust(C);
    reduce(C, P.DroppedFlags);
    if (C.Written == Command::Language::Other)
      continue;
    if (!fs::exists(C.File)) {
      P.Missing.push_back(std::move(C));
      continue;
    }
    Sources.push_back(realPath(C.File));
    P.Commands.push_back(std::move(C));
  }
  if (llvm::none_of(P.Commands, [](const Command &C) {
        return C.Written == Command::Language::Cxx;
      }))
    return llvm::createStringError(
        P.Missing.empty()
            ? "the compile commands hold no C++ file"
            : "the compile commands name no C++ file that exists, "
              "such as '" +
                  P.Missing.front().File + "'; configure the build again");
  usePrecompiledSources(P.Commands);
  if (llvm::Error Fault = addToolchainFlags(P.Commands, Request.QueryDrivers))
    return Fault;

  P.Root = Request.Root.empty() ? findRoot(P.Databases, Sources)
                                : realPath(Request.Root);
  if (!fs::is_directory(P.Root))
    return llvm::createStringError("the project root '" + P.Root +
                                   "' is not a folder");
  if (!Request.Flags && Request.Builds.empty() && Request.Root.empty())
    if (llvm::Error Fault = checkIsOurs(P.Databases.front(), P.Root))
      return Fault;
  if (!Request.Flags && Request.Root.empty()) {
    if (llvm::Error Fault = checkIsNotCopy(P.Databases.front(), Sources))
      return Fault;
    if (std::string Top = findUpwards(realPath("."), ".git");
        !Top.empty() && !isWithin(P.Root, Top))
      P.OtherCheckout = Top;
  }
  for (std::string &Database : P.Databases)
    Database = storedPath(Database, P.Root);
  P.Layout = describeBuild(P, Sources);

  std::map<std::pair<std::string, Id>, Command> Distinct;
  for (const Command &C : std::exchange(P.Commands, {}))
    if (auto [Same, New] = Distinct.try_emplace({C.File, C.key(P.Root)}, C);
        !New) {
      llvm::append_range(Same->second.Targets, C.Targets);
      llvm::append_range(Same->second.Objects, C.Objects);
    }
  llvm::move(llvm::make_second_range(Distinct), std::back_inserter(P.Commands));
  return P;
}

} // namespace vtidy

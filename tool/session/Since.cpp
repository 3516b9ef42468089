#include "session/Since.h"
#include "build/Database.h"
#include "build/Graph.h"
#include "facts/Paths.h"
#include "session/Merge.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

using llvm::StringRef;

/// The build folder's own files are no part of any commit.
static bool isNew(const std::string &Path, const ScannedProject &Now,
                  const Revision &Old) {
  return Old.Files.Absent.contains(Path) ||
         (Old.Untracked.contains(Path) &&
          !isWithinAny(Path, Now.Layout.Folders));
}

void dropNewIncludes(const Workspace &W, const ScannedProject &Now,
                     Revision &Old) {
  const std::string &Root = W.Tree.Root;
  std::set<std::string> Named;
  for (const Command &C : Now.Commands) {
    Named.insert(C.File);
    // After reduce(), each is `-Xclang -include -Xclang NAME`.
    for (size_t I = 2; I < C.Arguments.size(); ++I)
      if (C.Arguments[I - 2] == "-include")
        Named.insert(absolutePath(C.Arguments[I], C.Directory));
  }
  FileCache Disk(Root);
  for (const std::string &File : Named) {
    std::string Path = storedPath(realPath(File), Root), Kept;
    if (!isWithinAny(Path, Now.Layout.Folders))
      continue;
    llvm::ErrorOr<StringRef> Text = Disk.read(File);
    bool Dropped = false;
    for (StringRef Line : llvm::split(Text ? *Text : "", '\n')) {
      StringRef Name = Line.starts_with("#include \"")
                           ? Line.split('"').second.split('"').first
                           : "";
      std::string Included =
          Name.empty()
              ? ""
              : storedPath(realPath(absolutePath(
                               Name, llvm::sys::path::parent_path(File))),
                           Root);
      bool IsNew = isNew(Included, Now, Old);
      Dropped |= IsNew;
      Kept += (IsNew ? "" : Line).str() + "\n";
    }
    if (Dropped)
      Old.Files.Texts[Path] = Kept;
  }
}

std::vector<std::string> findUnlisted(const ScannedProject &Now,
                                      const Revision &Old) {
  llvm::DenseSet<Id> Read = Now.Known->filesOf(Now.State.Units);
  std::vector<std::string> Found;
  for (const std::string &Path : Old.Files.Absent)
    if (isSourceFile(Path) && !Path.ends_with(".c") &&
        !Read.contains(idOf(Path)))
      Found.push_back(Path);
  return Found;
}

static std::vector<Command>
commandsAt(const Workspace &W, const ScannedProject &Now, const Revision &Old) {
  const std::string &Root = W.Tree.Root;
  std::vector<Command> Commands;
  std::set<std::string> Compiled;
  for (Command C : llvm::concat<const Command>(Now.Commands, W.Tree.Missing)) {
    std::string Path = storedPath(realPath(C.File), Root);
    if (auto Renamed = Old.Files.Links.find(Path);
        Renamed != Old.Files.Links.end()) {
      Path = Renamed->second;
      C.File = absolutePath(Path, Root);
    }
    if (isNew(Path, Now, Old) ||
        (!Old.Files.Texts.contains(Path) && !llvm::sys::fs::exists(C.File)) ||
        (C.Written != Command::Language::Cxx && W.How.Level < Detail::Linking))
      continue;
    Compiled.insert(Path);
    Commands.push_back(std::move(C));
  }
  // A file that is renamed, but not compiled today, was not compiled then.
  for (const auto &[Name, Path] : Old.Files.Links)
    Compiled.insert(Path);
  for (const auto &[Path, Text] : Old.Files.Texts)
    if (std::string File = absolutePath(Path, Root);
        isSourceFile(Path) && !Compiled.contains(Path) &&
        !llvm::sys::fs::exists(File))
      Commands.push_back(borrowCommand(File, W.Tree.Commands));
  return Commands;
}

llvm::Expected<ScannedProject> scanRevision(const Workspace &W,
                                            const ScannedProject &Now,
                                            const Revision &Old) {
  llvm::TimeTraceScope Span("scanning the revision");
  ScannedProject Past{.Known = Now.Known,
                      .Commands = commandsAt(W, Now, Old),
                      .Layout = Now.Layout,
                      .Around = Now.Around};
  Past.Layout.Graph = makeGraph(Past.Commands, W.Tree.Links, W.Tree.Root);
  for (const std::string &Path : Old.Untracked)
    Past.Around.Files.erase(Path);
  for (const auto &[Path, Text] : Old.Files.Texts)
    if (!isWithinAny(Path, Past.Layout.Folders))
      Past.Around.Files.insert(Path);

  Scanner Scan = scannerFor(W, *Past.Known);
  Scan.WhyUnknown = "the earlier commit has another text";
  Snapshot &State = Past.State;
  if (llvm::Error Fault =
          Scan.update(Past.Commands, Old.Files).moveInto(State.Units))
    return Fault;
  // Under its other name, a header that was read is not uncompiled code.
  llvm::DenseSet<Id> Read = Past.Known->filesOf(State.Units);
  for (const auto &[Name, Path] : Old.Files.Links)
    if (Read.contains(idOf(Name)))
      Past.Around.Files.erase(Path);
  if (llvm::Error Fault =
          Scan.lex(State.Units, Past.Around, Old.Files).moveInto(State.Lexed))
    return Fault;

  Past.Covered = {.Units = State.Units.size(), .Parsed = Scan.Parsed};
  for (auto [C, Each] : llvm::zip(Past.Commands, State.Units))
    if (!Each.Failure.empty() && !C.Borrowed &&
        llvm::none_of(Now.Covered.Unparsed, [&File = Each.File](auto &Today) {
          return Today.File == File;
        }))
      Past.Covered.Unparsed.push_back({Each.File, Each.Failure});
  return Past;
}

llvm::Expected<Baseline> findingsAt(const Workspace &W,
                                    const ScannedProject &Past,
                                    const Revision &Old) {
  auto P = mergeFacts(W, Past, Past.State);
  llvm::Expected<Selection> R =
      P ? findAll(W, std::move(*P), Old.Files) : P.takeError();
  if (!R)
    return R.takeError();
  Baseline Known = describe(R->Findings, R->Texts->lines());
  llvm::StringMap<StringRef> Renamed;
  for (const auto &[Name, Path] : Old.Files.Links)
    Renamed[Path] = Name;
  for (KnownFinding &F : Known)
    if (auto Today = Renamed.find(F.Path); Today != Renamed.end())
      F.Path = Today->second;
  return Known;
}

} // namespace vtidy

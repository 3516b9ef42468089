#include "session/Session.h"
#include "build/Database.h"
#include "build/Graph.h"
#include "change/Journal.h"
#include "facts/Paths.h"
#include "facts/Writer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/WithColor.h"

namespace vtidy {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

llvm::raw_ostream &say() {
  llvm::outs().flush();
  return llvm::errs() << "vtidy: ";
}

static llvm::raw_ostream &warn() {
  return llvm::WithColor::warning(llvm::errs(), "vtidy");
}

static void showProgress(StringRef Task, size_t Done, size_t Total) {
  llvm::errs() << "\r\033[K";
  if (Done < Total)
    llvm::errs() << "[" << Done << "/" << Total << "] " << Task;
}

Session::Session(const Options &Given)
    : Given(Given), Configuration(Given), Known(Tree.Root), Scan{Tree, Known} {
  Scan.Pool.Size =
      llvm::hardware_concurrency(Given.Jobs).compute_thread_count();
  Scan.Pool.Seconds = Given.TimeLimit;
  if (llvm::sys::Process::StandardErrIsDisplayed())
    Scan.Pool.Progress = showProgress;
  Scan.How.Shortcuts = !Given.NoShortcuts;
}

llvm::Expected<std::unique_ptr<Session>>
Session::open(const Options &Given, llvm::ArrayRef<std::string> Paths,
              Detail Level) {
  for (const std::string &Path : Paths)
    if (std::error_code Fault = fs::access(Path, fs::AccessMode::Exist))
      return llvm::createFileError(Path, Fault);
  auto S = std::make_unique<Session>(Given);
  ProjectRequest Request = Given.Project;
  Request.Files = Paths;
  Request.Adjust = [&](Command &C) {
    S->Configuration.adjust(C);
    Level = std::max(Level,
                     detailFor(S->Configuration.in(path::parent_path(C.File))));
  };
  if (llvm::Error Fault = openProject(Request).moveInto(S->Tree))
    return Fault;
  const Project &Tree = S->Tree;
  Journal::recover(Tree.Root);
  S->Scan.How.Level = std::max(Level, detailFor(S->settingsOf("")));
  if (llvm::Error Fault = S->Configuration.check())
    return Fault;
  if (llvm::Error Fault = S->settingsOf("").scope().takeError())
    return Fault;

  for (const std::string &Path : Paths) {
    if (!isWithin(realPath(Path), Tree.Root))
      return llvm::createStringError("'" + Path +
                                     "' lies outside the project, '" +
                                     Tree.Root + "'; see --project-root");
    S->Named.insert(storedPath(realPath(Path), Tree.Root));
  }
  // C has no classes, but it can keep a function alive.
  llvm::copy_if(Tree.Commands, std::back_inserter(S->Commands),
                [&](const Command &C) {
                  return C.Written == Command::Language::Cxx ||
                         S->Scan.How.Level == Detail::Linking;
                });
  if (!Tree.DroppedFlags.empty())
    say() << "dropped flags that Clang does not know: "
          << llvm::join(Tree.DroppedFlags, " ") << "\n";
  if (!Tree.Missing.empty())
    say() << "skipped files that are gone or not yet generated: "
          << storedPath(Tree.Missing.front(), Tree.Root)
          << (Tree.Missing.size() > 1
                  ? " and " + std::to_string(Tree.Missing.size() - 1) +
                        " more\n"
                  : "\n");
  return S;
}

llvm::Expected<std::unique_ptr<Session>>
Session::openAndScan(const Options &Given, llvm::ArrayRef<std::string> Paths,
                     Detail Level) {
  llvm::Expected<std::unique_ptr<Session>> S = open(Given, Paths, Level);
  if (S)
    if (llvm::Error Fault = (*S)->scan())
      return Fault;
  return S;
}

const Settings &Session::settingsOf(StringRef StoredPath) {
  if (StoredPath.empty())
    return Configuration.in(Tree.Root);
  return Configuration.of(absolutePath(StoredPath, Tree.Root), Tree.Root);
}

bool Session::isNamed(StringRef StoredPath) const {
  for (; !StoredPath.empty(); StoredPath = path::parent_path(StoredPath))
    if (Named.contains(StoredPath))
      return true;
  return Named.contains("");
}

/// A named file that no unit reads is new, and gets its neighbours' flags.
/// Sources go first, since they may well include the new headers.
llvm::Error Session::borrowFlags() {
  if (Named.empty())
    return llvm::Error::success();
  for (auto *IsOfKind : {isSourceFile, isHeaderFile}) {
    llvm::DenseSet<Id> Read = Known.filesOf(State.Units);
    std::vector<Command> Borrowed;
    for (const std::string &Path : Named) {
      std::string File = absolutePath(Path, Tree.Root);
      if (IsOfKind(Path) && !Read.contains(idOf(Path)) &&
          fs::is_regular_file(File))
        Borrowed.push_back(borrowCommand(File, Tree.Commands));
    }
    llvm::Expected<std::vector<Unit>> Units = Scan.update(Borrowed);
    if (!Units)
      return Units.takeError();
    llvm::append_range(Commands, Borrowed);
    llvm::append_range(State.Units, *Units);
  }
  return llvm::Error::success();
}

/// Completes the layout, and indexes the text that the units leave uncompiled.
llvm::Error Session::readSurroundings() {
  Build &Layout = Tree.Layout;
  Layout.Graph = makeGraph(Commands, Tree.Links, Tree.Root);
  std::vector<std::string> Sources;
  for (const BuildUnit &Each : Layout.Graph.Units)
    Sources.push_back(absolutePath(Each.File, Tree.Root));
  Tree.Around = readCheckout(Tree.Root, Sources, Layout);
  if (llvm::Error Fault = Scan.lex(State.Units, {}).moveInto(State.Lexed))
    return Fault;
  for (const Unit &Each : State.Lexed)
    if (!Each.Failure.empty())
      Layout.Unread.push_back({Each.File, "cannot be read"});
  return llvm::Error::success();
}

llvm::Error Session::scan(bool MustSave) {
  // Files on the command line are no whole program for others to rely on.
  bool Caches = !Given.NoCache && !Tree.Databases.empty();
  Id OldUnitsKey = Id::None;
  if (Caches)
    if (auto Old = llvm::expectedToOptional(
            Known.load(absolutePath(IndexPath, Tree.Root))))
      OldUnitsKey = Old->UnitsKey;

  if (llvm::Error Fault = Scan.update(Commands).moveInto(State.Units))
    return Fault;
  if (llvm::Error Fault = borrowFlags())
    return Fault;
  if (llvm::Error Fault = readSurroundings())
    return Fault;
  warnOfUnparsed();

  Index Head{.Layout = Tree.Layout,
             .Databases = Tree.Databases,
             .Level = Scan.How.Level};
  Head.UnitsKey = idOf(encode(Tree.Layout));
  for (const Unit &Each : llvm::concat<Unit>(State.Units, State.Lexed))
    Head.UnitsKey = combine(Head.UnitsKey, Each.Key);
  if (!MustSave &&
      (!Caches || (!Known.hasNews() && Head.UnitsKey == OldUnitsKey)))
    return llvm::Error::success();
  llvm::Error Fault = save(std::move(Head));
  if (!Fault || MustSave)
    return Fault;
  warn() << "could not save the index: " << toString(std::move(Fault)) << "\n";
  return llvm::Error::success();
}

llvm::Error Session::save(Index Head) {
  auto P = programOf(State);
  if (!P)
    return P.takeError();
  // The module may have other checks on than this run has.
  llvm::DenseMap<const Settings *, std::unique_ptr<Settings>> Widened;
  auto Results = vtidy::runRules(**P, [&](StringRef Path) {
    auto &All = Widened[&settingsOf(Path)];
    if (!All) {
      All = std::make_unique<Settings>(settingsOf(Path));
      for (const Rule &Each : rules())
        if (Each.Needs <= Head.Level)
          All->Checks.insert(Each.Name);
    }
    return All.get();
  });
  if (!Results)
    return Results.takeError();
  llvm::StringMap<std::vector<Finding>> ByPath;
  for (Finding &F : Results->Findings)
    ByPath[F.Path].push_back(std::move(F));
  llvm::BumpPtrAllocator Memory;
  const Files &Read = (*P)->files();
  for (StringRef Path : Read.read())
    Head.ByFile.push_back(
        {Path.str(), Read.content(idOf(Path)), Read.skipped(idOf(Path)),
         settingsOf(Read.isProject(idOf(Path)) ? Path : "").digest(),
         StringRef(encode(ByPath[Path])).copy(Memory)});

  std::string Path = absolutePath(IndexPath, Tree.Root);
  if (llvm::Error Fault = createCacheFolder(path::parent_path(Path)))
    return Fault;
  return Known.save(Path, Head, State, /*Portable=*/false);
}

llvm::Expected<std::unique_ptr<Program>> Session::programOf(const Snapshot &Of,
                                                            bool ClosedWorld) {
  auto FactSets = Known.factsOf(Of.Units, Scan.How.Level);
  auto Words =
      FactSets ? Known.factsOf(Of.Lexed, Scan.How.Level) : FactSets.takeError();
  llvm::Expected<Scope> Limits =
      Words ? settingsOf("").scope() : Words.takeError();
  if (!Limits)
    return Limits.takeError();
  llvm::append_range(*FactSets, *Words);
  Limits->WholeProgram = true;
  Limits->ClosedWorld |= ClosedWorld;
  Limits->Layout = Tree.Layout;
  for (const Unit &Each : Of.Units)
    Limits->UnitFacts.push_back(Known.describe(Each));
  return std::make_unique<Program>(std::move(*FactSets), std::move(*Limits));
}

llvm::Expected<RuleResults> Session::runRules(Program &P) {
  llvm::Expected<RuleResults> Result =
      vtidy::runRules(P, [&](StringRef Path) { return &settingsOf(Path); });
  if (Result)
    if (llvm::Error Fault = Configuration.check())
      return Fault;
  return Result;
}

std::vector<const Unit *> Session::unparsed() const {
  std::vector<const Unit *> Found;
  llvm::StringSet<> Seen;
  for (const Unit &Each : llvm::concat<const Unit>(State.Units, State.Lexed))
    if (!Each.Failure.empty() && Seen.insert(Each.File).second)
      Found.push_back(&Each);
  return Found;
}

void Session::warnOfUnparsed() const {
  for (const Unit *Each : unparsed())
    warn() << "could not parse " << Each->File << ": " << Each->Failure << "\n";
}

bool Session::failed() const {
  bool AnyParsed = false;
  for (auto [C, U] : llvm::zip(Commands, State.Units)) {
    AnyParsed |= U.Failure.empty();
    // A guess at the flags may be wrong, as for another platform's file.
    if (!U.Failure.empty() && !C.Borrowed && Named.contains(U.File))
      return true;
  }
  return !AnyParsed || (Given.Strict && !unparsed().empty());
}

} // namespace vtidy

#include "tidy/Overlay.h"
#include "collect/WordIndex.h"
#include "facts/Encoding.h"
#include "facts/Paths.h"
#include "rules/StoredFindings.h"
#include "tidy/Instantiations.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace vtidy {

void (*OnChecked)(CheckedFile) = nullptr;
std::optional<UnitFindings> (*CheckLater)(Buffer &) = nullptr;

static std::string mainFileOf(const SourceManager &SM) {
  OptionalFileEntryRef Main = SM.getFileEntryRefForID(SM.getMainFileID());
  SmallString<256> Path(Main ? Main->getName() : "");
  SM.getFileManager().makeAbsolutePath(Path);
  return realPath(Path);
}

/// Without an index: the git top level, or the folder that holds the unit's own
/// files.
static std::string guessRoot(ASTContext &AST, StringRef Main) {
  StringRef Folder = llvm::sys::path::parent_path(Main);
  if (std::string Top = findUpwards(Folder, ".git"); !Top.empty())
    return Top;
  for (const File &Each : collectFiles(AST, {}, Folder))
    if (StringRef Wider = commonFolder(Folder, absolutePath(Each.Path, Folder));
        !Each.System && Wider != "/")
      Folder = Wider;
  return Folder.str();
}

/// The index's findings in a file, if this unit shows nothing new in it.
static const FileFindings *findingsIn(const ProjectIndex *From,
                                      const File &Seen) {
  const FileFindings *Stored = From ? From->findingsIn(Seen.Path) : nullptr;
  return Stored && Stored->Content == Seen.Content &&
                 intersect(Stored->Skipped, Seen.Skipped) == Stored->Skipped
             ? Stored
             : nullptr;
}

static std::optional<std::vector<Finding>>
recall(const ProjectIndex &From, ArrayRef<File> Seen, const Settings &Wanted) {
  if (From.head().Level != detailFor(Wanted))
    return std::nullopt;
  std::vector<Finding> Findings;
  for (const File &Each : Seen) {
    const FileFindings *Stored = findingsIn(&From, Each);
    if (!Stored || Stored->Options != Wanted.digest() ||
        (checkBitsOf(Wanted) & ~Stored->Checks) != 0)
      return std::nullopt;
    auto List = loadFindings(From.head(), *Stored);
    if (!List)
      return std::nullopt;
    llvm::append_range(Findings, *List);
  }
  return Findings;
}

static StringRef textOf(const SourceManager &SM, StringRef Path) {
  OptionalFileEntryRef Entry = SM.getFileManager().getOptionalFileRef(Path);
  return Entry ? SM.getBufferData(SM.translateFile(*Entry)) : "";
}

Id Buffer::key() const {
  return combine(idOf(encode(Seen) + encode(Own)),
                 combine(Wanted.digest(), Id(checkBitsOf(Wanted))));
}

llvm::Expected<UnitFindings> checkBuffer(Buffer Given) {
  UnitFindings &Result = Given.Result;
  const Settings &Wanted = Given.Wanted;
  std::vector<Facts> &Own = Given.Own;
  ArrayRef<Facts> Stored;
  if (Result.Basis) {
    const auto &All = Result.Basis->facts();
    if (!All)
      return llvm::createStringError("the index is damaged");
    Stored = *All;
  }
  llvm::DenseSet<Id> Read;
  std::vector<ChangedFile> Edits;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Saved;
  for (const File &Each : Given.Seen) {
    Read.insert(idOf(Each.Path));
    auto Now = Given.Changed.find(idOf(Each.Path));
    if (Now == Given.Changed.end())
      continue;
    const FileFindings *Old =
        Result.Basis ? Result.Basis->findingsIn(Each.Path) : nullptr;
    ChangedFile &Edit =
        Edits.emplace_back(ChangedFile{.Self = Now->first, .Now = Now->second});
    Own.push_back(indexCode(Each.Path, Edit.Now, Each.Skipped));
    if (auto OnDisk =
            llvm::MemoryBuffer::getFile(absolutePath(Each.Path, Result.Root));
        Old && OnDisk && idOf((*OnDisk)->getBuffer()) == Old->Content)
      Edit.Indexed = Saved.emplace_back(std::move(*OnDisk))->getBuffer();
  }
  // What a source file instantiates for itself has just been collected.
  llvm::erase_if(Edits, [&](const ChangedFile &Each) {
    return isSourceFile(Result.Main) &&
           Each.Self == idOf(storedPath(Result.Main, Result.Root));
  });
  for (Facts &Set : carryOver(Stored, Own, Edits))
    Own.push_back(std::move(Set));

  std::vector<const Facts *> FactSets;
  llvm::append_range(FactSets, llvm::make_pointer_range(Own));
  Detail Level = detailFor(Wanted);
  for (const Facts &Set : Stored)
    if (!Given.Changed.contains(Set.InFile) && Set.Level <= Level)
      FactSets.push_back(&Set);
  llvm::Expected<Scope> Limits = Wanted.scope();
  if (!Limits)
    return Limits.takeError();
  if (Result.Basis) {
    Limits->WholeProgram = true;
    Limits->Layout = Result.Basis->head().Layout;
    Limits->UnitFacts = Result.Basis->unitFacts();
  }
  Program P(std::move(FactSets), std::move(*Limits));
  llvm::Expected<RuleResults> Results = runRules(P, [&](StringRef Path) {
    return Read.contains(idOf(Path)) ? &Wanted : nullptr;
  });
  if (!Results)
    return Results.takeError();
  Result.Findings = std::move(Results->Findings);
  return std::move(Result);
}

static void findChanged(const SourceManager &SM, Buffer &Unit) {
  const UnitFindings &Result = Unit.Result;
  for (const File &Each : Unit.Seen)
    if (const FileFindings *Old =
            Result.Basis ? Result.Basis->findingsIn(Each.Path) : nullptr;
        !Old || Old->Content != Each.Content)
      Unit.Changed[idOf(Each.Path)] =
          textOf(SM, absolutePath(Each.Path, Result.Root));
}

llvm::Expected<UnitFindings>
checkUnit(ASTContext &AST, const SkippedRanges &Skipped, Settings Wanted) {
  std::string Main = mainFileOf(AST.getSourceManager());
  UnitFindings Result{.Basis = ProjectIndex::find(Main), .Main = Main};
  Result.Root = Result.Basis ? Result.Basis->root() : guessRoot(AST, Main);
  std::vector<File> Seen = collectFiles(AST, Skipped, Result.Root);

  if (Result.Basis) {
    // One unit cannot make up for what the index was built without.
    for (const Rule &Each : rules())
      if (Each.Needs > Result.Basis->head().Level)
        Wanted.Checks.erase(Each.Name);
    if (auto Known = recall(*Result.Basis, Seen, Wanted)) {
      Result.Findings = std::move(*Known);
      return Result;
    }
  }
  const SourceManager &SM = AST.getSourceManager();
  Buffer Unit{.Result = Result,
              .Wanted = Wanted,
              .Seen = std::move(Seen),
              .MainText = SM.getBufferData(SM.getMainFileID()).str(),
              .Own = collect(AST, Skipped, Result.Root, {detailFor(Wanted)})};
  findChanged(SM, Unit);
  if (std::optional<UnitFindings> ForNow =
          CheckLater ? CheckLater(Unit) : std::nullopt)
    return std::move(*ForNow);
  if (Result.Basis && !Result.Basis->facts()) {
    Unit.Result.Basis = nullptr;
    findChanged(SM, Unit);
  }
  return checkBuffer(std::move(Unit));
}

} // namespace vtidy

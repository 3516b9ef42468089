// The clang-tidy module: one check for each rule, which turns that rule's
// findings into diagnostics.

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "facts/Paths.h"
#include "rules/Baseline.h"
#include "tidy/Overlay.h"
#include "llvm/Support/CommandLine.h"
#if LLVM_VERSION_MAJOR < 22
#include "clang-tidy/ClangTidyModuleRegistry.h"
#endif

using namespace clang;
using namespace clang::tidy;

namespace vtidy {
namespace {

/// What the checks of one translation unit share.
struct Shared {
  Settings Wanted;
  std::shared_ptr<SkippedRanges> Skipped;
  std::optional<UnitFindings> Results;
  std::optional<bool> IndexIsCurrent;

  bool isStale(const Fix &Repair, const UnitFindings &All);
};

class RuleCheck final : public ClangTidyCheck {
public:
  RuleCheck(StringRef Name, ClangTidyContext *Context);

  bool isLanguageVersionSupported(const LangOptions &Language) const override {
    return Language.CPlusPlus;
  }
  void storeOptions(ClangTidyOptions::OptionMap &Stored) override;
  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) override {
    if (!Unit->Skipped)
      Unit->Skipped = watchSkippedRanges(*PP);
  }
  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }
  void check(const ast_matchers::MatchFinder::MatchResult &Match) override;

private:
  void report(const Finding &F, const UnitFindings &All, SourceManager &SM);

  std::string Name;
  ClangTidyContext *Context;
  std::shared_ptr<Shared> Unit;
};

class Module final : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    for (const Rule &Each : rules())
      Factories.registerCheck<RuleCheck>(Each.Name);
  }
};

const ClangTidyModuleRegistry::Add<Module>
    Registration("vtidy-module", "Checks for C++ virtual dispatch.");

} // namespace

RuleCheck::RuleCheck(StringRef Name, ClangTidyContext *Context)
    : ClangTidyCheck(Name, Context), Name(Name), Context(Context) {
  // The checks of a unit are made one after another, each once.
  thread_local std::weak_ptr<Shared> Latest;
  Unit = Latest.lock();
  if (!Unit || Unit->Skipped || Unit->Wanted.Checks.contains(Name))
    Latest = Unit = std::make_shared<Shared>();
  Unit->Wanted.Checks.insert(Name);
  // `clang-tidy --verify-config` learns the valid options this way.
  if (llvm::StringSet<> *Known = Context->getOptionsCollector())
    for (const Option &Each : options())
      Known->insert(Each.Key);
}

void RuleCheck::storeOptions(ClangTidyOptions::OptionMap &Stored) {
  // PublicHeaders has a default that no list can spell.
  for (const Option &Each : options())
    if (auto Set = Context->getOptions().CheckOptions.find(Each.Key);
        Set != Context->getOptions().CheckOptions.end())
      Stored[Each.Key] = Set->second;
    else if (Each.Key.starts_with(Name))
      Stored[Each.Key] = StringRef(Each.Default);
}

/// `SourceManager::getOrCreateFileID` would read in all that a preamble holds.
static FileID enter(SourceManager &SM, FileEntryRef File) {
  for (unsigned I = 1; I < SM.local_sloc_entry_size(); ++I)
    if (const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
        Entry.isFile() && Entry.getFile().getContentCache().OrigEntry == File)
      return SM.getFileID(
          SourceLocation::getFromRawEncoding(Entry.getOffset()));
  return SM.createFileID(File, {}, SrcMgr::C_User);
}

static SourceLocation locate(SourceManager &SM, StringRef Path,
                             const Location &Loc) {
  OptionalFileEntryRef File = SM.getFileManager().getOptionalFileRef(Path);
  if (!File)
    return {};
  FileID FID = enter(SM, *File);
  // A file that changed since it was indexed may have become shorter.
  return SM.getComposedLoc(
      FID, std::min<size_t>(Loc.Offset, SM.getBufferData(FID).size()));
}

bool Shared::isStale(const Fix &Repair, const UnitFindings &All) {
  // The editor offers no fix of a finding that only stands in.
  if (!Repair.RestsOnIndex || !All.Basis || All.Awaits != Id::None)
    return false;
  if (!IndexIsCurrent.has_value())
    IndexIsCurrent = All.Basis->isCurrent();
  return IndexIsCurrent == false;
}

/// clang-apply-replacements applies a note's fix as readily as any other, so an
/// unsafe one may be exported only to a user who asked for those.
static bool mayOfferUnsafeFixes() {
  auto IsGiven = [](StringRef Name) {
    const llvm::cl::Option *Flag =
        llvm::cl::getRegisteredOptions().lookup(Name);
    return Flag && Flag->getNumOccurrences() > 0;
  };
  return !IsGiven("export-fixes") || IsGiven("fix-notes");
}

void RuleCheck::report(const Finding &F, const UnitFindings &All,
                       SourceManager &SM) {
  SourceLocation Loc = locate(SM, absolutePath(F.Path, All.Root), F.Loc);
  if (Loc.isInvalid())
    return;
  SourceLocation Start =
      F.Repair.exists()
          ? locate(SM, absolutePath(F.Repair.Paths.front(), All.Root), {})
          : Loc;
  std::vector<FixItHint> Hints;
  for (const Edit &Each : F.Repair.Edits)
    Hints.push_back(FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(
            Start.getLocWithOffset(int(Each.Bytes.Begin)),
            Start.getLocWithOffset(int(Each.Bytes.End))),
        Each.Text));
  // clang-tidy looks for NOLINT wherever the place's macros are written.
  for (const Note &Each : F.InMacros)
    if (SourceLocation Written =
            locate(SM, absolutePath(Each.Path, All.Root), Each.Loc);
        Written.isValid())
      Loc = SM.createExpansionLoc(Written, Loc, Loc, /*Length=*/1);
  // No diagnostic may be in flight while a file is loaded.
  std::vector<SourceLocation> NoteLocs;
  for (const Note &Each : F.Notes)
    NoteLocs.push_back(locate(SM, absolutePath(Each.Path, All.Root), Each.Loc));

  bool Stale = Unit->isStale(F.Repair, All);
  auto HintsIf = [&](bool Offered) {
    return Offered ? ArrayRef(Hints) : ArrayRef<FixItHint>();
  };
  // An error would count as the compiler's, and turn --fix off.
  diag(Loc, "%0") << F.Message << HintsIf(F.Repair.isSafe() && !Stale);
  for (auto [Each, Place] : llvm::zip(F.Notes, NoteLocs))
    if (Place.isValid())
      diag(Place, "%0", DiagnosticIDs::Note) << Each.Text;
  if (Stale)
    diag(Loc, "no fix: the index is stale; run 'vtidy index'",
         DiagnosticIDs::Note);
  else if (F.Repair.exists() && !F.Repair.isSafe())
    diag(Loc, "unsafe fix: %0", DiagnosticIDs::Note)
        << F.Repair.Caveat << HintsIf(mayOfferUnsafeFixes());
}

/// An editor asks after each keystroke, so the last one is kept.
static llvm::Expected<std::shared_ptr<const Baseline>>
loadBaseline(const std::string &Path) {
  thread_local std::pair<Id, std::shared_ptr<const Baseline>> Last;
  if (Id Stamp = stampOf(Path); Stamp == Id::None || Stamp != Last.first) {
    llvm::Expected<Baseline> Read = readBaseline(Path);
    if (!Read)
      return Read.takeError();
    Last = {Stamp, std::make_shared<Baseline>(std::move(*Read))};
  }
  return Last.second;
}

/// Applies the options Baseline and MinSeverity, as `vtidy check` does.
static llvm::Error dropUnwanted(const Settings &Wanted, SourceManager &SM,
                                UnitFindings &All) {
  Partners Listed(All.Findings.size());
  if (StringRef Path = Wanted.value(option::Baseline); !Path.empty()) {
    auto Entries = loadBaseline(absolutePath(Path, All.Root));
    if (!Entries)
      return Entries.takeError();
    Listed = pairUp(**Entries, describe(All.Findings, [&](const Finding &F) {
      SourceLocation Start =
          locate(SM, absolutePath(F.Path, All.Root),
                 {.Offset = F.Loc.Offset - (F.Loc.Column - 1)});
      return StringRef(Start.isValid() ? SM.getCharacterData(Start) : "")
          .split('\n')
          .first;
    }));
  }
  std::vector<Finding> Found = std::exchange(All.Findings, {});
  for (auto [F, Entry] : llvm::zip(Found, Listed))
    if (!Entry && F.Level >= Wanted.severity(option::MinSeverity))
      All.Findings.push_back(std::move(F));
  return llvm::Error::success();
}

static void tellHost(Shared &Unit, const UnitFindings &All,
                     const SourceManager &SM) {
  if (OnChecked)
    return OnChecked({All, Unit.Wanted,
                      SM.getBufferData(SM.getMainFileID()).str(),
                      llvm::any_of(All.Findings, [&](const Finding &F) {
                        return Unit.isStale(F.Repair, All);
                      })});
  static std::once_flag Said;
  if (!All.Basis)
    std::call_once(Said, [] {
      llvm::errs() << "vtidy: there is no index, so what takes more than one "
                      "unit to see is missed; run `vtidy index`\n";
    });
}

static llvm::Expected<UnitFindings> checkWith(const ClangTidyOptions &Options,
                                              Shared &Unit, ASTContext &AST) {
  for (const auto &Each : Options.CheckOptions)
    if (llvm::Error Fault = Unit.Wanted.set(Each.getKey(), Each.second.Value))
      return Fault;
  // With errors a subclass may be missing from the AST, so nothing is certain.
  if (AST.getDiagnostics().hasUncompilableErrorOccurred())
    return UnitFindings();
  llvm::Expected<UnitFindings> All = checkUnit(AST, *Unit.Skipped, Unit.Wanted);
  if (!All)
    return All;
  tellHost(Unit, *All, AST.getSourceManager());
  if (llvm::Error Fault =
          dropUnwanted(Unit.Wanted, AST.getSourceManager(), *All))
    return Fault;
  return All;
}

void RuleCheck::check(const ast_matchers::MatchFinder::MatchResult &Match) {
  if (!Unit->Results)
    if (llvm::Error Fault =
            checkWith(Context->getOptions(), *Unit, *Match.Context)
                .moveInto(Unit->Results)) {
      configurationDiag("vtidy: %0") << toString(std::move(Fault));
      Unit->Results.emplace();
    }
  if (const std::optional<UnitFindings> &All = Unit->Results)
    for (const Finding &F : All->Findings)
      if (F.Check == Name)
        report(F, *All, *Match.SourceManager);
}

} // namespace vtidy

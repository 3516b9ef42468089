#include "scan/preamble/IncludeScanner.h"
#include "facts/Paths.h"
#include "scan/Frontend.h"
#include "scan/preamble/Tracker.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace vtidy {

namespace scan = dependency_directives_scan;
using Directives = std::optional<ArrayRef<scan::Directive>>;

/// A worker scans each file once. It never sees a file change.
static Directives directivesOf(FileEntryRef File, FileCache &Files) {
  struct Scanned {
    SmallVector<scan::Token, 0> Tokens;
    SmallVector<scan::Directive, 0> List;
  };
  static std::map<Id, Scanned> Cache;
  llvm::ErrorOr<StringRef> Text = Files.read(File.getName());
  if (!Text)
    return std::nullopt;
  auto [It, New] = Cache.try_emplace(identityOf(File));
  Scanned &Result = It->second;
  if (New &&
      scanSourceForDependencyDirectives(*Text, Result.Tokens, Result.List))
    Result.List.clear();
  return Result.List.empty() ? Directives() : Result.List;
}

namespace {

class IncludeScanner final : public Tracker {
public:
  using Tracker::Tracker;

  void MacroDefined(const Token &Name,
                    const MacroDirective *Directive) override {
    add(Name, textOf(Directive->getMacroInfo()));
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    add(Name, Id::None);
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool Angled, CharSourceRange,
                          OptionalFileEntryRef File, StringRef, StringRef,
                          const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    // These are meant to do something new each time.
    if (llvm::is_contained({"assert.h", "cassert", "stdarg.h", "stddef.h"},
                           Name))
      return;
    if (!File || current().Library || !Seen.insert(identityOf(File)).second)
      return;
    std::string Spelling =
        Angled ? ("<" + Name + ">").str() : ("\"" + Name + "\"").str();
    // A header beside its includer is found from there only.
    if (OptionalFileEntryRef From = SM.getFileEntryRefForID(SM.getFileID(Hash));
        From && !Angled) {
      SmallString<256> Beside(absolutePath(Name, From->getDir().getName()));
      SM.getFileManager().makeAbsolutePath(Beside);
      if (SM.getFileManager().getOptionalFileRef(Beside))
        Spelling = ("\"" + Beside + "\"").str();
    }
    Includes.emplace_back(*File, std::move(Spelling));
  }

  IncludeScan finish() {
    for (auto &[File, Spelling] : Includes)
      if (const Header *Known = findHeader(identityOf(File));
          Known &&
          (Known->Library ||
           PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(File)))
        Result.Includes.push_back({Known->File, std::move(Spelling)});
    llvm::sort(Result.Macros, [](const auto &A, const auto &B) {
      return std::tie(A.Name, A.At) < std::tie(B.Name, B.At);
    });
    Result.Order = takeTimeline();
    return std::move(Result);
  }

private:
  void add(const Token &Name, Id Text) {
    Result.Macros.push_back({wordOf(Name.getIdentifierInfo()->getName()),
                             now(Name.getLocation()), Text,
                             !current().Library && current().File != Id::None});
  }

  IncludeScan Result;
  llvm::DenseSet<Id> Seen;
  std::vector<std::pair<FileEntryRef, std::string>> Includes;
};

#if LLVM_VERSION_MAJOR >= 21
class Getter final : public DependencyDirectivesGetter {
public:
  explicit Getter(FileCache &Files) : Files(Files) {}
  std::unique_ptr<DependencyDirectivesGetter> cloneFor(FileManager &) override {
    return std::make_unique<Getter>(Files);
  }
  Directives operator()(FileEntryRef File) override {
    return directivesOf(File, Files);
  }

private:
  FileCache &Files;
};
#endif

class IncludeScanAction final : public PreprocessOnlyAction {
public:
  IncludeScanAction(FileCache &Files, IncludeScan &Result)
      : Files(Files), Result(Result) {}

  bool BeginInvocation(CompilerInstance &Compiler) override {
#if LLVM_VERSION_MAJOR >= 21
    Compiler.setDependencyDirectivesGetter(std::make_unique<Getter>(Files));
#else
    Compiler.getPreprocessorOpts().DependencyDirectivesForFile =
        [this](FileEntryRef File) { return directivesOf(File, Files); };
#endif
    return true;
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    auto Owned = std::make_unique<IncludeScanner>(PP, Files.Root);
    IncludeScanner &Watcher = *Owned;
    PP.addPPCallbacks(std::move(Owned));
    PP.SetMacroExpansionOnlyInDirectives();
    PreprocessOnlyAction::ExecuteAction();
    Result = Watcher.finish();
  }

private:
  FileCache &Files;
  IncludeScan &Result;
};

} // namespace

IncludeScan scanIncludes(const Command &C, FileCache &Files) {
  IncludeScan Result;
  bool Failed =
      !runFrontend(C, Files.Root, Files,
                   {std::make_unique<IncludeScanAction>(Files, Result)})
           .Error.empty();
  return Failed ? IncludeScan() : Result;
}

} // namespace vtidy

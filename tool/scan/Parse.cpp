#include "scan/Parse.h"
#include "collect/Collect.h"
#include "scan/Frontend.h"
#include "scan/LineUses.h"
#include "scan/Pruner.h"
#include "scan/preamble/NameLogger.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace vtidy {

/// These exist only in memory.
constexpr StringRef PreambleStem = "/vtidy/preamble";
constexpr StringRef PrecompiledPath = "/vtidy/preamble.pch";

namespace {

struct ParseOutput {
  UnitResult Result;
  /// Kept only if set.
  std::optional<NameLog> Log;
};

template <class Action> class Collecting final : public Action {
public:
  Collecting(StringRef Root, const ParseOptions &How, ParseOutput &Into)
      : Root(Root), How(How), Into(Into) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Skipped = watchSkippedRanges(Compiler.getPreprocessor());
    Lines = &LineUses::attach(Compiler.getPreprocessor());
    if (Into.Log)
      Logger = &NameLogger::attach(Compiler.getPreprocessor(), Root);
    std::unique_ptr<ASTConsumer> Inner =
        Action::CreateASTConsumer(Compiler, File);
    if (!Inner || !How.prunes())
      return Inner;
    // A unit would have to load all delayed templates of a preamble at once.
    if (!std::is_same_v<Action, GeneratePCHAction>)
      delayStandardTemplates(Compiler);
    return prune(std::move(Inner), Compiler, Instantiated);
  }

  void ExecuteAction() override {
    Action::ExecuteAction();
    CompilerInstance &Compiler = this->getCompilerInstance();
    if (Compiler.getDiagnostics().hasErrorOccurred())
      return;
    if (Logger)
      Into.Log = Logger->finish(Compiler.getASTContext());
    bool AfterPreamble =
        Compiler.getPreprocessorOpts().ImplicitPCHInclude == PrecompiledPath;
    if (Compiler.getPreprocessorOpts().ImplicitPCHInclude.empty())
      Instantiated.clear();
    std::vector<Facts> All =
        collect(Compiler.getASTContext(), *Skipped, Root,
                {How.Level, Instantiated,
                 /*PreambleIsCollected=*/AfterPreamble, How.NamesAll});
    Lines->addTo(All, Root);
    for (const Facts &Set : All)
      if (Set.Files.empty() ||
          !StringRef(Set.Files[0].Path).starts_with(PreambleStem))
        Into.Result.add(Set);
  }

private:
  StringRef Root;
  const ParseOptions &How;
  ParseOutput &Into;
  std::shared_ptr<SkippedRanges> Skipped;
  LineUses *Lines = nullptr;
  NameLogger *Logger = nullptr;
  std::vector<Decl *> Instantiated;
};

using MemoryFiles = llvm::ArrayRef<std::pair<StringRef, StringRef>>;

} // namespace

/// `View` is `Files`, or lies over them. Returns the line of the main file that
/// led to an error.
template <class Action>
static unsigned run(const Command &C, FileCache &Files,
                    llvm::vfs::FileSystem &View, const ParseOptions &How,
                    ParseOutput &Into,
                    std::function<void(CompilerInvocation &)> Adjust) {
  ParseDiagnostics Reported =
      runFrontend(C, Files.Root, View,
                  {std::make_unique<Collecting<Action>>(Files.Root, How, Into),
                   How.Warn, std::move(Adjust)});
  UnitResult &Result = Into.Result;
  Result.Failure = std::move(Reported.Error);
  Result.Warnings = std::move(Reported.Warnings);
  Result.Inputs = Files.takeInputs();
  if (!Result.Failure.empty())
    Result.Pieces.clear();
  return Reported.MainLine;
}

static llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withFiles(FileCache &Files, MemoryFiles Extra) {
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (auto [Path, Bytes] : Extra)
    Memory->addFile(Path, 0, llvm::MemoryBuffer::getMemBuffer(Bytes, Path));
  auto Both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(&Files);
  Both->pushOverlay(Memory);
  return Both;
}

UnitResult parse(const Command &C, FileCache &Files, ModuleBuilder &Modules,
                 const ParseOptions &How) {
  ParseOutput Into;
  auto View = llvm::makeIntrusiveRefCnt<Imports>(Files, Modules, C);
  run<SyntaxOnlyAction>(C, Files, *View, How, Into, Imports::enable);
  // Only a plain parse may say that a unit fails.
  if (!Into.Result.Failure.empty() && How.prunes())
    return parse(C, Files, Modules, {.Shortcuts = false});
  View->amend(Into.Result.Inputs, Into.Result.Failure);
  return std::move(Into.Result);
}

Preamble buildPreamble(const Command &Like, std::vector<std::string> Includes,
                       FileCache &Files) {
  Command C = Like;
  C.File = (PreambleStem + llvm::sys::path::extension(Like.File)).str();
  constexpr int MostAttempts = 4;
  for (int Attempt = 0; Attempt < MostAttempts; ++Attempt) {
    std::string Text;
    for (const std::string &Each : Includes)
      Text += "#include " + Each + "\n";
    ParseOutput Into{.Log = NameLog()};
    unsigned Line = 0;
    std::string Bytes = captureOutput([&](StringRef Output) {
      Line = run<GeneratePCHAction>(
          C, Files, *withFiles(Files, {{C.File, Text}}), {}, Into,
          [&](CompilerInvocation &Invocation) {
            Invocation.getFrontendOpts().OutputFile = Output.str();
            Invocation.getLangOpts().PCHInstantiateTemplates = true;
            // Each unit includes these itself.
            Invocation.getPreprocessorOpts().Includes.clear();
          });
      return Into.Result.Failure.empty();
    });
    if (!Bytes.empty() && Into.Log)
      return {std::move(Into.Result), std::move(*Into.Log), std::move(Bytes),
              C.File, Text};
    if (Line == 0 || Line > Includes.size())
      break;
    Includes.erase(Includes.begin() + Line - 1);
  }
  return {};
}

UnitResult parseAfter(const Preamble &Front, const IncludeScan &TrueOrder,
                      const Command &C, FileCache &Files) {
  ParseOutput Into{.Log = NameLog()};
  run<SyntaxOnlyAction>(C, Files,
                        *withFiles(Files, {{PrecompiledPath, Front.Bytes},
                                           {Front.Path, Front.Text}}),
                        {}, Into, [](CompilerInvocation &Invocation) {
                          PreprocessorOptions &Options =
                              Invocation.getPreprocessorOpts();
                          Options.ImplicitPCHInclude = PrecompiledPath;
                          Options.DisablePCHOrModuleValidation =
                              DisableValidationForModuleKind::PCH;
                        });
  if (Into.Log && Into.Result.Failure.empty())
    Into.Result.Failure = findConflict(TrueOrder, Front.Log, &*Into.Log);
  return std::move(Into.Result);
}

} // namespace vtidy

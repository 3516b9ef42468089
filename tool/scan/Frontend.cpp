#include "scan/Frontend.h"
#include "build/Toolchain.h"
#include "facts/Paths.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace vtidy {

static const std::string &resourceFolder() {
  static const std::string Folder = besideProgram(VTIDY_RESOURCE_DIR);
  return Folder;
}

namespace {

/// GCC keeps omp.h and quadmath.h among headers that only it can read. This
/// hides those that Clang has too, which `#include_next` would get to.
class GccHeaderFilter final : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  /// Has the folder searched last. The driver names a path through it.
  void addTo(HeaderSearchOptions &Search) {
    for (const HeaderSearchOptions::Entry &Each : Search.UserEntries)
      if (Each.Group == frontend::After && holdsCompilerHeaders(Each.Path)) {
        Folder = Each.Path;
        return;
      }
    for (const HeaderSearchOptions::Entry &Each : Search.UserEntries)
      for (StringRef Separator : {"/../../../../", "/include/c++"})
        if (StringRef Gcc = StringRef(Each.Path).split(Separator).first;
            Folder.empty() && Gcc.contains("/gcc") && Gcc != Each.Path &&
            holdsCompilerHeaders((Gcc + "/include").str()))
          Folder = (Gcc + "/include").str();
    if (!Folder.empty())
      Search.AddPath(Folder, frontend::After, /*IsFramework=*/false,
                     /*IgnoreSysRoot=*/true);
  }

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &Path) override {
    if (isHidden(Path))
      return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(Path);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &Path) override {
    if (isHidden(Path))
      return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  bool isHidden(const Twine &Path) const {
    SmallString<256> Storage;
    StringRef Name = Path.toStringRef(Storage);
    return !Folder.empty() && Name.consume_front(Folder) &&
           llvm::sys::fs::is_regular_file(resourceFolder() + "/include/" +
                                          Name);
  }

  std::string Folder;
};

class DiagnosticSink final : public DiagnosticConsumer {
public:
  explicit DiagnosticSink(StringRef Root) : Root(Root) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Warning)
      return;
    SmallString<256> Text;
    Info.FormatDiagnostic(Text);
    std::string Path;
    unsigned Line = 0, MainLine = 0;
    if (Info.getLocation().isValid() && Info.hasSourceManager()) {
      const SourceManager &SM = Info.getSourceManager();
      SourceLocation Loc = SM.getFileLoc(Info.getLocation());
      SmallString<256> Name(SM.getBufferName(Loc));
      SM.getFileManager().makeAbsolutePath(Name);
      Path = storedPath(realPath(Name), Root);
      Line = SM.getSpellingLineNumber(Loc);
      for (; Loc.isValid(); Loc = SM.getIncludeLoc(SM.getFileID(Loc)))
        MainLine = SM.getSpellingLineNumber(Loc);
    }
    if (Level == DiagnosticsEngine::Warning)
      Reported.Warnings.push_back(llvm::formatv(
          "{0}: {1} [-W{2}]", Path, Text,
          Info.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(
              Info.getID())));
    else if (Reported.Error.empty())
      Reported = {Line ? llvm::formatv("{0}:{1}: {2}", Path, Line, Text).str()
                       : Text.str().str(),
                  MainLine};
  }

  ParseDiagnostics Reported;

private:
  StringRef Root;
};

/// Clang makes errors of some things that GCC accepts, such as narrowing.
class Lenient final : public WrapperFrontendAction {
public:
  using WrapperFrontendAction::WrapperFrontendAction;

  bool BeginInvocation(CompilerInstance &Compiler) override {
    DiagnosticsEngine &Engine = Compiler.getDiagnostics();
    std::vector<diag::kind> All;
    DiagnosticIDs::getAllDiagnostics(diag::Flavor::WarningOrError, All);
    for (diag::kind Each : All)
      if (Engine.getDiagnosticIDs()->isDefaultMappingAsError(Each) &&
          !Engine.getDiagnosticIDs()->getWarningOptionForDiag(Each).empty())
        // An error cannot be turned into a warning in one step.
        for (auto Step : {diag::Severity::Ignored, diag::Severity::Warning})
          Engine.setSeverity(Each, Step, {});
    return WrapperFrontendAction::BeginInvocation(Compiler);
  }
};

class Launcher final : public tooling::FrontendActionFactory {
public:
  Launcher(FrontendRun Run, StringRef Root, DiagnosticSink &Sink,
           GccHeaderFilter &Gcc)
      : Run(std::move(Run)), Root(Root), Sink(Sink), Gcc(Gcc) {}

  std::unique_ptr<FrontendAction> create() override {
    if (Run.Warn)
      return std::make_unique<Lenient>(std::move(Run.Action));
    return std::move(Run.Action);
  }

  bool runInvocation(std::shared_ptr<CompilerInvocation> Invocation,
                     FileManager *Files,
                     std::shared_ptr<PCHContainerOperations> Containers,
                     DiagnosticConsumer *Consumer) override {
    // The driver got this far, so what it disliked does not stop a parse.
    Sink.Reported = {};
    Invocation->getFrontendOpts().DisableFree = false;
    Invocation->getFrontendOpts().Plugins.clear();
    Invocation->getFrontendOpts().AddPluginActions.clear();
    Invocation->getDependencyOutputOpts() = DependencyOutputOptions();
    Invocation->getPreprocessorOpts().ImplicitPCHInclude.clear();
    Invocation->getLangOpts().DelayedTemplateParsing = false;
    Invocation->getLangOpts().SpellChecking = false;
    Invocation->getLangOpts().MacroPrefixMap.emplace(Root, ".");
    Gcc.addTo(Invocation->getHeaderSearchOpts());
#if LLVM_VERSION_MAJOR < 21
    // GCC's omp.h names a deallocator there.
    Invocation->getPreprocessorOpts().addMacroDef("__malloc__(...)=__malloc__");
#endif
    DiagnosticOptions &Reporting = Invocation->getDiagnosticOpts();
    Reporting.ShowCarets = false;
    if (!Run.Warn) {
      Reporting.IgnoreWarnings = true;
      Reporting.Warnings = {"no-everything", "fatal-errors"};
    }
    if (Run.Adjust)
      Run.Adjust(*Invocation);
    return FrontendActionFactory::runInvocation(
        std::move(Invocation), Files, std::move(Containers), Consumer);
  }

private:
  FrontendRun Run;
  StringRef Root;
  DiagnosticSink &Sink;
  GccHeaderFilter &Gcc;
};

} // namespace

ParseDiagnostics runFrontend(const Command &C, StringRef Root,
                             llvm::vfs::FileSystem &Files, FrontendRun Run) {
  if (!C.Obstacle.empty())
    return {C.Obstacle};
  if (std::error_code Fault = Files.setCurrentWorkingDirectory(C.Directory))
    return {"cannot enter '" + C.Directory + "': " + Fault.message()};
  std::vector<std::string> Arguments = C.Arguments;
  Arguments.insert(Arguments.end(),
                   {"-fsyntax-only", "-resource-dir=" + resourceFolder()});
  // Through -Xclang, as clang-cl takes -Wall for every warning there is.
  if (Run.Warn)
    Arguments.insert(Arguments.end(), {"-Xclang", "-Wall", "-Xclang", "-Wextra",
                                       "-Xclang", "-Wno-error"});
  Arguments.insert(Arguments.end(), {"--", C.File});

  DiagnosticSink Sink(Root);
  auto Filter = llvm::makeIntrusiveRefCnt<GccHeaderFilter>(&Files);
  Launcher Launch(std::move(Run), Root, Sink, *Filter);
  auto Manager =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Filter);
  tooling::ToolInvocation Invocation(
      std::move(Arguments), &Launch, Manager.get(),
      std::make_shared<PCHContainerOperations>());
  Invocation.setDiagnosticConsumer(&Sink);
  if (!Invocation.run() && Sink.Reported.Error.empty())
    Sink.Reported.Error = "Clang cannot run the command";
  return std::move(Sink.Reported);
}

std::string captureOutput(llvm::function_ref<bool(StringRef)> Run) {
  SmallString<128> Output;
  if (llvm::sys::fs::createTemporaryFile("vtidy", "out", Output))
    return "";
  llvm::FileRemover Remover(Output);
  if (!Run(Output))
    return "";
  auto Built = llvm::MemoryBuffer::getFile(Output);
  return Built ? (*Built)->getBuffer().str() : "";
}

} // namespace vtidy

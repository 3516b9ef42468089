#include "scan/Modules.h"
#include "scan/FactStore.h"
#include "scan/Frontend.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"

namespace vtidy {

using llvm::StringRef;
namespace directives = clang::dependency_directives_scan;

constexpr llvm::StringLiteral ModuleFolder = "/vtidy/modules";

/// A module also rests on its command. That is noted as an input: the absence
/// of a file in this folder, whose name is the command's key.
constexpr llvm::StringLiteral CommandFolder = "/vtidy/module-commands/";

static std::string noteOf(const Command &C, StringRef Root) {
  return CommandFolder.str() + std::to_string(uint64_t(C.key(Root)));
}

void forgetStaleImporters(FactStore &Known, llvm::ArrayRef<Command> Commands,
                          StringRef Root) {
  llvm::StringSet<> Current;
  Known.refute([&](const Input &Observed) {
    if (!Observed.Path.starts_with(CommandFolder))
      return false;
    if (Current.empty())
      for (const Command &C : Commands)
        Current.insert(noteOf(C, Root));
    return !Current.contains(Observed.Path);
  });
}

/// The module or partition that others can import from the text. It has several
/// names if an `#if` chooses among them.
static std::vector<std::string> modulesDeclaredIn(StringRef Text) {
  std::vector<std::string> Names;
  llvm::SmallVector<directives::Token> Tokens;
  llvm::SmallVector<directives::Directive> Found;
  if (!Text.contains("module") ||
      clang::scanSourceForDependencyDirectives(Text, Tokens, Found))
    return Names;
  for (const directives::Directive &Each : Found) {
    bool Exported = Each.Kind == directives::cxx_export_module_decl;
    if (!Exported && Each.Kind != directives::cxx_module_decl)
      continue;
    std::string Name;
    for (const directives::Token &Word :
         Each.Tokens.drop_front(Exported ? 2 : 1)) {
      if (Word.isOneOf(clang::tok::semi, clang::tok::l_square))
        break;
      Name += Word.is(clang::tok::colon)
                  ? "-"
                  : Text.substr(Word.Offset, Word.Length);
    }
    // `module;` and `module :private;` name nothing.
    if (size_t Colon = Name.find('-');
        Exported || (Colon > 0 && Colon != std::string::npos))
      Names.push_back(Name);
  }
  return Names;
}

void ModuleBuilder::findSources() {
  Sources.emplace();
  FileCache Files(Root, Edited);
  for (const Command &C : Commands) {
    if (llvm::ErrorOr<StringRef> Text = Files.read(C.File))
      for (const std::string &Name : modulesDeclaredIn(*Text))
        (*Sources)[Name].push_back(&C);
    Files.takeInputs();
  }
}

void ModuleBuilder::build(const Command &Source, Module &Into) {
  // That stands if the module imports itself.
  Into.Failure = "it imports itself";
  auto Files = llvm::makeIntrusiveRefCnt<FileCache>(Root, Edited);
  auto View = llvm::makeIntrusiveRefCnt<Imports>(*Files, *this, Source);
  std::string Failure = "its file could not be written";
  Into.Bytes = captureOutput([&](StringRef Output) {
    Failure =
        runFrontend(
            Source, Root, *View,
            {.Action = std::make_unique<clang::GenerateModuleInterfaceAction>(),
             .Adjust =
                 [&](clang::CompilerInvocation &Invocation) {
                   Invocation.getFrontendOpts().OutputFile = Output.str();
                   Imports::enable(Invocation);
                 }})
            .Error;
    return Failure.empty();
  });
  std::vector<Input> Inputs = Files->takeInputs();
  Inputs.push_back({noteOf(Source, Root)});
  View->amend(Inputs, Failure);
  Into.Inputs = std::move(Inputs);
  Into.Failure = std::move(Failure);
}

const ModuleBuilder::Module *ModuleBuilder::find(StringRef Name,
                                                 const Command &Importer) {
  if (!Sources)
    findSources();
  auto Found = Sources->find(Name);
  if (Found == Sources->end())
    return nullptr;
  // Each configuration has its own command, and each program may have its own
  // module of that name.
  auto Likeness = [&](const Command *C) {
    return std::tuple(C->Database == Importer.Database,
                      llvm::count_if(C->Arguments,
                                     [&](const std::string &Flag) {
                                       return llvm::is_contained(
                                           Importer.Arguments, Flag);
                                     }),
                      C->Targets == Importer.Targets);
  };
  const Command *Source =
      *llvm::max_element(Found->second, [&](auto *A, auto *B) {
        return Likeness(A) < Likeness(B);
      });
  auto [Result, New] = Built.try_emplace(Source);
  if (New)
    build(*Source, Result->second);
  return &Result->second;
}

Imports::Imports(llvm::vfs::FileSystem &Files, ModuleBuilder &Builder,
                 const Command &Importer)
    : ProxyFileSystem(&Files), Builder(Builder), Importer(Importer) {}

void Imports::enable(clang::CompilerInvocation &Invocation) {
  Invocation.getHeaderSearchOpts().PrebuiltModulePaths = {ModuleFolder.str()};
  // They are as fresh as can be, and their flags are the build's choice.
  Invocation.getPreprocessorOpts().DisablePCHOrModuleValidation =
      clang::DisableValidationForModuleKind::All;
}

llvm::vfs::FileSystem &Imports::systemFor(const llvm::Twine &Path) {
  llvm::SmallString<256> Storage;
  StringRef Whole = Path.toStringRef(Storage), Name = Whole;
  if (!Name.consume_front(ModuleFolder))
    return getUnderlyingFS();
  // Clang looks for the folder before the file.
  Memory.addFile(ModuleFolder, 0, llvm::MemoryBuffer::getMemBuffer(""), {}, {},
                 llvm::sys::fs::file_type::directory_file);
  if (!Name.consume_front("/") || !Name.consume_back(".pcm") ||
      Asked.contains(Name))
    return Memory;
  const ModuleBuilder::Module *Found = Asked[Name] =
      Builder.find(Name, Importer);
  if (Found && !Found->Bytes.empty())
    Memory.addFile(Whole, 0,
                   llvm::MemoryBuffer::getMemBuffer(Found->Bytes, Whole));
  return Memory;
}

llvm::ErrorOr<llvm::vfs::Status> Imports::status(const llvm::Twine &Path) {
  return systemFor(Path).status(Path);
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
Imports::openFileForRead(const llvm::Twine &Path) {
  return systemFor(Path).openFileForRead(Path);
}

void Imports::amend(std::vector<Input> &Inputs, std::string &Failure) const {
  if (Asked.empty())
    return;
  bool RestsOnAnySource = false;
  for (const auto &Each : Asked) {
    const ModuleBuilder::Module *Found = Each.second;
    RestsOnAnySource |= !Found || Found->Inputs.empty();
    if (!Found)
      continue;
    llvm::append_range(Inputs, Found->Inputs);
    if (Found->Bytes.empty() && !Failure.empty())
      Failure =
          ("module '" + Each.getKey() + "' does not build: " + Found->Failure)
              .str();
  }
  // With no inputs, the unit is tried again in the next run.
  if (RestsOnAnySource)
    Inputs.clear();
  std::ranges::sort(Inputs, {}, &Input::key);
  Inputs.erase(std::ranges::unique(Inputs, {}, &Input::key).begin(),
               Inputs.end());
}

} // namespace vtidy

// Builds the C++20 modules that a unit imports, from the project's sources. The
// build's own are of no use: they suit only its compiler, and may be stale.
//
// Clang is told that prebuilt modules lie in a folder that is not on disk. When
// it looks there for `geometry.pcm`, the source that says `export module
// geometry;` is compiled, which may look for further modules in turn.
#ifndef VTIDY_SCAN_MODULES_H
#define VTIDY_SCAN_MODULES_H

#include "build/Command.h"
#include "scan/FileCache.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace vtidy {

class FactStore;

/// Voids the results that rest on a module whose command is not among these.
void forgetStaleImporters(FactStore &Known, llvm::ArrayRef<Command> Commands,
                          llvm::StringRef Root);

/// It belongs to one worker, and keeps what it has built.
class ModuleBuilder {
public:
  /// The commands and the edits must outlive it.
  ModuleBuilder(llvm::ArrayRef<Command> Commands, llvm::StringRef Root,
                const EditedFiles &Edited)
      : Commands(Commands), Root(Root), Edited(Edited) {}

  struct Module {
    /// Empty if it could not be built.
    std::string Bytes;
    std::string Failure;
    std::vector<Input> Inputs;
  };

  /// Null if no source declares it. A partition is named `module-partition`.
  const Module *find(llvm::StringRef Name, const Command &Importer);

private:
  void findSources();
  void build(const Command &Source, Module &Into);

  llvm::ArrayRef<Command> Commands;
  std::string Root;
  const EditedFiles &Edited;
  std::optional<llvm::StringMap<std::vector<const Command *>>> Sources;
  std::map<const Command *, Module> Built;
};

/// The files of one parse, with the modules that it asks for.
class Imports final : public llvm::vfs::ProxyFileSystem {
public:
  Imports(llvm::vfs::FileSystem &Files, ModuleBuilder &Builder,
          const Command &Importer);

  static void enable(clang::CompilerInvocation &Invocation);
  /// Adds what the modules rest on, and says why one was missing.
  void amend(std::vector<Input> &Inputs, std::string &Failure) const;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

private:
  llvm::vfs::FileSystem &systemFor(const llvm::Twine &Path);

  ModuleBuilder &Builder;
  const Command &Importer;
  llvm::vfs::InMemoryFileSystem Memory;
  /// Null for a module that has no source.
  llvm::StringMap<const ModuleBuilder::Module *> Asked;
};

} // namespace vtidy

#endif

// Compile commands, reduced to what decides how Clang reads the source.

#ifndef VTIDY_BUILD_COMMAND_H
#define VTIDY_BUILD_COMMAND_H

#include "facts/Basics.h"
#include <optional>
#include <set>

namespace vtidy {

struct Command {
  enum class Language : uint8_t { Cxx, C, Other };

  /// Both absolute.
  std::string Directory;
  std::string File;
  /// The compiler and its flags, without the file.
  std::vector<std::string> Arguments;
  Language Written = Language::Cxx;
  /// The build's targets that the object file belongs to, where its path tells.
  std::vector<std::string> Targets;
  /// The absolute paths of its object files, of which a merged command has
  /// several.
  std::vector<std::string> Objects;
  /// The position of its database among those given.
  uint32_t Database = 0;
  /// The flags are a guess, for a file that no database lists.
  bool Borrowed = false;
  /// The absolute path of the precompiled header that it names, if any.
  std::string Precompiled;
  /// Why no parse can be right, as when a response file is missing.
  std::string Obstacle;

  /// A hash of the folder and flags that does not depend on where `Root` lies.
  Id flagsKey(llvm::StringRef Root) const;
  /// The same with the file.
  Id key(llvm::StringRef Root) const;
};

/// The start of an object's path that names its target, or "". CMake puts
/// objects in `TARGET.dir`, and Meson in `TARGET.p`.
llvm::StringRef targetFolderOf(llvm::StringRef Object,
                               llvm::StringRef Directory);

/// The folders that it names with `-I` and the like, as written.
std::vector<llvm::StringRef> includeFoldersOf(const Command &C);

/// The absolute path of its compiler, or "" if that is not there.
std::string findCompiler(const Command &C);

/// The folder that holds the `bin` of its compiler, or "".
std::string findPrefix(const Command &C);

/// Drops `ccache`, `env A=b`, `cmake -E env` and the like.
void dropLaunchers(Command &Raw);

/// One command for each `-arch`, which Clang cannot parse in one go.
std::vector<Command> splitByArchitecture(Command Raw);

/// Strips inputs, outputs and the flags that Clang does not know, which it adds
/// to `Dropped`.
void reduce(Command &Raw, std::set<std::string> &Dropped);

} // namespace vtidy

#endif

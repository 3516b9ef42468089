// What kind of file each one is: the project's or not, public or not.

#ifndef VTIDY_PROGRAM_FILES_H
#define VTIDY_PROGRAM_FILES_H

#include "facts/Facts.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/GlobPattern.h"

namespace vtidy {

/// Globs for project-relative paths. One that matches a folder matches all
/// that is in it, and one without a slash matches at any depth.
class PathGlobs {
public:
  static llvm::Expected<PathGlobs> create(llvm::ArrayRef<std::string> Globs);
  bool match(llvm::StringRef Path) const;
  /// The first glob that matches none of the paths, or "".
  llvm::StringRef findUnmatched(llvm::ArrayRef<llvm::StringRef> Paths) const;

private:
  struct Glob {
    /// A GlobPattern points into its text.
    std::shared_ptr<std::string> Text;
    llvm::GlobPattern Pattern;
    bool AnyDepth;

    bool match(llvm::StringRef Path) const;
  };
  std::vector<Glob> Globs;
};

/// What is known about a program beyond its facts.
struct Scope {
  /// The facts are of all units, not just of one.
  bool WholeProgram = false;
  bool ClosedWorld = false;
  PathGlobs Exclude;
  /// `Exclude` holds its default, of which Build::Bundled is a part.
  bool ExcludesBundled = true;
  /// Unset for the default: what is installed, or lies under `include`.
  std::optional<PathGlobs> PublicHeaders;
  Build Layout;
  /// For each of the build's units, its facts about files, object code and the
  /// classes that it defines.
  std::vector<std::vector<const Facts *>> UnitFacts;
};

/// Whether the facts belong in Scope::UnitFacts.
inline bool describesUnit(const Facts &Set) {
  return !Set.Files.empty() || !Set.Objects.empty() ||
         !Set.ClassDefinitions.empty();
}

class Files {
public:
  Files(llvm::ArrayRef<const Facts *> FactSets, const Scope &Limits);

  /// The stored path; "" for an unknown file.
  llvm::StringRef path(Id File) const;
  /// The hash of the text that was analysed. None if no unit read the file, or
  /// two read different texts.
  Id content(Id File) const { return info(File).Content; }
  /// What every unit that read the file skipped.
  llvm::ArrayRef<Range> skipped(Id File) const { return info(File).Skipped; }
  /// Whether findings and edits may lie in it.
  bool isProject(Id File) const { return info(File).Project; }
  bool isSystem(Id File) const { return info(File).System; }
  bool isSource(Id File) const;
  /// Whether outside users include it, unless the world is closed.
  bool isPublic(Id File) const;
  bool isInstalled(Id File) const;
  /// A glob of option PublicHeaders that matches no file, or "".
  llvm::StringRef unmatchedPublicGlob() const { return Unmatched; }

  bool wasRead(Id File) const { return info(File).Entered; }
  /// The paths of the files that a unit read, sorted; libraries' are left out.
  std::vector<llvm::StringRef> read() const;

private:
  struct Info {
    llvm::StringRef Path;
    Id Content = Id::None;
    std::vector<Range> Skipped;
    bool System = true;
    bool Entered = false;
    bool Generated = false;
    bool Importable = false;
    bool Project = false;
    mutable std::optional<bool> Public;
  };

  const Info &info(Id File) const;

  const Scope &Limits;
  llvm::DenseMap<Id, Info> Known;
  llvm::StringRef Unmatched;
};

} // namespace vtidy

#endif

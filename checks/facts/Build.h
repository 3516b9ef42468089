// What the build system and the checkout say about a project.
//
// The build graph tells which binaries each unit is linked into. For
//
//   add_library(core STATIC log.cpp)
//   add_executable(tool tool.cpp)
//   target_link_libraries(tool core)
//
// it has two targets. The unit log.cpp lies in the archive `core`, tool.cpp in
// the executable `tool`, and `tool` links `core`.

#ifndef VTIDY_FACTS_BUILD_H
#define VTIDY_FACTS_BUILD_H

#include "facts/Basics.h"

namespace vtidy {

struct Target {
  enum class Kind : uint8_t {
    /// Objects that go together, into binaries that are not known.
    Objects,
    Archive,
    SharedLibrary,
    Executable,
    Last
  };
  /// A library on the link line.
  struct Link {
    /// A position in BuildGraph::Targets.
    uint32_t Library = 0;
    /// Rises along the line; the same within `--start-group`.
    uint32_t Order = 0;

    VTIDY_FIELDS(Library, Order)
  };

  /// Empty for a whole build that may be one program, if it has one `main`.
  std::string Name;
  Kind What = Kind::Objects;
  std::vector<Link> Links;
  /// A version script or the like decides which symbols others see.
  bool HasExportList = false;

  VTIDY_FIELDS(Name, What, Links, HasExportList)
};

struct BuildUnit {
  /// The stored path of its source.
  std::string File;
  /// The targets that hold its object file, as positions. With none, nothing is
  /// known to be linked with it.
  std::vector<uint32_t> Targets;
  /// The position of its compile database. Two builds share no binary.
  uint32_t Database = 0;
  bool Rtti = false;
  bool PositionIndependent = false;

  VTIDY_FIELDS(File, Targets, Database, Rtti, PositionIndependent)
};

struct BuildGraph {
  std::vector<Target> Targets;
  /// In step with the index's units.
  std::vector<BuildUnit> Units;
  /// Some database came with no link commands, so its targets are inferred
  /// from the paths of its object files.
  bool Inferred = false;

  VTIDY_FIELDS(Targets, Units, Inferred)
};

/// Text that could hold a subclass, but was not searched.
struct UnreadText {
  std::string Path;
  /// Completes "text that ...", as in "cannot be read".
  std::string Why;
  /// It is a submodule, which does not count if it is excluded too.
  bool Submodule = false;

  VTIDY_FIELDS(Path, Why, Submodule)
};

/// Paths are stored ones, and each list of them is sorted.
struct Build {
  std::vector<std::string> Folders;
  /// The headers, and folders of headers, that it installs.
  std::vector<std::string> Installed;
  /// What is not this checkout's to edit: other checkouts, what git ignores,
  /// and what the build generates.
  std::vector<std::string> Foreign;
  /// The folders in `contrib`, `deps` or `extern` with a licence of their own.
  std::vector<std::string> Bundled;
  std::vector<UnreadText> Unread;
  BuildGraph Graph;

  VTIDY_FIELDS(Folders, Installed, Foreign, Bundled, Unread, Graph)
};

} // namespace vtidy

#endif

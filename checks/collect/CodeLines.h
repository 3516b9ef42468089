// Where a file's code lies among its comments and blank lines. Two texts with
// the same digest give the same facts, apart from their places. So after
//
//   struct Shape {          // A shape.
//     int Sides;      -->   struct Shape {
//   };                        int Sides; // At least 3.
//                           };
//
// the facts of every unit that includes the file need only be moved.
#ifndef VTIDY_COLLECT_CODELINES_H
#define VTIDY_COLLECT_CODELINES_H

#include "facts/Moves.h"

namespace vtidy {

struct CodeLines {
  /// Lines that no token joins to others. Both numbers count from the run
  /// before.
  struct Run {
    uint32_t Bytes = 0;
    uint32_t Lines = 0;

    VTIDY_FIELDS(Bytes, Lines)
  };

  /// A hash of all that facts can tell of the text, but for where the runs
  /// start. It is None if that is not certain.
  Id Digest = Id::None;
  std::vector<Run> Runs;

  VTIDY_FIELDS(Digest, Runs)
};

/// `Text` must be followed by a null byte, as a MemoryBuffer is.
CodeLines findCodeLines(llvm::StringRef Text);

/// Both must have the same digest.
std::vector<Move> movesBetween(const CodeLines &Before, const CodeLines &After);

} // namespace vtidy

#endif

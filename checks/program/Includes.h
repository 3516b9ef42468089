// Which files can include which, in any configuration. It goes by the text of
// each `#include`, so it knows the files that no unit compiled too.

#ifndef VTIDY_PROGRAM_INCLUDES_H
#define VTIDY_PROGRAM_INCLUDES_H

#include "facts/Words.h"
#include "program/Variants.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace vtidy {

class Includes {
public:
  using FileSet = llvm::SetVector<Id>;

  explicit Includes(llvm::ArrayRef<const FileWords *> All);

  /// The file, and those that include it at any depth.
  const FileSet &includersOf(Id File);
  /// Whether one unit can read both files.
  bool canMeet(Id File, Id Other);

private:
  ListById<Id> DirectIncluders;
  /// The sources that include whatever a macro names.
  std::vector<Id> Unbounded;
  std::map<Id, FileSet> Includers;
};

} // namespace vtidy

#endif

// The fixes that have been chosen, and the texts that they lead to.

#ifndef VTIDY_CHANGE_PLAN_H
#define VTIDY_CHANGE_PLAN_H

#include "change/Patch.h"
#include "session/Sources.h"

namespace vtidy {

struct Plan {
  struct File {
    llvm::StringRef Original;
    Patch Edits;
  };

  /// By stored path.
  std::map<std::string, File> Files;
  /// With their edits in terms of the original text.
  std::vector<Finding> Fixed;

  /// Returns false, and changes nothing, if the fix conflicts with another.
  bool
  add(const Finding &F,
      llvm::function_ref<llvm::StringRef(const std::string &Path)> OriginalOf);
  bool add(const Finding &F, Sources &Originals) {
    return add(F,
               [&](const std::string &Path) { return *Originals.text(Path); });
  }
  EditedTexts texts() const;
};

/// Writes a patch for `git apply`; to standard output if `To` is "".
llvm::Error printDiff(const Plan &P, const Sources &Texts, llvm::StringRef To);

/// Writes YAML for clang-apply-replacements.
llvm::Error exportFixes(const Plan &P, llvm::StringRef Root,
                        llvm::StringRef To);

} // namespace vtidy

#endif

// The edits that are to be made to one file. They are all kept in terms of the
// original text, whichever round of fixing they came from.

#ifndef VTIDY_CHANGE_PATCH_H
#define VTIDY_CHANGE_PATCH_H

#include "facts/Basics.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>
#include <set>

namespace vtidy {

class Patch {
public:
  /// Adds all of the edits, or none if one conflicts with an earlier one. An
  /// edit that is there already is no conflict, and is made once.
  bool add(llvm::ArrayRef<Edit> New);
  bool accepts(llvm::ArrayRef<Edit> New) const;

  /// The same edit of the patched text, as one of the original. Unset if it
  /// touches text that the patch wrote.
  std::optional<Edit> rebase(Edit OfPatched) const;

  const std::set<Edit> &edits() const { return Edits; }
  std::string apply(llvm::StringRef Original) const;
  /// A unified diff that `git apply` takes.
  void printDiff(llvm::StringRef Path, llvm::StringRef Original,
                 llvm::raw_ostream &Out) const;

private:
  std::set<Edit> Edits;
};

} // namespace vtidy

#endif

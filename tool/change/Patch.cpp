#include "change/Patch.h"
#include "llvm/ADT/STLExtras.h"

namespace vtidy {

/// Two insertions at one place conflict too: neither order need be right.
static bool conflict(const Edit &A, const Edit &B) {
  return A != B && (A.Bytes == B.Bytes || (A.Bytes.Begin < B.Bytes.End &&
                                           B.Bytes.Begin < A.Bytes.End));
}

bool Patch::accepts(llvm::ArrayRef<Edit> New) const {
  for (const Edit &Each : New) {
    // The edits do not overlap, so only the neighbours can be in the way.
    auto Next = Edits.lower_bound(Each);
    if ((Next != Edits.end() && conflict(*Next, Each)) ||
        (Next != Edits.begin() && conflict(*std::prev(Next), Each)))
      return false;
  }
  return true;
}

bool Patch::add(llvm::ArrayRef<Edit> New) {
  if (!accepts(New))
    return false;
  Edits.insert(New.begin(), New.end());
  return true;
}

std::optional<Edit> Patch::rebase(Edit OfPatched) const {
  int64_t Growth = 0;
  for (const Edit &Each : Edits) {
    int64_t Begin = Each.Bytes.Begin + Growth;
    int64_t End = Begin + int64_t(Each.Text.size());
    if (OfPatched.Bytes.Begin < End && OfPatched.Bytes.End > Begin)
      return std::nullopt;
    if (OfPatched.Bytes.Begin < End)
      break;
    Growth = End - Each.Bytes.End;
  }
  OfPatched.Bytes = {uint32_t(OfPatched.Bytes.Begin - Growth),
                     uint32_t(OfPatched.Bytes.End - Growth)};
  return OfPatched;
}

std::string Patch::apply(llvm::StringRef Original) const {
  std::string Result;
  size_t Copied = 0;
  for (const Edit &Each : Edits) {
    Result += Original.slice(Copied, Each.Bytes.Begin);
    Result += Each.Text;
    Copied = Each.Bytes.End;
  }
  return Result += Original.substr(Copied);
}

} // namespace vtidy

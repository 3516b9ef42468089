#include "facts/Basics.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"
#include <algorithm>
#include <array>

namespace vtidy {

// Clearing the top bit keeps clear of DenseMap's reserved keys.
Id idOf(llvm::StringRef Text) { return Id(llvm::xxh3_64bits(Text) >> 1); }

Word wordOf(llvm::StringRef Identifier) {
  return Word(llvm::xxh3_64bits(Identifier) >> 33);
}

Id combine(Id First, Id Second) {
  std::array<char, 16> Bytes;
  llvm::support::endian::write64le(Bytes.data(), uint64_t(First));
  llvm::support::endian::write64le(Bytes.data() + 8, uint64_t(Second));
  return idOf({Bytes.data(), Bytes.size()});
}

std::vector<Range> intersect(llvm::ArrayRef<Range> A, llvm::ArrayRef<Range> B) {
  std::vector<Range> Both;
  while (!A.empty() && !B.empty()) {
    Range Common{std::max(A[0].Begin, B[0].Begin),
                 std::min(A[0].End, B[0].End)};
    if (Common.Begin < Common.End)
      Both.push_back(Common);
    auto &EndsFirst = A[0].End < B[0].End ? A : B;
    EndsFirst = EndsFirst.drop_front();
  }
  return Both;
}

std::vector<Range> normalize(std::vector<Range> Ranges) {
  std::ranges::sort(Ranges);
  std::vector<Range> Merged;
  for (Range Each : Ranges)
    if (Merged.empty() || Merged.back().End < Each.Begin)
      Merged.push_back(Each);
    else
      Merged.back().End = std::max(Merged.back().End, Each.End);
  return Merged;
}

} // namespace vtidy

#include "change/Bisect.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace vtidy {

llvm::Expected<size_t>
bisect(size_t Good, size_t Bad, llvm::ArrayRef<size_t> Guesses,
       llvm::function_ref<llvm::Expected<bool>(size_t Count)> Passes) {
  // This is how many fixes the tests after the next one can still tell apart.
  for (size_t Reach = llvm::PowerOf2Ceil(Bad - Good); Bad - Good > 1;
       Reach /= 2) {
    const auto *Guess = llvm::find_if(Guesses, [&](size_t Count) {
      return Good < Count && Count < Bad &&
             std::max(Count - Good, Bad - Count) <= Reach;
    });
    size_t Count = Guess == Guesses.end() ? Good + (Bad - Good) / 2 : *Guess;
    llvm::Expected<bool> Passed = Passes(Count);
    if (!Passed)
      return Passed.takeError();
    (*Passed ? Good : Bad) = Count;
  }
  return Good;
}

} // namespace vtidy

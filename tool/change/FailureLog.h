// Reads the output of a build or test that failed, for the fixes that it points
// at. The answers only decide what is tried first, so they may be wrong.

#ifndef VTIDY_CHANGE_FAILURELOG_H
#define VTIDY_CHANGE_FAILURELOG_H

#include "rules/Finding.h"
#include "llvm/ADT/StringSet.h"

namespace vtidy {

class FailureLog {
public:
  /// A line that the command also printed when it passed says nothing.
  FailureLog(llvm::StringRef Output, llvm::StringRef WhenPassing);

  /// What the output names of a finding. More is more suspicious.
  struct Mentions {
    bool Symbol = false;
    bool Line = false;
    bool File = false;

    auto operator<=>(const Mentions &) const = default;
  };
  Mentions mentionsOf(const Finding &F) const;

  /// The line that best says what went wrong; "" if there is none.
  const std::string &headline() const { return Headline; }

private:
  void addFiles(llvm::StringRef Line);
  void addSymbols(llvm::StringRef Line);

  /// These hold `shape.h` and `shape.h:4`, and `Shape` and `Shape::id`.
  llvm::StringSet<> Files, Symbols;
  std::string Headline;
};

} // namespace vtidy

#endif

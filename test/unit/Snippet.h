// A program that is collected from C++ text, for tests of what reads the IR.

#ifndef VTIDY_TEST_UNIT_SNIPPET_H
#define VTIDY_TEST_UNIT_SNIPPET_H

#include "program/Program.h"

namespace vtidy {

class Snippet {
public:
  /// Each text is one unit, and can include nothing.
  explicit Snippet(const std::vector<std::string> &Units);

  Program &program() { return *Built; }
  /// The first function with that qualified name.
  const Function &function(llvm::StringRef Name);
  std::string nameOf(Id Entity) const;

private:
  std::vector<Facts> All;
  std::unique_ptr<Program> Built;
};

} // namespace vtidy

#endif

#include "Snippet.h"
#include "collect/Collect.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include "gtest/gtest.h"

namespace vtidy {

Snippet::Snippet(const std::vector<std::string> &Units) {
  for (auto [Number, Text] : llvm::enumerate(Units)) {
    auto Unit = clang::tooling::buildASTFromCodeWithArgs(
        Text, {"-std=c++17", "-w"},
        "/snippet/" + std::to_string(Number) + ".cpp");
    EXPECT_FALSE(Unit->getDiagnostics().hasErrorOccurred());
    llvm::append_range(All, collect(Unit->getASTContext(), {}, "/snippet",
                                    {.NamesAll = true}));
  }
  std::vector<const Facts *> Sets;
  Sets.reserve(All.size());
  for (const Facts &Each : All)
    Sets.push_back(&Each);
  Built = std::make_unique<Program>(Sets, Scope{.WholeProgram = true});
}

std::string Snippet::nameOf(Id Entity) const {
  return Built->bodies().nameOf(Entity).str();
}

const Function &Snippet::function(llvm::StringRef Name) {
  for (const Function *Each : Built->bodies().all())
    if (nameOf(Each->Self) == Name)
      return *Each;
  llvm::report_fatal_error("no body for " + Name);
}

} // namespace vtidy

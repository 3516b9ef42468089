#include "program/flow/Guards.h"
#include "Snippet.h"
#include "gtest/gtest.h"

namespace vtidy {
namespace {

/// Whether the one `delete` in a function with this body is guarded.
bool isGuarded(const std::string &Body) {
  Snippet S({R"(
    struct Shape { virtual bool isRound(); Shape *Next; };
    struct Disc : Shape {};
    void run(Shape *S, int N) {)" +
             Body + "}"});
  ir::Code Code = S.function("run").Body;
  for (auto [Index, End] : ir::allOf<ir::Destroy>(Code))
    return findGuarded(Code)[Index];
  ADD_FAILURE() << "no delete in " << Body;
  return false;
}

TEST(Guards, ATestGuardsItsBranchesAndNothingAfterThem) {
  EXPECT_TRUE(isGuarded("if (S->isRound()) delete S;"));
  EXPECT_TRUE(isGuarded("if (S->isRound()) S->isRound(); else delete S;"));
  EXPECT_FALSE(isGuarded("if (S->isRound()) S->isRound(); delete S;"));
}

TEST(Guards, AnEarlyExitGuardsWhatFollows) {
  EXPECT_TRUE(isGuarded("if (!S->isRound()) return; delete S;"));
  EXPECT_TRUE(
      isGuarded("while (N--) { if (S->isRound()) continue; delete S; }"));
}

TEST(Guards, ALoopAndATestForNullGuardNothing) {
  EXPECT_FALSE(isGuarded("while (N--) delete S;"));
  EXPECT_FALSE(isGuarded("if (S) delete static_cast<Disc *>(S);"));
}

} // namespace
} // namespace vtidy

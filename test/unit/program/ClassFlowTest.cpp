#include "Snippet.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

namespace vtidy {
namespace {

/// The classes that reach the operand of the `delete` in `sink`, and a question
/// mark if others may.
std::string reachingSink(std::vector<std::string> Units) {
  for (std::string &Each : Units)
    Each.insert(0, R"(
      struct Shape { virtual void take(Shape *) {} };
      struct Disc : Shape {}; struct Box : Shape {};
      void sink(Shape *); Shape *make();
    )");
  Units[0] += "void sink(Shape *S) { delete S; }";
  Snippet S(Units);
  const Function &Sink = S.function("sink");
  Reaching Found = S.program().classFlow().reaching(
      Sink, std::get<ir::Destroy>(Sink.Body.back()).Object);
  std::set<std::string> Names;
  for (const FlowItem::Object &Each : Found.Objects)
    Names.insert(S.nameOf(Each.Class));
  return llvm::join(Names, " ") + (Found.Complete ? "" : "?");
}

TEST(ClassFlow, CrossesUnitsThroughResultsAndMembers) {
  EXPECT_EQ(reachingSink({R"(
    struct Slot { Shape *Used, *Spare; };
    void run() { Slot S; S.Used = make(); S.Spare = new Box; sink(S.Used); })",
                          "Shape *make() { return new Disc; }"}),
            "Disc");
}

TEST(ClassFlow, IsIncompleteBehindAFunctionWithNoBody) {
  EXPECT_EQ(reachingSink({"void run() { sink(make()); sink(new Box); }"}),
            "Box?");
}

TEST(ClassFlow, SettlesOnRecursion) {
  EXPECT_EQ(reachingSink({R"(
    Shape *odd(int N, Shape *S);
    Shape *even(int N, Shape *S) { return N ? odd(N - 1, S) : S; }
    Shape *odd(int N, Shape *S) { return N ? even(N - 1, S) : new Box; }
    void run(int N) { sink(even(N, new Disc)); })"}),
            "Box Disc");
}

TEST(ClassFlow, PassesArgumentsToOverrides) {
  EXPECT_EQ(reachingSink({R"(
    struct Bin : Shape { void take(Shape *S) override { sink(S); } };
    void run(Shape &Any) { Any.take(new Disc); })"}),
            "Disc");
}

TEST(ClassFlow, KeepsOnlyWhatPassesADynamicCast) {
  EXPECT_EQ(reachingSink({R"(
    void test(Shape *S) { sink(dynamic_cast<Box *>(S)); }
    void run() { test(new Disc); test(new Box); })"}),
            "Box");
}

} // namespace
} // namespace vtidy

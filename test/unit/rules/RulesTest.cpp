#include "rules/Rules.h"
#include "Sketch.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

namespace vtidy {
namespace {

std::vector<Finding> run(Sketch &S, llvm::StringRef Check) {
  Settings Only;
  Only.Checks.insert(Check);
  return cantFail(runRules(S.program(), [&](llvm::StringRef) { return &Only; }))
      .Findings;
}

TEST(NeverOverridden, WithholdsTheFixFromAllOfTheLastVirtuals) {
  Sketch S;
  S.file("a.h").type("A").method("f").method("g");
  S.type("B").method("kept").method("h").type("C", {"B"}).method("kept", {"B"});
  std::string Seen;
  for (const Finding &F : run(S, "vtidy-never-overridden"))
    Seen += F.Subject + (F.Repair.isSafe() ? " safe;" : " unsafe;");
  EXPECT_EQ(Seen, "A::f unsafe;A::g unsafe;B::h safe;");
}

TEST(CallInCtor, ReportsTheWorstOutcomeWithItsChain) {
  Sketch S;
  S.file("a.h")
      .type("A")
      .method("mild")
      .method("bad")
      .type("B", {"A"})
      .method("bad", {"A"});
  S.function("A::A", {"A::init"}).function("A::init", {"*A::mild", "A::deep"});
  S.function("A::deep", {"*A::bad"});
  std::vector<Finding> Found = run(S, "vtidy-call-in-ctor");
  ASSERT_EQ(Found.size(), 1U);
  EXPECT_EQ(Found[0].Level, Severity::Warning);
  std::string Notes;
  for (const Note &Each : Found[0].Notes)
    Notes += Each.Text + ";";
  EXPECT_EQ(Notes, "'A::init' calls 'A::deep';'A::deep' calls 'A::bad';"
                   "'A::bad' runs;this override is skipped;");
}

TEST(Rules, ReportsNothingOutsideTheProject) {
  Sketch S;
  S.file("/opt/lib/a.h").type("A").method("f");
  EXPECT_TRUE(run(S, "vtidy-never-overridden").empty());
}

TEST(Settings, NameTheFault) {
  Settings S;
  EXPECT_EQ(
      toString(S.set("vtidy.ClosedWord", "true")),
      "unknown option 'vtidy.ClosedWord'; did you mean 'vtidy.ClosedWorld'?");
  EXPECT_EQ(toString(S.set("vtidy.ClosedWorld", "maybe")),
            "option 'vtidy.ClosedWorld' must be true or false, not 'maybe'");
  EXPECT_EQ(toString(S.set("misc-other.Option", "1")), "");
}

TEST(Settings, AListReplacesItsDefault) {
  Settings S;
  cantFail(S.set("vtidy.Exclude", " gen ; old;"));
  EXPECT_EQ(llvm::join(S.list(option::Exclude), "|"), "gen|old");
  EXPECT_NE(S.digest(), Settings().digest());
}

} // namespace
} // namespace vtidy

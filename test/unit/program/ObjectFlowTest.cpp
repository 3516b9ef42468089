#include "Sketch.h"
#include "Snippet.h"
#include "gtest/gtest.h"

namespace vtidy {
namespace {

/// Each chain from the constructor `A::A` to a virtual call on its object.
std::string chainsIn(const std::string &Code) {
  Snippet S({Code});
  const Function &Constructor = S.function("A::A");
  ObjectFlow &Flow = S.program().objectFlow();
  CallSearch Search(Flow);
  std::string Chains;
  for (const ObjectCall &First : Flow.followThis(Constructor).Calls)
    Search.follow(First, Constructor.Class, [&](CallChain Chain) {
      for (const ObjectCall *Each : Chain)
        Chains += S.nameOf(Each->Callee) + (Each == Chain.back() ? ";" : " ");
      return Next::Skip;
    });
  return Chains;
}

TEST(ObjectFlow, FollowsAMemberThatOneFunctionSetsAndAnotherReads) {
  EXPECT_EQ(chainsIn(R"(
    struct A;
    struct Helper { A *Owner; void set(A *O) { Owner = O; } void run(); };
    struct A {
      A(A *Other) { Theirs.set(Other); Theirs.run(); Mine.set(this); Mine.run(); }
      virtual void v();
      Helper Mine, Theirs;
    };
    void Helper::run() { Owner->v(); })"),
            "Helper::run A::v;");
}

TEST(ObjectFlow, TakesOnlyTheBranchThatALiteralChooses) {
  EXPECT_EQ(chainsIn(R"(
    struct A {
      A() { pick(false); }
      void pick(bool First) { if (First) v(); else w(); }
      virtual void v(); virtual void w();
    };)"),
            "A::pick A::w;");
}

TEST(ObjectFlow, FindsTheCallBehindMutualRecursion) {
  EXPECT_EQ(chainsIn(R"(
    bool more();
    struct A {
      A() { a(); b(); loop(); }
      void a() { b(); }
      void b() { if (more()) a(); else v(); }
      void loop() { if (more()) loop(); }
      virtual void v();
    };)"),
            "A::a A::b A::v;A::b A::v;");
}

TEST(ObjectFlow, RunsAScopeGuardButNotAStoredLambda) {
  EXPECT_EQ(chainsIn(R"(
    template <class F> struct Guard { F Run; ~Guard() { Run(); } };
    struct A {
      A();
      virtual void v(); virtual void w();
    };
    struct CallsV { A *On; void operator()() { On->v(); } };
    A::A() { Guard<CallsV> G{{this}}; auto Kept = [this] { w(); }; })"),
            "Guard<CallsV>::~Guard CallsV::operator() A::v;");
}

TEST(CallSearch, VisitsTheEndOfStackedDiamondsOnce) {
  Sketch S;
  S.file("a.cpp");
  constexpr int Levels = 60;
  for (int I = 0; I < Levels; ++I) {
    std::string Next =
        I + 1 < Levels ? "A::f" + std::to_string(I + 1) : "*A::v";
    S.function("A::f" + std::to_string(I), {Next, Next});
  }
  ObjectFlow &Flow = S.program().objectFlow();
  std::vector<size_t> Lengths;
  CallSearch(Flow).follow(Flow.followThis(S.All.Functions[0]).Calls[0],
                          idOf("A"), [&](CallChain Chain) {
                            Lengths.push_back(Chain.size());
                            return Next::Enter;
                          });
  EXPECT_EQ(Lengths, std::vector<size_t>{Levels});
}

} // namespace
} // namespace vtidy

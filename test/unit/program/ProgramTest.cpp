#include "Sketch.h"
#include "collect/WordIndex.h"
#include "gtest/gtest.h"

namespace vtidy {
namespace {

std::string nameOf(MethodRef M) { return M ? M.name() : "none"; }

TEST(Globs, MatchFoldersAtAnyDepthUnlessTheyHoldASlash) {
  PathGlobs Globs =
      cantFail(PathGlobs::create({"vendor", "src/gen", "**/*.pb.h"}));
  for (const char *Path :
       {"vendor/a.h", "x/vendor/y/a.h", "src/gen/a.h", "a.pb.h"})
    EXPECT_TRUE(Globs.match(Path)) << Path;
  for (const char *Path : {"vendors/a.h", "x/src/gen/a.h", "a.h"})
    EXPECT_FALSE(Globs.match(Path)) << Path;
}

TEST(Files, AreSystemOnlyIfEveryUnitSaysSo) {
  Facts Seen{.Files = {{"a.h", true}, {"a.h", false}, {"b.h", true}}};
  Program P({&Seen}, {});
  EXPECT_TRUE(P.files().isProject(idOf("a.h")));
  EXPECT_FALSE(P.files().isProject(idOf("b.h")));
}

TEST(Hierarchy, KeepsEveryVariantOfAClass) {
  Sketch S;
  S.file("a.h").type("A").type("B").type("C", {"A"}).type("C", {"B"});
  const Hierarchy &H = S.program().hierarchy();
  EXPECT_EQ(H.sourceClassOf(idOf("A"))->Subclasses.size(), 1U);
  EXPECT_EQ(H.sourceClassOf(idOf("B"))->Subclasses.size(), 1U);
}

TEST(Hierarchy, ASiblingDominatesOnlyASharedBase) {
  for (const char *Base : {"Top", "*Top"}) {
    Sketch S;
    S.file("a.h").type("Top").method("f").type("Left", {Base});
    S.type("Right", {Base})
        .method("f", {"Top"})
        .type("Bottom", {"Left", "Right"});
    const Hierarchy &H = S.program().hierarchy();
    EXPECT_EQ(nameOf(H.finalOverrider(idOf("Left"), idOf("Top::f"))), "Top::f");
    EXPECT_EQ(nameOf(H.otherOverrider(idOf("Left"), idOf("Top::f"))),
              Base[0] == '*' ? "Right::f" : "none");
  }
}

TEST(Openness, FollowsTheTable) {
  Sketch S;
  S.file("a.h").type("Inner").type("Alone").file("a.cpp").type("Local");
  S.file("include/b.h").type("Public", {"Inner"});
  auto Reasons = [&](const Scope &Limits) {
    Program &P = S.program(Limits);
    std::string Labels;
    for (const char *Name : {"Inner", "Alone", "Local", "Public"})
      Labels += P.openness()
                    .ofMethods(*P.hierarchy().sourceClassOf(idOf(Name)))
                    .label()
                    .str() +
                ";";
    return Labels;
  };
  EXPECT_EQ(Reasons({.WholeProgram = true}),
            "inherited by an open subclass;closed;closed;in a public header;");
  EXPECT_EQ(Reasons({.WholeProgram = true, .ClosedWorld = true}),
            "closed;closed;closed;closed;");
  EXPECT_EQ(Reasons({}), "in a header, with no index;in a header, with no "
                         "index;closed;in a public header;");
}

bool mayDerive(const std::string &Code) {
  Sketch S;
  S.file("a.h").type("Shape");
  S.All.Words = indexCode("win.cpp", Code, WholeFile).Words;
  Program &P = S.program();
  return bool(P.openness().uncompiled().mayDerive(
      *P.hierarchy().sourceClassOf(idOf("Shape"))));
}

TEST(Uncompiled, MayDerive) {
  for (const char *Code :
       {"struct A : geo::Shape {};", "using B = Shape; class A : public B {};",
        "Mock<Shape> m;", "DERIVE(A, Shape)",
        "#define M(x) struct x : Shape {}\nM(a);"})
    EXPECT_TRUE(mayDerive(Code)) << Code;
  for (const char *Code :
       {"// struct A : Shape {};", "auto s = \"class A : Shape {\";",
        "std::vector<Shape> v;", "Ptr<Shape *> p;", "void f(Shape s);"})
    EXPECT_FALSE(mayDerive(Code)) << Code;
}

} // namespace
} // namespace vtidy

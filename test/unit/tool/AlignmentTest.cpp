// The white space that keeps text aligned around an edit.

#include "change/Alignment.h"
#include "change/Patch.h"
#include "llvm/ADT/STLExtras.h"
#include "gtest/gtest.h"
#include <random>

namespace vtidy {
namespace {

/// Makes and aligns the edits that are written in the text as `@old|new@`.
std::string aligned(llvm::StringRef Marked) {
  std::string Text;
  std::vector<Edit> Edits;
  while (true) {
    auto [Plain, Rest] = Marked.split('@');
    Text += Plain;
    if (Rest.empty())
      break;
    auto [Old, New] = Rest.split('@').first.split('|');
    auto Begin = uint32_t(Text.size());
    Text += Old;
    Edits.push_back({Id::None, {Begin, uint32_t(Text.size())}, New.str()});
    Marked = Rest.split('@').second;
  }
  Patch P;
  EXPECT_TRUE(P.add(Edits));
  EXPECT_TRUE(P.add(keepAlignment(Text, Edits)));
  return P.apply(Text);
}

TEST(Alignment, ContinuationLinesFollowTheirAnchor) {
  EXPECT_EQ(aligned("  @virtual |@int f(int a,\n"
                    "#if B\n"
                    "                // Why.\n"
                    "                int b = g(1,\n"
                    "                          2),\n"
                    "#endif\n"
                    "                int c\n"
                    "               );\n"),
            "  int f(int a,\n"
            "#if B\n"
            "        // Why.\n"
            "        int b = g(1,\n"
            "                  2),\n"
            "#endif\n"
            "        int c\n"
            "       );\n");
  EXPECT_EQ(aligned("class A@| final@ : public B,\r\n"
                    "          public C {\r\n"
                    "  int x;\r\n"),
            "class A final : public B,\r\n"
            "                public C {\r\n"
            "  int x;\r\n");
  EXPECT_EQ(aligned("  @|A::@f(1,\n"
                    "    2);\n"
                    "  g(@|A::@f(),\n"
                    "    3);\n"),
            "  A::f(1,\n"
            "       2);\n"
            "  g(A::f(),\n"
            "    3);\n");
}

TEST(Alignment, APlainIndentStays) {
  EXPECT_EQ(aligned("@virtual |@void f(\n        int a);\n"),
            "void f(\n        int a);\n");
  EXPECT_EQ(aligned("@virtual |@void f() {\n  g();\n}\n"),
            "void f() {\n  g();\n}\n");
}

TEST(Alignment, TabsStayTabs) {
  EXPECT_EQ(aligned("\t@virtual |@void f(int a,\n"
                    "\t               int b);\n"),
            "\tvoid f(int a,\n"
            "\t       int b);\n");
  EXPECT_EQ(aligned("\t@virtual |@void f(int a,\n"
                    "\t\t\t\t   int b);\n"),
            "\tvoid f(int a,\n"
            "\t\t   int b);\n");
  EXPECT_EQ(aligned("\t@virtual |@void f(int a,\n"
                    "\t\t       int b);\n"),
            "\tvoid f(int a,\n"
            "\t       int b);\n");
  EXPECT_EQ(aligned("\t@virtual |@void\tf();\n\n"
                    "\tint\t\t\t\tg();\n"),
            "\tvoid\t\t\tf();\n\n"
            "\tint\t\t\t\tg();\n");
  EXPECT_EQ(aligned("\t@virtual |@void\tf();\n"
                    "\tint\t\tg();\n"),
            "\tvoid\t\tf();\n"
            "\tint\t\tg();\n");
}

TEST(Alignment, AColumnStaysWhereItCan) {
  EXPECT_EQ(aligned("@virtual |@int f(int a,\n"
                    "              int b);\n"
                    "// Next.\n"
                    "long        g();\n"),
            "int         f(int a,\n"
            "              int b);\n"
            "// Next.\n"
            "long        g();\n");
  EXPECT_EQ(aligned("int f() @override|final@; // One,\n"
                    "                  // two.\n"
                    "int g() override; // Three.\n"),
            "int f() final;    // One,\n"
            "                  // two.\n"
            "int g() override; // Three.\n");
  EXPECT_EQ(aligned("#define M            \\\n"
                    "  @virtual |@int f();   \\\n"
                    "  int g();\n"),
            "#define M            \\\n"
            "  int f();           \\\n"
            "  int g();\n");
  EXPECT_EQ(aligned("int f() @final   |@{}\n"
                    "int longer()    {}\n"),
            "int f()         {}\n"
            "int longer()    {}\n");
}

TEST(Alignment, AColumnMovesAsAWhole) {
  EXPECT_EQ(aligned("int ff()@| final@; // One.\n"
                    "int g();  // Two.\n"),
            "int ff() final; // One.\n"
            "int g();        // Two.\n");
  EXPECT_EQ(aligned("@virtual |@int  f();\n"
                    "@virtual |@void g();\n"),
            "int  f();\n"
            "void g();\n");
}

TEST(Alignment, ChanceIsNoAlignment) {
  EXPECT_EQ(aligned("@virtual |@int f(); // Alone.\n"
                    "virtual int g();\n"),
            "int f(); // Alone.\n"
            "virtual int g();\n");
}

TEST(Alignment, LiteralsAndCommentsAreLeftAlone) {
  EXPECT_EQ(
      aligned("@|A::@f(R\"x(a)\"\n  b)x\", /* c\n  d */ \"e\\\n  f\");\n"),
      "A::f(R\"x(a)\"\n  b)x\", /* c\n  d */ \"e\\\n  f\");\n");
}

TEST(Alignment, ColumnsCountCharacters) {
  for (std::string Letter : {"\xC3\xA9", "\xE9"})
    EXPECT_EQ(aligned("/*" + Letter + "*/ @|A::@f(1,\n        2);"),
              "/*" + Letter + "*/ A::f(1,\n           2);");
  EXPECT_EQ(aligned("\xEF\xBB\xBF@|A::@f(1,\n  2);"), "\xEF\xBB\xBF"
                                                      "A::f(1,\n     2);");
}

TEST(Alignment, OnlyBlanksChangeInAnyText) {
  const std::vector<std::string> Pieces = {"@virtual |@", "@| final@",
                                           "@ final|@",   "@override|final@",
                                           "@|A::@",      "@|using B::f;\n  @",
                                           "@a\nb|@",     "\n",
                                           "\r\n",        "\n   ",
                                           "\n\t",        " ",
                                           "  ",          "\t",
                                           "f",           "int ",
                                           "(",           ")",
                                           ",",           ";",
                                           "{",           "#",
                                           "\\",          "//",
                                           "/*",          "*/",
                                           "\"",          "R\"(",
                                           "\xE9"};
  auto Squeezed = [](std::string Text) {
    llvm::erase_if(Text, [](char C) { return C == ' ' || C == '\t'; });
    return Text;
  };
  for (unsigned Seed = 0; Seed < 5000; ++Seed) {
    std::mt19937 Random(Seed);
    std::string Marked, Plain;
    for (int I = 0; I < 40; ++I) {
      llvm::StringRef Piece = Pieces[Random() % Pieces.size()];
      // Two edits at one place would conflict.
      if (Piece.starts_with("@") && Marked.ends_with("@"))
        continue;
      Marked += Piece;
      Plain +=
          Piece.starts_with("@") ? Piece.split('|').second.drop_back() : Piece;
    }
    ASSERT_EQ(Squeezed(aligned(Marked)), Squeezed(Plain)) << Marked;
  }
}

} // namespace
} // namespace vtidy

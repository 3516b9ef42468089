#include "build/BuildFolder.h"
#include "build/Command.h"
#include "change/Patch.h"
#include "config/ConfigEdits.h"
#include "rules/Baseline.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

namespace vtidy {
namespace {

Edit edit(uint32_t Begin, uint32_t End, const char *Text) {
  return {Id::None, {Begin, End}, Text};
}

TEST(Patch, TakesAllOfAFixOrNone) {
  Patch P;
  EXPECT_TRUE(P.add({edit(0, 3, "")}));
  EXPECT_TRUE(P.add({edit(0, 3, ""), edit(6, 6, "!")}));
  EXPECT_FALSE(P.add({edit(4, 5, "X"), edit(2, 4, "Y")}));
  EXPECT_FALSE(P.add({edit(6, 6, "?")}));
  EXPECT_EQ(P.apply("abcdef"), "def!");
}

TEST(Patch, RebasesLaterEdits) {
  Patch P;
  P.add({edit(0, 2, ""), edit(3, 3, "++")});
  ASSERT_EQ(P.apply("abcdef"), "c++def");
  EXPECT_TRUE(P.rebase(edit(0, 1, "C")) == edit(2, 3, "C"));
  EXPECT_TRUE(P.rebase(edit(4, 5, "E")) == edit(4, 5, "E"));
  EXPECT_FALSE(P.rebase(edit(2, 4, "")));
}

TEST(Patch, DiffsALastLineWithoutAnEnding) {
  Patch P;
  P.add({edit(0, 1, "A"), edit(18, 19, "J")});
  std::string Diff;
  llvm::raw_string_ostream Out(Diff);
  P.printDiff("x.h", "a\nb\nc\nd\ne\nf\ng\nh\ni\nj", Out);
  EXPECT_EQ(Diff,
            "diff --git a/x.h b/x.h\n--- a/x.h\n+++ b/x.h\n"
            "@@ -1,4 +1,4 @@\n-a\n+A\n b\n c\n d\n"
            "@@ -7,4 +7,4 @@\n g\n h\n i\n-j\n\\ No newline at end of file\n"
            "+J\n\\ No newline at end of file\n");
}

std::string reduced(llvm::StringRef Line) {
  Command C{.Directory = "/b", .File = "/b/a.cpp"};
  for (llvm::StringRef Word : llvm::split(Line, ' '))
    C.Arguments.push_back(Word.str());
  std::set<std::string> Dropped;
  dropLaunchers(C);
  reduce(C, Dropped);
  return llvm::join(C.Arguments, " ") + "|" + llvm::join(Dropped, " ");
}

TEST(Command, KeepsOnlyWhatDecidesTheParse) {
  EXPECT_EQ(
      reduced("env A=gcc icecc g++ -I x -MD -MF a.d -o a.o -c a.cpp -Werror"),
      "g++ --driver-mode=g++ -I x|");
  EXPECT_EQ(reduced("gcc -fconserve-stack -Wlogical-op -Wno-error "
                    "-fmodule-mapper=m a.cpp"),
            "gcc -Wno-error|-Wlogical-op -fconserve-stack -fmodule-mapper");
  EXPECT_EQ(reduced("cl.exe /nologo /DX=1 /Foa.obj /Yupch.h /c /b/a.cpp"),
            "cl.exe --driver-mode=cl /DX=1|");
}

TEST(InstallScript, ListsFilesFoldersAndScripts) {
  InstallScript Script =
      parseInstallScript("  file(INSTALL DESTINATION \"/i\" TYPE FILE FILES\n  "
                         "  \"/a b.h\"\n \"/c.h\"\n )\n"
                         "file(INSTALL DESTINATION \"/i\" TYPE DIRECTORY FILES "
                         "\"/d/\" REGEX \"x\")\n"
                         "  include(\"/sub/cmake_install.cmake\")\n");
  EXPECT_EQ(llvm::join(Script.Installed, "|"), "/a b.h|/c.h|/d/");
  EXPECT_EQ(llvm::join(Script.Scripts, "|"), "/sub/cmake_install.cmake");
}

TEST(Baseline, NamesLeaveOutTemplateArguments) {
  EXPECT_EQ(stableName({.Subject = "ns::Box<Pair<int, A>>::operator<<"}),
            "ns::Box::operator<<");
}

TEST(ConfigEdits, AppendToEveryFormOfChecks) {
  const std::string G = "vtidy-*,-vtidy-dead-virtual,-vtidy-partial-wrapper";
  const std::pair<std::string, std::string> Cases[] = {
      {"", "Checks: '" + G + "'\n"},
      {"# ours\nUser: a", "# ours\nUser: a\nChecks: '" + G + "'\n"},
      {"---\nUser: a\n...\n", "---\nChecks: '" + G + "'\nUser: a\n...\n"},
      {"Checks: '-*,a' # why\r\n", "Checks: '-*,a," + G + "' # why\r\n"},
      {"Checks: a,b\nUser: a", "Checks: a,b," + G + "\nUser: a"},
      {"Checks: >\n  a,\n  b\n\nUser: a\n",
       "Checks: >\n  a,\n  b," + G + "\n\nUser: a\n"},
      {"Checks: [a, 'b']\n", "Checks: [a, 'b', '" + G + "']\n"},
      {"Checks:\r\n  - a # why\r\n",
       "Checks:\r\n  - a # why\r\n  - '" + G + "'\r\n"}};
  for (const auto &[Before, After] : Cases) {
    EXPECT_EQ(llvm::expectedToOptional(addChecks(Before)), After);
    EXPECT_EQ(llvm::expectedToOptional(addChecks(After)), After);
  }
}

TEST(ConfigEdits, SetAnOptionInEveryFormOfCheckOptions) {
  const std::pair<std::string, std::string> Cases[] = {
      {"User: a\n", "User: a\nCheckOptions:\n  k: 'it''s'\n"},
      {"{User: a}", "{CheckOptions: {k: 'it''s'}, User: a}"},
      {"CheckOptions: []\n", "CheckOptions:\n  k: 'it''s'\n"},
      {"CheckOptions:\r\n    a: 1\r\n",
       "CheckOptions:\r\n    k: 'it''s'\r\n    a: 1\r\n"},
      {"CheckOptions: {a: 1}", "CheckOptions: {k: 'it''s', a: 1}"},
      {"CheckOptions:\n  k: old # why\n",
       "CheckOptions:\n  k: 'it''s' # why\n"},
      {"CheckOptions:\n  - key: a\n    value: 1\n",
       "CheckOptions:\n  - {key: k, value: 'it''s'}\n  - key: a\n    value: "
       "1\n"},
      {"CheckOptions:\n  - {value: old, key: k}\n",
       "CheckOptions:\n  - {value: 'it''s', key: k}\n"}};
  for (const auto &[Before, After] : Cases) {
    EXPECT_EQ(llvm::expectedToOptional(setOption(Before, "k", "it's")), After);
    EXPECT_EQ(llvm::expectedToOptional(setOption(After, "k", "it's")), After);
  }
}

} // namespace
} // namespace vtidy

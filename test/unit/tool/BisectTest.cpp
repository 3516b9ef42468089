// The search for a fix at fault, and the hints that it starts from.

#include "change/Bisect.h"
#include "change/FailureLog.h"
#include "gtest/gtest.h"

namespace vtidy {
namespace {

TEST(Bisect, NoGuessCostsMoreThanOneTest) {
  constexpr size_t Fixes = 200;
  for (size_t Culprit = 0; Culprit < Fixes; ++Culprit)
    for (size_t Guess = 0; Guess <= Fixes; ++Guess) {
      int Tests = 0;
      ASSERT_EQ(
          llvm::cantFail(bisect(0, Fixes, {Guess, Guess + 1, Guess + 9},
                                [&](size_t Count) -> llvm::Expected<bool> {
                                  ++Tests;
                                  return Count <= Culprit;
                                })),
          Culprit);
      ASSERT_LE(Tests, 9);
    }
}

FailureLog::Mentions mentions(llvm::StringRef Output) {
  Finding F{.Loc = {.Line = 4},
            .Subject = "ns::Box::get",
            .Repair = {.Paths = {"a/box.h"}}};
  return FailureLog(Output, "Building box.h\n").mentionsOf(F);
}

TEST(FailureLog, FindsSymbolsLinesAndFiles) {
  EXPECT_TRUE(mentions("undefined `ns::Box<A<int> >::get()'").Symbol);
  EXPECT_TRUE(mentions("lookup error: _ZN2ns3BoxIiE3getEv").Symbol);
  EXPECT_FALSE(mentions("ns::Box::getAll() MyBox::get()").Symbol);
  EXPECT_TRUE(mentions("\033[1m../a/box.h:4:1: error").Line);
  EXPECT_TRUE(mentions("C:\\a\\box.h(4): error").Line);
  EXPECT_FALSE(mentions("box.h:41: error").Line);
  EXPECT_TRUE(mentions("box.h:41: error").File);
  EXPECT_FALSE(mentions("Building box.h\nmailbox.h").File);
}

TEST(FailureLog, TheHeadlineIsTheFirstError) {
  EXPECT_EQ(FailureLog("FAILED: a\na:1: error: x\nb:2: error: y\nstop\n", "")
                .headline(),
            "a:1: error: x");
  EXPECT_EQ(FailureLog("one\ntwo\nusual\n", "usual\n").headline(), "two");
}

} // namespace
} // namespace vtidy

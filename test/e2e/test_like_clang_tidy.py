"""`.clang-tidy` and NOLINT mean to vtidy what they mean to clang-tidy, which is the judge here."""
import re
import unittest

from harness import BUILD, LLVM_MAJOR, SHAPE, TIDY, TestCase

# Each CALL stands for two statements: one that vtidy reports, and one that a check of clang-tidy's own does.
PLACES = """struct A {
  A();
  virtual void f();
};
#define PLAIN() CALL
#define MARKED() CALL // NOLINT
#define OTHER() CALL // NOLINT(misc-other)
// NOLINTNEXTLINE(*-use-using, vtidy-call-in-ctor)
#define NEXT() CALL
#define OUTER() MARKED()
#define QUIET() PLAIN() // NOLINT(*)
// NOLINTBEGIN
#define INSIDE() CALL
// NOLINTEND
A::A() {
  CALL;
  CALL; // NOLINT
  CALL; // NOLINT(misc-other)
  CALL; // NOLINT(modernize-*,vtidy-*)
  CALL; // NOLINT()
  CALL; // NOLINTED
  /* NOLINT */ CALL;
  // NOLINTNEXTLINE

  CALL;
  // NOLINTBEGIN(*)
  CALL;
  // NOLINTEND(*)
  PLAIN();
  PLAIN(); // NOLINT
  MARKED();
  OTHER();
  NEXT();
  OUTER();
  QUIET();
  INSIDE();
}
"""
FAULTS = SHAPE + """struct Base { Base() { f(); } virtual void f() {} int n; };
struct Leaf : Base { void f() override {} int n; };
int main() { Shape s; Leaf l; }
"""


class LikeClangTidy(TestCase):
    def tidy(self, *arguments):
        return self.project.run(TIDY, "--load", BUILD / "lib/vtidy.so", *arguments).stdout

    def test_nolint(self):
        self.project.create({"a.cpp": PLACES.replace("CALL", "f(); { typedef int T; }")})
        theirs = self.tidy("--checks=-*,modernize-use-using",
                           "--config={CheckOptions: {modernize-use-using.IgnoreMacros: false}}", "a.cpp")
        lines = [int(line) for line in re.findall(r"a.cpp:(\d+):\d+: warning", theirs)]
        self.assertGreater(len(lines), 5)
        self.assertEqual([f["line"] for f in self.project.report("--checks=-*,*ctor")["findings"]], lines)
        ours = self.tidy("--checks=-*,vtidy-call-in-ctor", "a.cpp")
        self.assertEqual([int(line) for line in re.findall(r"a.cpp:(\d+):\d+: warning", ours)], lines)

    def test_globs(self):
        self.project.create({"sub/a.cpp": FAULTS})
        everything = {f["check"] for f in self.project.report("--checks=*")["findings"]}
        for top, below in (("'*'", None), ("'*,-*-never-overridden'", None), ("'-*,vtidy*,-vtidy-c*'", None),
                           ("'-*, vtidy-*, - vtidy-hidden-member'", None), ("['-*', vtidy-hidden-member]", None),
                           (">\n  -*,\n  # vtidy checks,\n  vtidy-call-in-ctor", None),
                           ("|\n  -*\n  vtidy-call-in-ctor\n  vtidy-hidden-member", None),
                           ("'-*,vtidy-*'", "'-vtidy-*-*-ctor'\nInheritParentConfig: true"),
                           ("'-*,vtidy-*'", "'-*,vtidy-never-overridden'")):
            with self.subTest(top=top, below=below):
                self.project.write({".clang-tidy": f"Checks: {top}\n",
                                    "sub/.clang-tidy": f"Checks: {below}\n" if below else "InheritParentConfig: true\n"})
                self.assertEqual({f["check"] for f in self.project.report()["findings"]},
                                 everything & set(self.tidy("--list-checks", "sub/a.cpp").split()))

    def test_a_check_that_is_misspelt_in_a_negative_glob(self):
        self.assertIn("did you mean 'vtidy-never-overridden'",
                      self.shapes().vtidy("check", "--checks=-never-overridden", status=2).stderr)

    def test_extra_arguments_go_behind_a_launcher(self):
        self.project.write({"a.cpp": SHAPE + "static_assert(X == 2);",
                            ".clang-tidy": "ExtraArgsBefore: ['-D', 'X=1']\nExtraArgs: ['-UX', '-DX=2']\n"})
        self.project.commands(("a.cpp", "ccache g++ -c a.cpp"))
        self.assertEqual(self.project.report("--strict")["unparsed"], [])

    @unittest.skipIf(LLVM_MAJOR < 22, "clang-tidy has RemovedArgs from version 22")
    def test_removed_arguments(self):
        self.project.create({"a.cpp": SHAPE + "#ifdef BAD\n#error\n#endif\n", ".clang-tidy": "RemovedArgs: [-DBAD]\n"},
                            "-DBAD")
        self.assertEqual(self.project.report("--strict")["unparsed"], [])

    def test_a_file_that_clang_tidy_passes_over(self):
        self.shapes(**{"third_party/x": ""}).write({"third_party/.clang-tidy": "Checks: [\n",
                                                    ".clang-tidy": "AnalyzeTemporaryDtors: false\n"})
        self.assertIn("unknown key 'AnalyzeTemporaryDtors'", self.project.vtidy("check", status=1).stderr)
        # The user would not expect vtidy's own settings to be lost.
        self.project.write({".clang-tidy": "AnalyzeTemporaryDtors: false\nChecks: vtidy-*\n"})
        self.project.vtidy("check", status=2)

    def test_header_filters(self):
        self.project.create({"a.cpp": '#include "src/a.h"\n#include "lib/b.h"\n',
                             **{f"{path}.h": "struct %s { %s() { f(); } virtual void f() = 0; };" % (path[-1], path[-1])
                                for path in ("src/a", "lib/b")}})
        for filters in ("HeaderFilterRegex: src/", "HeaderFilterRegex: .*\nExcludeHeaderFilterRegex: '^\\./lib'"):
            self.project.write({".clang-tidy": f"Checks: '-*,vtidy-call-in-ctor'\n{filters}\n"})
            self.assertEqual(re.findall(r"(\w)\.h:1:\d+: warning", self.tidy("a.cpp")), ["a"])
            self.assertEqual(self.project.names(), ["a::a"])

    def test_a_nolint_block_with_no_end(self):
        self.project.create({"a.cpp": "// NOLINTBEGIN\n" + SHAPE})
        self.assertIn("unmatched 'NOLINTBEGIN'", self.project.vtidy("check", status=1).stderr)

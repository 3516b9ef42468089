"""While nothing changes, a check prints the findings of the last one, and runs no rule."""
from harness import CIRCLE, OVERRIDE, SHAPE, SLICED, TestCase


class KeptFindings(TestCase):
    def judges(self, *arguments):
        """Whether a check runs the rules. Its output is compared with that of a run that keeps nothing."""
        trace = self.project.root.parent / "trace.json"
        warm = self.project.vtidy("check", f"--time-trace={trace}", *arguments)
        plain = self.project.vtidy("check", "--no-shortcuts", *arguments)
        self.assertEqual((warm.returncode, warm.stdout), (plain.returncode, plain.stdout))
        self.assertEqual(warm.stderr.splitlines()[1:], plain.stderr.splitlines()[1:])
        return "saving the findings" in trace.read_text()

    def test_they_serve_until_something_changes(self):
        self.shapes(b=SLICED)
        self.assertEqual([self.judges(), self.judges(), self.judges("b.cpp"), self.judges("shape.h")],
                         [True, False, False, False])
        for files in ({"shape.h": SHAPE.replace("return 1; }", "return 1; } // NOLINT")}, {"shape.h": SHAPE},
                      {"win/odd.cpp": OVERRIDE}, {"win/odd.cpp": CIRCLE}, {".clang-tidy": "Checks: '-vtidy-slicing'\n"},
                      {".clang-tidy": "CheckOptions: {vtidy.PublicHeaders: '*.h'}\n"}):
            self.project.write(files)
            self.assertEqual([self.judges(), self.judges()], [True, False], files)
        self.assertTrue(self.judges("--closed-world"))
        self.assertTrue(self.judges("--checks=-*,*ctor"))

    def test_a_check_of_one_file_keeps_them_all(self):
        self.shapes(b=SLICED)
        self.assertEqual([self.judges("b.cpp"), self.judges()], [True, False])

    def test_damaged_ones_are_found_again(self):
        self.shapes(b=SLICED).vtidy("check")
        kept = self.project.root / ".cache/vtidy/findings"
        whole = kept.read_bytes()
        for damaged in (b"", whole[:len(whole) // 2], whole.replace(b"Shape::id", b"Shape::xx")):
            kept.write_bytes(damaged)
            self.assertTrue(self.judges())

"""The commands, their options and their errors."""
import os
import pty
import subprocess

from harness import CIRCLE, SHAPE, TOP, VTIDY, Project, TestCase

FIVE = {"vtidy-never-overridden", "vtidy-could-be-final", "vtidy-call-in-ctor", "vtidy-raw-memory",
        "vtidy-hidden-member"}


class CommandLine(TestCase):
    def fails(self, text, *arguments):
        self.assertIn(text, self.project.vtidy(*arguments, status=2).stderr)

    def test_the_example_shows_five_checks(self):
        self.project.example()
        self.assertEqual({f["check"] for f in self.project.report()["findings"]}, FIVE)

    def test_the_readme_shows_real_output(self):
        self.project.example()
        shown = (TOP / "README.md").read_text().split("$ vtidy check src/track.cpp\n")[1].split("```")[0]
        self.assertIn(shown, self.project.vtidy("check", "src/track.cpp").stdout)

    def test_text_looks_like_clangs(self):
        done = self.shapes().vtidy("check", status=1)
        self.assertEqual(done.stdout.splitlines(), [
            "shape.h:4:15: remark: 'Shape::id' is virtual, but nothing overrides it [vtidy-never-overridden]",
            "    4 |   virtual int id() const { return 1; }",
            "      |               ^"])
        self.assertIn("1 remark in 1 unit", done.stderr)
        self.assertIn("no outside users are assumed", done.stderr)

    def test_a_terminal_gets_colour_and_progress(self):
        self.shapes(b=CIRCLE.replace("Circle", "Disc"))
        ours, theirs = pty.openpty()
        subprocess.run([VTIDY, "check"], cwd=self.project.root, stdout=theirs, stderr=theirs,
                       env={"TERM": "xterm", "PATH": os.environ["PATH"]})
        output = os.read(ours, 65536)
        os.close(ours)
        os.close(theirs)
        self.assertIn(b"[1/2] parsing", output)
        self.assertIn(b"\x1b[0;1;", output)

    def test_paths_narrow_what_is_shown_but_not_what_is_analysed(self):
        self.shapes()
        self.assertEqual(self.project.names("shape.h"), ["Shape::id"])
        self.assertEqual(self.project.names("a.cpp", status=0), [])
        self.assertEqual(self.project.names("--min-severity=warning", status=0), [])
        self.assertEqual(self.project.names("--exclude=*.h"), [])
        self.fails("nowhere.h", "check", "nowhere.h")

    def test_the_database_is_found_from_a_subfolder(self):
        self.project.example()
        files = {f["file"] for f in self.project.report(cwd=self.project.root / "src")["findings"]}
        self.assertEqual(files, {"effects.h", "track.cpp"})

    def test_a_neighbours_database_is_used_only_when_named(self):
        self.shapes().git()
        outer = Project(self.project.root.parent)
        outer.write({"build-other/compile_commands.json": self.project.read("compile_commands.json")})
        here = Project(outer.root / "unrelated")
        self.assertIn("is for another project", here.vtidy("fix", status=2).stderr)
        self.assertEqual(self.project.read("shape.h"), SHAPE)
        self.assertEqual(here.names("-p", "../build-other"), ["Shape::id"])
        self.assertEqual(outer.names(), ["Shape::id"])

    def test_flags_need_no_database(self):
        self.project.write({"shape.h": SHAPE, "a.cpp": CIRCLE})
        self.assertEqual(self.project.names("a.cpp", "--", "-std=c++17"), ["Shape::id"])

    def test_a_bad_database_says_how_to_make_one(self):
        self.fails("CMAKE_EXPORT_COMPILE_COMMANDS", "check", "-p", ".")
        entry = '{"directory": "/", "file": "a.cpp", "command": "c++ a.cpp"}'
        for text, cause in (("", "empty"), ("[]", "empty"), ("{}", "malformed"), ("[" + entry, "malformed"),
                            (f"[{entry} {entry}]", "malformed"), ('[{"file": "a"}]', "malformed")):
            self.project.write({"compile_commands.json": text})
            self.fails(cause, "check")
            self.fails("bear -- make", "check")

    def test_misspellings_get_a_suggestion(self):
        self.shapes()
        self.fails("did you mean 'check'", "chekc")
        self.fails("--closed-world", "check", "--closed-word")
        self.fails("did you mean 'vtidy-raw-memory'", "check", "--checks=vtidy-raw-memry")
        self.fails("did you mean 'vtidy-raw-memory'", "explain", "raw-memry")
        self.fails("vtidy.ClosedWorld", "check", "--config={CheckOptions: {vtidy.ClosedWord: true}}")

    def test_configuration(self):
        self.shapes()
        for checks, expected in (("-*,bugprone-*", ["Shape::id"]), ("-*,vtidy-raw-memory", []),
                                 ("-*,misc-*,-vtidy-never-overridden", [])):
            self.project.write({".clang-tidy": f"Checks: '{checks}'\r\n"})
            self.assertEqual(self.project.names(), expected)
        self.fails("no check is enabled", "check", "--checks=-*")
        self.project.write({".clang-tidy": "Checks: [\n"})
        self.fails(".clang-tidy:", "check")

    def test_nolint_in_all_its_forms(self):
        line = "  virtual int id() const { return 1; }"
        for form in (line + " // NOLINT", "// NOLINTNEXTLINE(vtidy-*)\n" + line,
                     f"// NOLINTBEGIN(vtidy-never-overridden)\n{line}\n// NOLINTEND(vtidy-never-overridden)"):
            self.shapes().write({"shape.h": SHAPE.replace(line, form)})
            self.project.vtidy("fix", status=0)
            self.assertIn(line, self.project.read("shape.h"))

    def test_help_and_pages(self):
        self.assertRegex(self.project.vtidy("--version").stdout, r"vtidy \S+ \(LLVM \d+")
        self.assertLess(len(self.project.vtidy("check", "--help").stdout.splitlines()), 50)
        for line in self.project.vtidy("explain").stdout.splitlines():
            page = self.project.vtidy("explain", line.split()[0]).stdout
            headings = [row[3:] for row in page.splitlines() if row.startswith("## ")]
            self.assertEqual(headings[:5], ["Example", "What it finds", "Why", "Fix", "Options"])
            self.assertIn(headings[5:], ([], ["Beside other tools"]))

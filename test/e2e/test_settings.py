"""One set of settings in `.clang-tidy`, which `vtidy init` writes."""
import json
import re

from harness import BUILD, CIRCLE, OVERRIDE, SHAPE, TIDY, TestCase

# A remark for Shape::id, and a warning for Part::size.
MIXED = CIRCLE + "struct Base { int size; };\nstruct Part : Base { int size; };\n"


class Options(TestCase):
    def configure(self, **options):
        self.project.write({".clang-tidy": json.dumps({"CheckOptions": {f"vtidy.{k}": v for k, v in options.items()}})})

    def test_build_folders_are_read_from_any_folder_and_yield_to_the_flag(self):
        self.project.write({"shape.h": SHAPE, "a.cpp": CIRCLE, "b.cpp": OVERRIDE.replace("id()", "WHICH()"), "sub/x": ""})
        for name in ("area", "id"):
            self.project.commands(("a.cpp", "c++ -c a.cpp"), ("b.cpp", f"c++ -DWHICH={name} -c b.cpp"),
                                  path=f"x/{name}/compile_commands.json")
        self.configure(BuildFolders="x/area;x/id")
        self.assertEqual(self.project.report(cwd=self.project.root / "sub")["summary"]["units"], 3)
        self.assertEqual(self.project.names("-p", "x/area"), ["Shape::id"])

    def test_severities(self):
        self.project.create({"shape.h": SHAPE, "a.cpp": MIXED})
        self.configure(MinSeverity="warning", FailOn="error")
        self.assertEqual(self.project.names(status=0), ["Part::size"])
        self.assertEqual(self.project.names("--fail-on=warning", status=1), ["Part::size"])
        self.assertEqual(self.project.names("--min-severity=remark", "--fail-on=never", status=0),
                         ["Part::size", "Shape::id"])
        self.project.vtidy("fix", status=0)
        self.assertIn("one of remark, warning, error, not 'eror'",
                      self.project.vtidy("check", "--min-severity=eror", status=2).stderr)

    def test_the_module_agrees_on_the_baseline_and_the_severity(self):
        def from_module():
            out = self.project.run(TIDY, "--load", BUILD / "lib/vtidy.so", "--checks=-*,vtidy-*", "--header-filter=.*",
                                   "a.cpp").stdout
            return re.findall(r"warning: '(\S+)'", out)

        self.project.create({"shape.h": SHAPE, "a.cpp": MIXED, "sub/x": ""})
        self.project.vtidy("check", "--min-severity=warning", "--write-baseline=known.json")
        for options, shown in (({"Baseline": "known.json"}, ["Shape::id"]), ({"MinSeverity": "warning"}, ["Part::size"])):
            self.configure(**options)
            self.assertEqual(self.project.names(cwd=self.project.root / "sub"), shown)
            self.assertEqual(from_module(), shown)
        self.configure(Baseline="known.json")
        self.assertEqual(self.project.names("--baseline="), ["Part::size", "Shape::id"])

    def test_the_module_says_when_it_has_no_index(self):
        def said():
            return self.project.run(TIDY, "--load", BUILD / "lib/vtidy.so", "--checks=-*,vtidy-*", "a.cpp").stderr

        self.shapes()
        self.assertIn("run `vtidy index`", said())
        self.project.vtidy("index")
        self.assertNotIn("index", said())

    def test_if_configured(self):
        self.project.write({"shape.h": SHAPE, "a.cpp": CIRCLE})
        for arguments in (["check"], ["fix"], ["check", "-p", "nowhere"]):
            done = self.project.vtidy(*arguments, "--if-configured", status=0)
            self.assertRegex(done.stdout + done.stderr, r"\Avtidy: nothing was checked: no compile_commands.json.*\n\Z")
        self.project.write({"compile_commands.json": "{"})
        self.project.vtidy("check", "--if-configured", status=2)
        self.shapes().vtidy("check", "--if-configured", status=1)


class Init(TestCase):
    def test_it_loses_nothing_and_can_run_twice(self):
        self.assertIn("cmake -B build", self.project.vtidy("init", status=2).stderr)
        self.project.example()
        self.project.write({".clang-tidy": "# ours\nChecks: '-*,misc-*'\n", ".clangd": "Index:\n  Background: Skip"})
        self.assertIn("include/studio/plugin.h", self.project.vtidy("init", status=0).stdout)
        first = [self.project.read(".clang-tidy"), self.project.read(".clangd")]
        self.assertEqual(first, [
            "# ours\nChecks: '-*,misc-*,vtidy-*,-vtidy-dead-virtual,-vtidy-partial-wrapper'\n",
            "Index:\n  Background: Skip\n---\nDiagnostics:\n  ClangTidy:\n    FastCheckFilter: Loose\n"])
        self.project.vtidy("init", status=0)
        self.assertEqual([self.project.read(".clang-tidy"), self.project.read(".clangd")], first)

    def test_it_records_what_it_is_given(self):
        self.project.write({"include/shape.h": SHAPE, "a.cpp": MIXED + "static_assert(READY);", "gen/g.h": ""})
        self.project.commands(("a.cpp", "c++ -Iinclude -c a.cpp"), path="x/y/compile_commands.json")
        flags = ["-p", "x/y", "--closed-world", "--exclude=gen", "--extra-arg=-DREADY", "--baseline=known.json",
                 "--fail-on=warning", "--checks=-vtidy-raw-memory"]
        self.project.vtidy("init", *flags, status=0)
        first = self.project.read(".clang-tidy")
        self.assertRegex(first, r"vtidy.Exclude: 'third_party;.*;gen'")
        self.assertEqual(self.project.report("--strict", status=0)["summary"]["baselined"], 2)
        self.assertEqual(self.project.names("--baseline=", "include", status=0), ["Shape::id"])
        for again in (flags, []):
            self.project.vtidy("init", *again, status=0)
            self.assertEqual(self.project.read(".clang-tidy"), first)
        self.assertIn("cannot record", self.project.vtidy("init", "--config={}", status=2).stderr)

    def test_it_records_a_flag_that_comes_twice(self):
        self.project.create({"a.cpp": "A a; B b;", "a.h": "using A = int;", "b.h": "using B = int;"})
        for _ in range(2):
            self.project.vtidy("init", *(f"--extra-arg={word}" for word in ("-include", "a.h", "-include", "b.h")))
            self.assertEqual(self.project.read(".clang-tidy").count("-include"), 2)

    def test_a_check_that_is_turned_off_stays_off(self):
        self.shapes().write({".clang-tidy": "Checks: 'misc-*,-vtidy-could-be-final'\n"})
        self.project.vtidy("init", status=0)
        enabled = self.project.run(TIDY, "--load", BUILD / "lib/vtidy.so", "--list-checks").stdout
        self.assertIn("vtidy-call-in-ctor", enabled)
        self.assertNotIn("vtidy-could-be-final", enabled)

"""`vtidy check --since` reports what an earlier commit does not have."""
import re

from harness import CIRCLE, OVERRIDE, SHAPE, VTIDY, Project, TestCase

WIPE = ('extern "C" void *memset(void *, int, decltype(sizeof 0));\n#include "shape.h"\n'
        "void wipe(Shape &a, Shape &b) {\n%s}\n")
OLD_LINE, NEW_LINE = "  memset((void *)&a, 0, sizeof a);\n", "  memset((void *)&b, 1, sizeof b);\n"
CALLS_ID = SHAPE.replace("};", "  Shape() { id(); }\n};")


class Since(TestCase):
    def commit(self, files, flags=""):
        self.project.create({".gitignore": "compile_commands.json\n", "shape.h": SHAPE, "a.cpp": CIRCLE, **files}, flags)
        self.project.git()

    def configure(self, flags=""):
        self.project.commands(*((str(path), f"c++ {flags} -c '{path}'") for path in self.project.root.rglob("*.cpp")))

    def new(self, *arguments):
        return [(f["name"], f["severity"], f["line"])
                for f in self.project.report("--since=HEAD", *arguments)["findings"]]

    def test_old_findings_pass_and_nothing_is_touched(self):
        self.commit({})
        self.project.write({"shape.h": "// moved\n\n" + SHAPE.replace("  virtual int id", "\tvirtual  int id")})
        git = {path: path.read_bytes() for path in (self.project.root / ".git").rglob("*") if path.is_file()}
        said = self.project.vtidy("check", "--since=HEAD", status=0).stderr
        self.assertRegex(said, "(?s)no findings since HEAD.*1 that HEAD has too")
        self.assertEqual({path: path.read_bytes() for path in git}, git)
        self.assertTrue(self.project.read("shape.h").startswith("// moved"))

    def test_deleting_the_last_override_makes_a_finding_elsewhere(self):
        self.commit({"odd/b.cpp": OVERRIDE.replace("shape.h", "../shape.h")})
        self.project.run("git", "rm", "-r", "odd")
        # With the old database, and with a new one.
        self.assertEqual(self.new(), [("Shape::id", "remark", 4)])
        self.configure()
        self.assertEqual(self.new(), [("Shape::id", "remark", 4)])

    def test_a_new_override_makes_an_old_constructor_worse(self):
        self.commit({"shape.h": CALLS_ID})
        self.project.write({"b.cpp": OVERRIDE})
        self.configure()
        self.assertEqual(self.new(), [("Shape::Shape", "warning", 5)])
        self.project.run("git", "add", ".")
        self.assertEqual(self.new(), [("Shape::Shape", "warning", 5)])
        self.project.run("git", "commit", "-m", "override")
        self.project.write({"b.cpp": ""})
        self.assertEqual(self.new("--checks=-*,*ctor"), [])

    def test_the_new_line_is_blamed(self):
        self.commit({"w.cpp": WIPE % OLD_LINE})
        self.project.write({"w.cpp": WIPE % (NEW_LINE + OLD_LINE)})
        self.assertEqual(self.new(), [("wipe", "error", 4)])

    def test_removing_a_nolint_is_new(self):
        self.commit({"shape.h": SHAPE.replace("1; }", "1; } // NOLINT")})
        self.project.write({"shape.h": SHAPE})
        self.assertEqual(self.new(), [("Shape::id", "remark", 4)])

    def test_renamed_files_are_not_new(self):
        for move in (["git", "mv"], ["mv"]):
            self.project = self.new_project("dé jà")
            self.project.create({"old/shape.h": "#pragma once\n" + SHAPE, "old/w.cpp": WIPE % OLD_LINE,
                                 "a.cpp": CIRCLE.replace('"shape.h"', "<shape.h>")}, "-Iold")
            self.project.git()
            self.project.run(*move, "old", "new")
            self.configure("-Inew")
            self.assertEqual(self.new("--strict"), [])
            self.project.write({"new/w.cpp": WIPE % (OLD_LINE + NEW_LINE)})
            self.assertEqual(self.new(), [("wipe", "error", 5)])

    def test_code_that_moves_to_another_file_is_not_new(self):
        self.commit({"w.cpp": WIPE % OLD_LINE})
        self.project.write({"w.cpp": "", "a.cpp": WIPE % OLD_LINE + CIRCLE.partition("\n")[2]})
        self.assertEqual(self.new(), [])

    def test_only_the_units_that_differ_are_parsed_and_only_once(self):
        def parsed():
            return re.findall(r"parsing (\S+):", self.project.vtidy("check", "--since=HEAD", "--verbose").stderr)

        self.commit({"b.cpp": "int b;"})
        self.project.write({"b.cpp": "int c;"})
        self.assertCountEqual(parsed(), ["a.cpp", "b.cpp", "b.cpp"])
        self.assertEqual(parsed(), [])

    def test_a_project_below_the_top_of_its_checkout(self):
        self.project = Project(self.project.root / "cpp")
        self.shapes(b=OVERRIDE)
        Project(self.project.root.parent).git()
        self.project.write({"b.cpp": ""})
        self.assertEqual(self.new("--project-root=."), [("Shape::id", "remark", 4)])

    def test_before_the_first_commit_all_is_new(self):
        self.shapes().run("git", "init")
        self.assertEqual(self.new(), [("Shape::id", "remark", 4)])

    def test_an_old_unit_that_does_not_parse_is_named(self):
        self.commit({"b.cpp": "nonsense"})
        self.project.write({"b.cpp": ""})
        self.assertRegex(self.project.vtidy("check", "--since=HEAD").stderr, "1 unit of HEAD did not parse.* b.cpp")

    def test_clear_errors(self):
        def fails(project, revision, text):
            self.assertIn(text, project.vtidy("check", f"--since={revision}", status=2).stderr)

        fails(self.shapes(), "HEAD", "needs a git checkout")
        self.project.git()
        for revision in ("nowhere", "--output=x", "HEAD:shape.h"):
            fails(self.project, revision, f"git knows no commit '{revision}'")
        fails(self.project, "", "needs a revision")
        self.project.run("git", "commit", "--allow-empty", "-m", "second")
        clone = self.new_project("clone")
        clone.run("git", "clone", "--depth=1", self.project.root.as_uri(), ".")
        clone.commands(("a.cpp", "c++ -c a.cpp"))
        fails(clone, "HEAD~", "this clone is shallow")

    def test_generated_files_that_include_new_ones(self):
        def configure(sources, headers):
            self.project.write({"CMakeLists.txt": f"cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\n"
                                f"add_library(l {sources})\ntarget_precompile_headers(l PRIVATE {headers})\n"})
            self.project.run("cmake", "-B", "build", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        self.project.write({".gitignore": "build\n", "shape.h": "#pragma once\n" + SHAPE, "a.cpp": CIRCLE})
        configure("a.cpp", "shape.h")
        self.project.git()
        self.project.write({"n.cpp": "int n;", "n.h": "struct New { virtual void f(); };"})
        configure("a.cpp n.cpp", "shape.h n.h")
        self.project.run("git", "add", ".")
        self.assertEqual(self.new(), [("New::f", "remark", 1)])

    def test_a_new_source_that_the_database_lacks_is_named(self):
        self.commit({})
        self.project.write({"w.cpp": WIPE % OLD_LINE})
        self.project.run("git", "add", ".")
        self.assertIn("lacks 1 new source, such as w.cpp", self.project.vtidy("check", "--since=HEAD").stderr)

    def test_an_untracked_source_does_not_stop_a_commit(self):
        self.commit({})
        self.project.write({".git/hooks/pre-commit": f"#!/bin/sh\nexec '{VTIDY}' check --since=HEAD\n",
                            "w.cpp": WIPE % OLD_LINE})
        (self.project.root / ".git/hooks/pre-commit").chmod(0o755)
        self.configure()
        self.project.run("git", "commit", "--allow-empty", "-m", "nothing")
        self.project.run("git", "add", "w.cpp")
        self.project.run("git", "commit", "-m", "wipe", status=1)

"""An edit to comments moves the facts of a file. It must give what a parse gives."""
import json
import re

from harness import FIXED, OVERRIDE, SHAPE, SLICED, TestCase


class CommentEdits(TestCase):
    def parsed_after(self, files):
        """How many units the edit has parsed. The findings and their edits are compared with those of plain parses."""
        self.project.vtidy("index")
        self.project.write(files)
        parsed = int(re.search(r"\((\d+) parsed", self.project.vtidy("index").stderr)[1])
        self.assertEqual(self.project.report(), self.project.report("--no-shortcuts"))
        return parsed

    def test_findings_and_fixes_move_with_their_lines(self):
        self.shapes(b=SLICED)
        for text in ("// A shape.\n\n" + SHAPE, SHAPE.replace("{\n", "{ // Any.\n  /* Two\n     lines. */\n"), SHAPE,
                     "/* Gr\u00f6\u00dfe */\n" + SHAPE):
            self.assertEqual(self.parsed_after({"shape.h": text}), 0)
        self.assertEqual(self.parsed_after({"b.cpp": SLICED.replace("\n", "\n\n// More.\n")}), 0)
        self.assertIn("Local::side", " ".join(self.project.names()))
        self.project.vtidy("fix", "--checks=-*,*never-overridden")
        self.assertEqual(self.project.read("shape.h"), "/* Gr\u00f6\u00dfe */\n" + FIXED)

    def test_a_unit_that_is_parsed_agrees_with_one_that_is_moved(self):
        local = "inline int count() { struct Local { virtual int get() { return 1; } }; return Local().get(); }\n"
        self.shapes(b='#include "shape.h"\n').write({"shape.h": SHAPE + local})
        self.assertEqual(self.parsed_after({"shape.h": "// Above.\n" + SHAPE + local, "b.cpp": OVERRIDE}), 1)

    def test_a_comment_that_swallows_code(self):
        self.shapes(b=OVERRIDE.replace("struct Odd", "// Odd.\nstruct Odd"))
        self.assertEqual(self.parsed_after({"b.cpp": OVERRIDE.replace("struct Odd", "// Odd. \\\nstruct Odd")}), 1)
        self.assertEqual(self.project.names(), ["Shape::id"])

    def test_a_comment_that_never_ends(self):
        self.shapes().vtidy("index")
        self.project.write({"shape.h": SHAPE + "/* To do"})
        self.assertIn("unterminated", self.project.vtidy("check", status=2).stderr)

    def test_a_line_above_a_closing_brace(self):
        code = ('#include "shape.h"\nstruct Plain {};\n#ifdef OTHER\n#define BASE Plain\n#else\n#define BASE Shape\n#endif\n'
                "struct App : BASE {\n  virtual int area() const { return 1; }\n};\n"
                "int use(App &app) { return app.area(); }\n")
        self.shapes(b=code)
        self.assertEqual(self.parsed_after({"b.cpp": code.replace("}\n};", "}\n\n};")}), 0)

    def test_a_line_number_that_the_code_reads(self):
        for number in ("__LINE__", "HERE", "__builtin_LINE()", "line()", "FLAG"):
            with self.subTest(number):
                self.project = self.new_project()
                header = "#define HERE __LINE__\n" + "constexpr int line(int at = __builtin_LINE()) { return at; }\n" * (
                    number == "line()")
                code = ('#include <line.h>\ntemplate <int> struct Pick { virtual ~Pick(); };\n'
                        "template <> struct Pick<5> { virtual ~Pick(); virtual void own() = 0; };\n"
                        f"struct Picked : Pick<{number}> {{ virtual void own(); }};\n")
                library = self.new_project("library")
                library.write({"line.h": header})
                self.project.create({"b.cpp": code},
                                    f"-isystem {library.root}" + " '-DFLAG=__builtin_LINE()'" * (number == "FLAG"))
                before = self.project.report()
                self.assertEqual(self.parsed_after({"b.cpp": code.replace("struct Picked", "\nstruct Picked")}), 1)
                self.assertNotEqual([f["name"] for f in before["findings"]], self.project.names())

    def test_a_test_for_the_builtin_is_no_use_of_it(self):
        probe = "#if __has_builtin(__builtin_source_location) && __has_builtin(__builtin_LINE)\n#endif\n"
        for more, parsed in (("", 0), ("constexpr int line(int at = __builtin_LINE()) { return at; }\n", 1)):
            self.project = self.new_project()
            self.project.create({"probe.h": probe + more, "b.cpp": '#include "probe.h"\n' + SHAPE})
            self.assertEqual(self.parsed_after({"b.cpp": "// Above.\n" + self.project.read("b.cpp")}), parsed)

    def test_lines_below_the_last_line_number_may_move(self):
        self.shapes().write({"shape.h": "const int top = __LINE__;\n" + SHAPE})
        self.assertEqual(self.parsed_after({"shape.h": "const int top = __LINE__;\n// A shape.\n" + SHAPE}), 0)

    def test_comments_that_vtidy_reads(self):
        self.shapes()
        for comment, fixes in (("// NOLINTNEXTLINE", []), ("// Subclasses may override this.", [False]),
                               ("// Plain.", [True])):
            self.parsed_after({"shape.h": SHAPE.replace("  virtual int id", f"  {comment}\n  virtual int id")})
            self.assertEqual([each["fix"]["safe"] for each in self.project.report()["findings"]], fixes)
        self.parsed_after({"shape.h": "// Generated by a tool. DO NOT EDIT.\n" + SHAPE})
        self.assertEqual(self.project.names(), [])

    def test_an_error_gets_its_new_line(self):
        self.shapes(b="int broken(\n")
        self.project.vtidy("index", status=(0, 1, 2))
        self.project.write({"b.cpp": "// Above.\nint broken(\n"})
        warm, plain = (json.loads(self.project.vtidy("check", "--format=json", *more, status=(0, 1, 2)).stdout)
                       for more in ([], ["--no-shortcuts"]))
        self.assertEqual(warm, plain)

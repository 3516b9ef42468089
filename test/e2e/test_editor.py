"""vtidy-clangd, over LSP."""
import threading
from pathlib import Path
from urllib.parse import unquote, urlparse

from harness import BUILD, CIRCLE, FIXED, OVERRIDE, SHAPE, TestCase
from lsp import Editor

FAULTS = """extern "C" void *memset(void *, int, decltype(sizeof 0));
struct Base {
  Base() { draw(); }
  virtual ~Base() = default;
  virtual void draw() {}
  virtual int id() { return 1; }
  void paint() { Base::draw(); }
  static int count;
};
struct Leaf : Base { void draw() override {} static int count; };
void use(Leaf &leaf) { leaf.draw(); memset((void *)&leaf, 0, sizeof leaf); }
"""


def ours(diagnostics):
    return {d["code"][6:]: d for d in diagnostics if str(d.get("code")).startswith("vtidy-")}


class Clangd(TestCase):
    def start(self, *arguments):
        self.editor = Editor([str(BUILD / "bin/vtidy-clangd"), *arguments], self.project.root)
        # Diagnostics that never come would leave the test waiting.
        deadline = threading.Timer(120, self.editor.server.kill)
        deadline.start()
        self.addCleanup(deadline.cancel)
        self.addCleanup(self.editor.close)

    def show(self, name, text, opens=False):
        return ours(self.editor.show(self.project.root / name, text, opens))

    def wait_for(self, expected, name="shape.h"):
        return ours(self.editor.wait(self.project.root / name, lambda found: set(ours(found)) == expected))

    def open_and_wait_for(self, expected, name="shape.h"):
        if set(found := self.show(name, self.project.read(name), opens=True)) == expected:
            return found
        return self.wait_for(expected, name)

    def apply(self, action, text):
        [[edit]] = action["edit"]["changes"].values()
        lines, start, end = text.split("\n"), edit["range"]["start"], edit["range"]["end"]
        line = lines[start["line"]]
        lines[start["line"]] = line[:start["character"]] + edit["newText"] + line[end["character"]:]
        return "\n".join(lines)

    def suppress(self, code):
        """The code after "suppress here" on its one finding."""
        self.project.create({"a.cpp": code})
        self.start()
        found = self.open_and_wait_for({"never-overridden"}, "a.cpp")
        return self.apply(self.editor.quick_fixes(self.project.root / "a.cpp", found["never-overridden"])[-1], code)

    def test_each_check_and_a_code_action(self):
        self.project.create({"a.cpp": "#include <stddef.h>\n"})
        self.project.vtidy("index")
        self.start()
        self.assertEqual(self.editor.show(self.project.root / "a.cpp", "#include <stddef.h>\nsize_t n;", True), [])
        found = self.show("a.cpp", FAULTS)
        self.assertEqual(set(found), {"call-in-ctor", "never-overridden", "qualified-call", "could-be-final",
                                      "hidden-member", "raw-memory"})
        self.assertIn("override is skipped", found["call-in-ctor"]["relatedInformation"][-1]["message"])

        self.assertEqual([found[name]["severity"] for name in ("raw-memory", "call-in-ctor", "never-overridden")], [1, 2, 4])
        page = Path(unquote(urlparse(found["raw-memory"]["codeDescription"]["href"]).path))
        self.assertIn("# vtidy-raw-memory", page.read_text())

        fix, suppress = self.editor.quick_fixes(self.project.root / "a.cpp", found["never-overridden"])
        self.assertIn("\n  int id() { return 1; }", self.apply(fix, FAULTS))
        self.assertIn("\n  // NOLINTNEXTLINE(vtidy-never-overridden)\n  virtual int id()", self.apply(suppress, FAULTS))
        for action in (fix, suppress):
            self.assertEqual(set(self.show("a.cpp", self.apply(action, FAULTS))), set(found) - {"never-overridden"})

    def test_suppressing_keeps_an_earlier_nolint_in_force(self):
        code = "struct A { virtual ~A(); };\nstruct B : A {\n// NOLINTNEXTLINE(misc-*)\n  virtual void f();\n};\n"
        text = self.suppress(code)
        self.assertIn("(misc-*)\n  virtual void /* NOLINT(vtidy-never-overridden) */ f", text)
        self.assertEqual(self.show("a.cpp", text), {})

    def test_a_note_lies_in_a_header_of_the_preamble(self):
        code = '#include "shape.h"\nShape::Shape() { area(); }\n'
        self.project.create({"a.cpp": code, "shape.h": "struct Shape {\n  Shape();\n  virtual int area() = 0;\n};\n"})
        self.start()
        [note] = self.show("a.cpp", code, opens=True)["call-in-ctor"]["relatedInformation"]
        self.assertEqual(note["location"]["uri"], (self.project.root / "shape.h").as_uri())
        self.assertEqual(note["location"]["range"]["start"], {"line": 2, "character": 14})

    def test_dead_virtual(self):
        code = SHAPE + "int main() { Shape s; return s.area(); }\n"
        self.project.create({"a.cpp": code, ".clang-tidy": "Checks: '-*,vtidy-dead-virtual'\n"})
        self.project.vtidy("index")
        self.start()
        self.assertEqual(set(self.show("a.cpp", code + "\n", opens=True)), {"dead-virtual"})

    def test_findings_come_with_the_first_index_and_follow_saves_and_checkouts(self):
        self.shapes(b=CIRCLE.replace("Circle", "Disc")).git()
        self.start()
        self.show("b.cpp", self.project.read("b.cpp"), opens=True)
        found = self.open_and_wait_for({"never-overridden"})
        self.show("b.cpp", OVERRIDE)
        self.editor.save(self.project.root / "b.cpp", OVERRIDE)
        titles = [action["title"] for action in self.editor.quick_fixes(self.project.root / "shape.h",
                                                                        found["never-overridden"])]
        self.assertLessEqual(set(titles), {"Suppress vtidy-never-overridden here"})
        self.wait_for(set())
        self.editor.hide(self.project.root / "b.cpp")
        self.project.run("git", "checkout", "b.cpp")
        self.wait_for({"never-overridden"})
        self.assertEqual(self.show("shape.h", FIXED), {})

    def test_in_a_large_project_the_last_findings_stand_in_while_the_buffer_is_judged(self):
        self.shapes(b="".join(f"struct Bulk{n} {{ virtual ~Bulk{n}() {{}} }};\n" for n in range(1500))).vtidy("index")
        self.start()
        self.open_and_wait_for({"never-overridden"})
        more = "\n" + SHAPE + "struct Hider : Shape { int area(); };\n"
        found = self.show("shape.h", more)
        self.assertEqual({name: each["range"]["start"]["line"] for name, each in found.items()}, {"never-overridden": 4})
        found = self.wait_for({"never-overridden", "hidden-member"})
        fix, _ = self.editor.quick_fixes(self.project.root / "shape.h", found["never-overridden"])
        self.assertIn(FIXED, self.apply(fix, more))
        self.show("shape.h", SHAPE + "struct Odd : Shape { int id() const override; };\n")
        self.wait_for(set())
        # The same text, under other flags.
        named = SHAPE + "struct Odd : Shape { int NAME() const; };\n"
        self.show("shape.h", named)
        self.wait_for({"never-overridden"})
        self.editor.send({"method": "workspace/didChangeConfiguration", "params": {"settings": {
            "compilationDatabaseChanges": {str(self.project.root / "shape.h"): {
                "workingDirectory": str(self.project.root),
                "compilationCommand": ["c++", "-xc++", "-DNAME=id", "shape.h"]}}}}})
        self.wait_for(set())

    def test_it_indexes_with_the_database_that_clangd_uses(self):
        for settings, arguments in (("If:\n  PathMatch: .*\\.h\nCompileFlags: {CompilationDatabase: x/y}\n---\n"
                                     "If:\n  PathExclude: .*\nCompileFlags: {CompilationDatabase: wrong}\n", []),
                                    ("", ["--compile-commands-dir=x/y"])):
            self.project = self.new_project()
            self.project.write({"shape.h": SHAPE, "a.cpp": CIRCLE, ".clangd": settings})
            self.project.commands(("a.cpp", "c++ -c a.cpp"), path="x/y/compile_commands.json")
            self.start(*arguments)
            self.assertIn("Shape::id", self.open_and_wait_for({"never-overridden"})["never-overridden"]["message"])

    def test_it_follows_the_baseline(self):
        self.shapes().vtidy("init", "--baseline=known.json")
        self.start()
        self.assertEqual(self.show("shape.h", SHAPE, opens=True), {})
        found = self.show("shape.h", SHAPE.replace("};", "virtual void more() {}\n};"))
        self.assertIn("Shape::more", found["never-overridden"]["message"])
        self.assertEqual(self.show("shape.h", SHAPE), {})
        self.project.write({"known.json": '{"version": 2, "findings": {}}'})
        self.wait_for({"never-overridden"})

    def test_it_indexes_once_there_is_a_database(self):
        self.project.write({"shape.h": SHAPE, "a.cpp": CIRCLE})
        self.project.git()
        self.start()
        self.assertEqual(self.show("shape.h", SHAPE, opens=True), {})
        self.project.commands(("a.cpp", "c++ -c a.cpp"), path="build/compile_commands.json")
        self.wait_for({"never-overridden"})

    def test_suppressing_leaves_a_raw_string_alone(self):
        code = 'auto *s = R"(one\ntwo)"; struct A { virtual void f(); };\n'
        text = self.suppress(code)
        self.assertIn('R"(one\ntwo)";', text)
        self.assertEqual(self.show("a.cpp", text), {})

    def test_init_keeps_the_default_checks_of_clangd(self):
        self.project.create({"a.cpp": "auto f(int x) { return sizeof(sizeof(x)); }"})
        self.project.vtidy("init")
        self.start()
        [diagnostic] = self.editor.show(self.project.root / "a.cpp", self.project.read("a.cpp"), opens=True)
        self.assertEqual(diagnostic["code"], "bugprone-sizeof-expression")

    def test_an_unsaved_header_keeps_what_other_units_instantiate(self):
        header = """extern "C" void *memset(void *, int, decltype(sizeof 0));
template <class T> struct Node {
  Node() { visit(); }
  virtual void visit() {}
};
template <class T> void wipe(T &object) { memset((void *)&object, 0, sizeof object); }
"""
        self.project.create({"node.h": header,
                             "a.cpp": '#include "node.h"\nstruct Leaf : Node<int> { void visit() override; };\n'
                             "void f() { Leaf leaf; wipe(leaf); }\n"})
        self.project.vtidy("index")
        self.start()
        saved = self.show("node.h", header, opens=True)
        self.assertEqual(set(saved), {"call-in-ctor", "raw-memory"})
        moved = self.show("node.h", "// one\n// two\n" + header.replace("visit() {}", "visit() { }"))
        self.assertEqual({name: (d["range"]["start"]["line"] - 2, d["severity"]) for name, d in moved.items()},
                         {name: (d["range"]["start"]["line"], d["severity"]) for name, d in saved.items()})
        self.assertEqual(set(self.show("node.h", header.replace("{ visit(); }", "{}"))), {"raw-memory"})

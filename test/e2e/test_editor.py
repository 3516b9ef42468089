"""vtidy-clangd, over LSP."""
import time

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
    def start(self):
        self.editor = Editor([str(BUILD / "bin/vtidy-clangd")], self.project.root)
        self.addCleanup(self.editor.close)

    def show(self, name, text, opens=False):
        return ours(self.editor.show(self.project.root / name, text, opens))

    def wait_for(self, expected):
        """Parses shape.h again and again, while the index is refreshed in the background."""
        for attempt in range(600):
            if set(self.show("shape.h", SHAPE + f"// {attempt}\n")) == expected:
                return
            time.sleep(0.1)
        self.fail(f"the diagnostics never became {expected}")

    def test_each_check_and_a_code_action(self):
        self.project.create({"a.cpp": "#include <stddef.h>\n"})
        self.start()
        self.assertEqual(self.editor.show(self.project.root / "a.cpp", "#include <stddef.h>\nsize_t n;", True), [])
        found = self.show("a.cpp", FAULTS)
        self.assertEqual(set(found), {"call-in-ctor", "never-overridden", "qualified-call", "could-be-final",
                                      "hidden-member", "raw-memory"})
        self.assertIn("override is skipped", found["call-in-ctor"]["relatedInformation"][-1]["message"])

        uri, finding = (self.project.root / "a.cpp").as_uri(), found["never-overridden"]
        actions = self.editor.request("textDocument/codeAction", {
            "textDocument": {"uri": uri}, "range": finding["range"], "context": {"diagnostics": [finding]}})
        [edit] = actions[0]["edit"]["changes"][uri]
        lines, start, end = FAULTS.split("\n"), edit["range"]["start"], edit["range"]["end"]
        line = lines[start["line"]]
        lines[start["line"]] = line[:start["character"]] + edit["newText"] + line[end["character"]:]
        self.assertEqual(lines[5], "  int id() { return 1; }")
        self.assertNotIn("never-overridden", self.show("a.cpp", "\n".join(lines)))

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

    def test_a_finding_in_a_header_goes_away_when_another_file_is_saved(self):
        self.shapes(b=CIRCLE.replace("Circle", "Disc"))
        self.start()
        self.show("shape.h", SHAPE, opens=True)
        self.wait_for({"never-overridden"})
        self.assertEqual(self.show("shape.h", FIXED), {})
        self.show("b.cpp", OVERRIDE, opens=True)
        self.assertEqual(set(self.show("shape.h", SHAPE)), {"never-overridden"})
        self.project.write({"b.cpp": OVERRIDE})
        self.wait_for(set())

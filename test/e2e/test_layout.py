"""The white space around a fix. The rules of alignment are tested in unit/AlignmentTest.cpp."""
import json
import subprocess

from harness import LLVM, VTIDY, TestCase

LOOM = """struct Loom {
  virtual ~Loom() = default;
  virtual int weaveOnePattern(int warpThreads,
                              int weftThreads);
};
int Loom::weaveOnePattern(int, int) { return 0; }
"""
ALIGNED = LOOM.replace("virtual int", "int").replace(" " * 30, " " * 22)
# Without `virtual`, the declaration fits on one line.
STYLE = "BasedOnStyle: LLVM\nColumnLimit: 56\n"
JOINED = ALIGNED.replace("\n" + " " * 22, " ")


class Layout(TestCase):
    def create(self, text, style=None):
        self.project = self.new_project()
        self.project.create({"a.cpp": text, **({".clang-format": style} if style else {})})
        return self.project

    def fixed(self, text, style):
        self.create(text, style).vtidy("fix")
        return self.project.read("a.cpp")

    def test_every_way_of_fixing_gives_the_same_text(self):
        def encode(text):
            return b"\xef\xbb\xbf// caf\xe9\r\n" + text.replace("\n", "\r\n").encode()

        for style, new in ((None, ALIGNED), (STYLE, JOINED)):
            for way in ("--strict", "--no-verify", "--diff", "--export-fixes=fixes.yaml"):
                root = self.create(encode(LOOM), style).root
                output = subprocess.run([VTIDY, "fix", way], cwd=root, capture_output=True).stdout
                if way == "--diff":
                    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=output, cwd=root, check=True)
                elif "export" in way:
                    self.project.run(LLVM / "clang-apply-replacements", ".")
                self.assertEqual((root / "a.cpp").read_bytes(), encode(new), way)

    def test_without_a_usable_style_lines_are_only_aligned(self):
        for style in (None, STYLE + "DisableFormat: true\n", "ColumnLimit: [\n", STYLE + "NoSuchKey: 1\n"):
            self.assertEqual(self.fixed(LOOM, style), ALIGNED)

    def test_what_did_not_pass_before_is_not_formatted(self):
        self.assertEqual(self.fixed(LOOM + "int  x=1 ;\n", STYLE), JOINED + "int  x=1 ;\n")
        untidy = self.fixed(LOOM.replace("int warp", "int  warp"), STYLE)
        self.assertIn("int weaveOnePattern(int  warpThreads,\n" + " " * 22 + "int weft", untidy)

    def test_a_file_that_passed_still_does(self):
        text = """struct Base {
  virtual ~Base() = default;
  virtual int area() const { return 0; }
  virtual int id() const { return 1; } // One.
  int size() const { return 2; }       // Two.
  virtual int aLongerNameThanFits() const {
    return 33333;
  }
};
struct ALeafWithAVeryLongNameIndeed123 : public Base {
  int area() const override { return 3; }
};
int use(ALeafWithAVeryLongNameIndeed123 &leaf) {
  return leaf.area();
}
"""
        self.create(text, STYLE).run(LLVM / "clang-format", "--dry-run", "-Werror", "a.cpp")
        fixed = self.fixed(text, STYLE)
        self.assertIn("Indeed123 final", fixed)
        self.assertNotIn("virtual int id", fixed)
        self.project.run(LLVM / "clang-format", "--dry-run", "-Werror", "a.cpp")

    def test_findings_that_are_left_have_their_new_places(self):
        self.create(LOOM + "void wipe(Loom *l) { __builtin_memset(l, 0, 8); }\n", STYLE)
        left = json.loads(self.project.vtidy("fix", "--format=json", status=1).stdout)["findings"]
        self.assertIn(JOINED, self.project.read("a.cpp"))
        self.assertEqual(left, self.project.report()["findings"])

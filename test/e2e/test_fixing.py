"""What `vtidy fix` writes, and what it does when it cannot."""
import os
import resource
import signal
import subprocess
import time

from harness import CIRCLE, FIXED, LLVM, OVERRIDE, SHAPE, VTIDY, TestCase

# Its unsafe fix, `Leaf final`, does not compile.
TRAP = SHAPE + """struct Leaf : Shape { int area() const override { return 2; } };
int use(Leaf &l) { return l.area(); }
#define ASK __is_final
template <bool> struct Require;
template <> struct Require<false> {};
Require<ASK(Leaf)> leaf_is_open;
"""


class Fixing(TestCase):
    def test_only_the_edited_bytes_change(self):
        text = b"\xef\xbb\xbf// caf\xe9\r\n" + SHAPE.replace("\n", "\r\n").rstrip().encode()
        self.shapes().write({"shape.h": text})
        header = self.project.root / "shape.h"
        header.chmod(0o750)
        self.project.vtidy("fix", status=0)
        self.assertEqual(header.read_bytes(), text.replace(b"virtual int id", b"int id"))
        self.assertEqual(header.stat().st_mode & 0o777, 0o750)

    def test_an_edit_is_made_once_through_any_path(self):
        self.shapes(b='#include "link.h"\n', c='#include "loop/../project/shape.h"\n')
        (self.project.root / "link.h").symlink_to("shape.h")
        (self.project.root / "loop").symlink_to(".")
        self.assertIn("applied 1 fix", self.project.vtidy("fix", "--strict", status=0).stderr)
        self.assertEqual(self.project.read("shape.h"), FIXED)
        self.assertTrue((self.project.root / "link.h").is_symlink())

    def test_fixes_are_checked_together(self):
        self.project.create({"a.cpp": "struct Base { virtual ~Base() {} };\n"
                                      "struct Leaf : Base { Leaf() { init(); } virtual void init() {} };\n"})
        self.project.vtidy("fix", status=0)
        self.assertIn("struct Leaf final : Base { Leaf() { init(); } void init() {} };", self.project.read("a.cpp"))
        self.assertIn("applied 0 fixes", self.project.vtidy("fix", status=0).stderr)

    def test_verification_drops_only_the_fix_at_fault(self):
        self.project.create({"a.cpp": TRAP})
        said = self.project.vtidy("fix", "--unsafe-fixes", status=1).stderr
        self.assertRegex(said, "dropped the fix for 'Leaf'.*undefined template")
        self.assertEqual(self.project.read("a.cpp"), TRAP.replace(SHAPE, FIXED))
        self.project.vtidy("fix", "--unsafe-fixes", "--no-verify", status=0)
        self.assertIn("Leaf final", self.project.read("a.cpp"))

    def test_verification_drops_a_fix_that_brings_a_warning(self):
        code = "struct A { virtual ~A() {} virtual int f() { return ((A *)this)->f(); } };"
        self.project.create({"a.cpp": code})
        result = self.project.vtidy("fix")
        self.assertIn("1  not shown: condition 7, no new warning", result.stderr)
        self.assertRegex(result.stdout, r"would warn of infinite recursion in 'A::f' \(a.cpp:1\) \[condition 7")
        self.assertIn("-Winfinite-recursion", self.project.vtidy("fix", "--unsafe-fixes", "--checks=-*final").stderr)
        self.assertEqual(self.project.read("a.cpp"), code)

    def test_the_summary_says_what_a_closed_world_would_add(self):
        self.project.create({"include/shape.h": SHAPE, "a.cpp": CIRCLE}, "-Iinclude")
        self.assertIn("--closed-world would add 1 finding and 1 safe fix", self.project.vtidy("fix").stderr)

    def test_git_applies_the_diff(self):
        text = SHAPE.replace("\n", "\r\n").rstrip()
        self.project.create({"é x/shape.h": text, "b c/b.cpp": "namespace {" + SHAPE + "}", "a.cpp": CIRCLE}, "'-Ié x'")
        self.project.git()
        patch = subprocess.run([VTIDY, "fix", "--diff"], cwd=self.project.root, capture_output=True)
        self.assertEqual(patch.returncode, 1)
        self.assertEqual(self.project.run("git", "status", "--porcelain").stdout, "")
        self.project.write({"p.diff": patch.stdout})
        self.project.run("git", "apply", "p.diff")
        self.assertEqual(self.project.read("é x/shape.h"), text.replace("virtual int id", "int id"))
        self.assertEqual(self.project.names(), [])

    def test_clang_applies_the_exported_fixes(self):
        self.shapes().vtidy("fix", "--export-fixes=fixes.yaml", status=1)
        self.assertEqual(self.project.read("shape.h"), SHAPE)
        self.project.run(LLVM / "clang-apply-replacements", ".")
        self.assertEqual(self.project.read("shape.h"), FIXED)

    def one_of_two_is_written(self, reason, **options):
        said = self.project.vtidy("fix", "--no-cache", status=2, **options).stderr
        self.assertIn(f"did not write shape.h: {reason}", said)
        self.assertIn("wrote b.cpp", said)
        self.assertIn("virtual int id", self.project.read("shape.h"))
        self.assertNotIn("virtual int id", self.project.read("b.cpp"))
        self.assertEqual(list(self.project.root.glob(".vtidy-*")), [])

    def test_a_read_only_file(self):
        self.shapes(b="namespace {" + SHAPE + "}")
        (self.project.root / "shape.h").chmod(0o444)
        self.one_of_two_is_written("it is read-only")

    def test_a_disk_that_fills_up(self):
        self.shapes(b="namespace {" + SHAPE + "}").write({"shape.h": SHAPE + "\n" * 9000})
        self.one_of_two_is_written("File too large",
                                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))

    def paused_fix(self):
        """A fix that has read the sources, and waits to read the pipe that is returned."""
        self.shapes(b="")
        pipe = self.project.root / "pause.h"
        os.mkfifo(pipe)
        self.project.write({"pause.cpp": '#include "pause.h"\n', "a.cpp": CIRCLE + "\n" * 99, "b.cpp": "\n" * 50})
        self.project.commands(*((name, f"c++ -c {name}") for name in ("a.cpp", "b.cpp", "pause.cpp")))
        fix = subprocess.Popen([VTIDY, "fix", "-j1", "--no-shortcuts"], cwd=self.project.root, text=True,
                               stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        self.addCleanup(fix.kill)
        writer = open(pipe, "w")
        pipe.unlink()
        pipe.touch()
        return fix, writer

    def test_nothing_is_written_after_a_file_changed(self):
        for name, text in (("shape.h", "// new\n" + SHAPE), ("b.cpp", OVERRIDE)):
            self.project = self.new_project()
            fix, pipe = self.paused_fix()
            self.project.write({name: text})
            pipe.close()
            self.assertIn(f"'{name}' changed while vtidy ran", fix.communicate()[1])
            self.assertEqual(fix.returncode, 2)
            self.assertIn("virtual int id", self.project.read("shape.h"))

    def test_ctrl_c(self):
        fix, pipe = self.paused_fix()
        fix.send_signal(signal.SIGINT)
        pipe.close()
        self.assertIn("no file was written", fix.communicate()[1])
        self.assertEqual(self.project.read("shape.h"), SHAPE)

    def test_a_kill_while_writing_leaves_every_file_whole(self):
        headers = {f"h{i:03}.h": SHAPE.replace("Shape", f"S{i}") for i in range(200)}
        self.project.create({**headers, "a.cpp": "".join(f'#include "{name}"\n' for name in headers)})
        fix = subprocess.Popen([VTIDY, "fix"], cwd=self.project.root, stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL)
        while self.project.read("h000.h") == headers["h000.h"] and fix.poll() is None:
            time.sleep(0.001)
        fix.kill()
        fix.wait()
        self.assertNotEqual(self.project.read("h000.h"), headers["h000.h"])
        for name, text in headers.items():
            self.assertIn(self.project.read(name), (text, text.replace("virtual int", "int")))

"""`vtidy fix --verify-with`: which fixes it keeps, and what it leaves when it is stopped."""
import json
import os
import re
import shlex
import signal
import subprocess
import time

from harness import FIXED, SHAPE, VTIDY, TestCase

ONLY = "--checks=-*,vtidy-never-overridden"
OTHER = "namespace {" + SHAPE + "}\n"


def needs(*numbers):
    """A shell condition that holds while one of these methods is virtual."""
    return "grep -qE 'virtual int f(" + "|".join(map(str, numbers)) + ")\\(' *.h"


class Search(TestCase):
    def fix(self, command, classes=200, status=1):
        """Returns the numbers of the methods that are still virtual, and how often the command ran."""
        self.project = self.new_project()
        headers = {f"h{i}.h": "".join(f"struct S{n} {{ virtual ~S{n}() {{}} virtual int f{n}() {{ return 0; }} }};\n"
                                      for n in range(i, classes, 10)) for i in range(10)}
        self.project.create({**headers, "a.cpp": "".join(f'#include "{name}"\n' for name in headers)})
        self.done = self.project.vtidy("fix", ONLY, "--format=json", f"--verify-with=echo >>runs; {command}", status=status)
        text = "".join(map(self.project.read, headers))
        self.project.run("sh", "-c", command)
        return [n for n in range(classes) if f"virtual int f{n}(" in text], len(self.project.read("runs"))

    def test_fixes_that_pass_take_two_runs(self):
        self.assertEqual(self.fix("true", status=0), ([], 2))
        self.assertIn("run 2 of the command, with 200 of 200 fixes", self.done.stderr)

    def test_one_bad_fix_with_no_hint_or_a_wrong_one(self):
        for bad, hint in ((0, ""), (199, ""), (77, "h3.h:2: error: S13::f13"), (150, "h9.h"), (23, "h3.h")):
            left, runs = self.fix(f"{needs(bad)} || {{ echo '{hint}'; false; }}")
            self.assertEqual(left, [bad])
            self.assertLessEqual(runs, 12)

    def test_a_hint_is_followed(self):
        for hint in ("undefined reference to S77::f77()", "undefined symbol: _ZN3S773f77Ev", "../h7.h:8:3: error: no"):
            self.assertEqual(self.fix(f"{needs(77)} || {{ echo '{hint}'; false; }}"), ([77], 3))
            self.assertIn(f"dropped the fix for 'S77::f77': it fails --verify-with: {hint}", self.done.stderr)
        report = json.loads(self.done.stdout)
        self.assertEqual([finding["name"] for finding in report["findings"]], ["S77::f77"])
        self.assertEqual((report["summary"]["applied"], report["summary"]["dropped"]), (199, {"it fails --verify-with": 1}))

    def test_several_bad_fixes(self):
        self.assertEqual(self.fix(f"{needs(3)} && {needs(4)} && {needs(19)}", classes=20)[0], [3, 4, 19])
        self.assertEqual(self.fix(" && ".join(map(needs, range(6))), classes=6)[0], list(range(6)))

    def test_fixes_that_fail_only_together(self):
        self.assertIn(self.fix(needs(2, 17), classes=20)[0], ([2], [17]))


class Verifying(TestCase):
    def test_wrong_uses(self):
        self.shapes()
        for more in (["--verify-with=touch ran", "--diff"], ["--verify-with=touch ran", "--export-fixes=f"],
                     ["--verify-with="]):
            self.assertIn("error: --verify-with", self.project.vtidy("fix", *more, status=2).stderr)
        self.assertFalse((self.project.root / "ran").exists())

    def test_a_command_that_fails_before_any_edit(self):
        said = self.shapes().vtidy("fix", "--verify-with=seq 1000; seq 7777 7777 >&2; exit 3", status=2).stderr
        self.assertRegex(said, r"\| 1000\n  \| 7777\n.*fails before any edit, with status 3")
        self.assertNotIn("| 900\n", said)
        self.assertEqual(self.project.read("shape.h"), SHAPE)

    def test_the_command_runs_where_vtidy_was_started(self):
        self.shapes().write({"sub/here": ""})
        self.project.vtidy("fix", "--verify-with=test -f here", cwd=self.project.root / "sub", status=0)
        self.assertEqual(self.project.read("shape.h"), FIXED)

    def test_a_build_sees_every_rewrite(self):
        self.shapes(b=OTHER).write({"build.ninja": "rule cat\n  command = cat $in >$out\nbuild all: cat shape.h b.cpp\n"})
        self.project.vtidy("fix", ONLY, "--verify-with=ninja && cat shape.h b.cpp | cmp - all && "
                           "grep -q 'virtual int id' shape.h", status=1)
        self.assertEqual(self.project.read("shape.h"), SHAPE)
        self.assertNotIn("virtual int", self.project.read("b.cpp"))

    def test_fixes_are_chosen_afresh_after_one_is_dropped(self):
        self.project.create({"a.cpp": "struct Base { virtual ~Base() {} };\n"
                                      "struct Leaf : Base { Leaf() { init(); } virtual void init() {} };\n"})
        self.project.vtidy("fix", "--verify-with=grep -q 'virtual void' a.cpp && cp a.cpp passed-$$")
        self.assertIn(self.project.read("a.cpp"), [path.read_text() for path in self.project.root.glob("passed-*")])
        self.assertIn("Leaf::init", self.project.names())

    def test_a_read_only_file(self):
        (self.shapes(b=OTHER).root / "shape.h").chmod(0o444)
        self.assertIn("its file cannot be written: it is read-only",
                      self.project.vtidy("fix", "--verify-with=true", status=2).stderr)
        self.assertNotIn("virtual int", self.project.read("b.cpp"))

    def test_the_command_may_clean_up_generate_files_and_run_vtidy(self):
        self.shapes(b='#include "stamp.h"\n').write({"stamp.h": ""})
        index = shlex.join([str(VTIDY), "index"])
        self.project.vtidy("fix", f"--verify-with={index} && rm -r .cache && echo // >>stamp.h && mkdir $$", status=0)
        self.assertEqual(self.project.read("shape.h"), FIXED)

    def test_an_edit_during_the_command_is_kept(self):
        for name in ("shape.h", "a.cpp"):
            self.project = self.new_project()
            edit = f"grep -q 'virtual int id' shape.h || echo // mine >>{name}"
            said = self.shapes(b=OTHER).vtidy("fix", f"--verify-with={edit}", status=2).stderr
            self.assertIn(f"'{name}' changed while the command ran", said)
            self.assertTrue(self.project.read(name).endswith("// mine\n"))
            self.assertEqual(self.project.read("b.cpp"), OTHER)
        self.assertEqual(self.project.read("shape.h"), SHAPE)

    def paused_fix(self, before=""):
        """A fix whose command waits on the fixed text. The pipe reaches its end when all of the command has ended."""
        self.project = self.new_project()
        os.mkfifo(self.shapes(b=OTHER).root / "alive")
        command = f"grep -q 'virtual int id' shape.h || {{ {before} (echo; exec sleep 600) >alive & wait; }}"
        fix = subprocess.Popen([VTIDY, "fix", f"--verify-with={command}"], cwd=self.project.root, text=True,
                               stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        self.addCleanup(fix.communicate)
        self.addCleanup(fix.kill)
        pipe = open(os.open(self.project.root / "alive", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0)
        self.addCleanup(pipe.close)
        while not pipe.read(1):
            self.assertIsNone(fix.poll())
            time.sleep(0.01)
        os.set_blocking(pipe.fileno(), True)
        self.assertEqual(self.project.read("shape.h"), FIXED)
        return fix, pipe

    def assert_old(self):
        self.assertEqual((self.project.read("shape.h"), self.project.read("b.cpp")), (SHAPE, OTHER))
        self.assertFalse((self.project.root / ".cache/vtidy/journal").exists())

    def test_an_interrupt_restores_the_files_and_ends_the_command(self):
        for number, before in ((signal.SIGINT, ""), (signal.SIGTERM, "trap '' TERM;")):
            fix, pipe = self.paused_fix(before)
            fix.send_signal(number)
            self.assertEqual(fix.wait(), -number)
            self.assertEqual(pipe.read(), b"")
            self.assert_old()

    def test_the_next_run_restores_after_a_kill_but_not_before(self):
        fix, pipe = self.paused_fix()
        self.assertNotIn("restored", self.project.vtidy("check").stderr)
        self.project.create({"c.cpp": OTHER})
        self.assertIn("another vtidy is changing", self.project.vtidy("fix", status=2).stderr)
        self.assertEqual(self.project.read("shape.h"), FIXED)
        fix.kill()
        fix.wait()
        self.assertEqual(pipe.read(), b"")
        self.assertIn("restored 2 files", self.project.vtidy("check", status=1).stderr)
        self.assert_old()

    def test_a_file_that_was_edited_after_a_kill_stays(self):
        fix, _ = self.paused_fix()
        fix.kill()
        fix.wait()
        self.project.write({"shape.h": FIXED + "// mine\n"})
        said = self.project.vtidy("index").stderr
        self.assertEqual((self.project.read("shape.h"), self.project.read("b.cpp")), (FIXED + "// mine\n", OTHER))
        self.assertEqual(self.project.read(re.search("did not restore shape.h.* is in (.*)", said)[1]), SHAPE)
        self.assertNotIn("restore", self.project.vtidy("index").stderr)

    def test_a_fix_that_was_committed_after_a_kill_stays(self):
        fix, _ = self.paused_fix()
        fix.kill()
        fix.wait()
        self.project.run("git", "init", "-q")
        self.project.run("git", "add", "shape.h")
        self.project.run("git", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "Keep it")
        self.assertIn("shape.h, which has been committed", self.project.vtidy("index").stderr)
        self.assertEqual((self.project.read("shape.h"), self.project.read("b.cpp")), (FIXED, OTHER))

    def test_a_damaged_journal_restores_nothing(self):
        fix, _ = self.paused_fix()
        fix.kill()
        fix.wait()
        for copy in self.project.root.glob(".cache/vtidy/journal/*.old"):
            copy.write_text("")
        self.assertIn("could not undo an unfinished fix", self.project.vtidy("check").stderr)
        self.assertEqual(self.project.read("shape.h"), FIXED)


class Facts(TestCase):
    def test_a_fix_that_silently_changes_an_override_is_not_applied(self):
        code = SHAPE + """struct Leaf : Shape { int area() const override { return 2; } };
int use(Leaf &l) { return l.area(); }
#define ASK __is_final
struct Other { virtual ~Other() {} };
template <bool> struct Pick { using type = Other; };
template <> struct Pick<false> { using type = Shape; };
struct Chosen : Pick<ASK(Leaf)>::type { int area() const { return 7; } };
"""
        self.project.create({"a.cpp": code})
        self.project.vtidy("fix")
        self.assertEqual(self.project.read("a.cpp"), code.replace(SHAPE, FIXED))

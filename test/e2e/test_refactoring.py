"""What all refactorings share: the command line, the patch, and writing. test_refactor_*.py has each one."""
import re
import resource
import subprocess
import time

from harness import VTIDY, TestCase

CUT = re.compile(r"\[-(.*?)-\]|^-(.*\n)", re.M)
ADDED = re.compile(r"\{\+(.*?)\+\}")


def before(text):
    return ADDED.sub("", CUT.sub(lambda cut: cut[1] or cut[2], text))


def after(text):
    return ADDED.sub(r"\1", CUT.sub("", text))


class RefactoringCase(TestCase):
    """A source shows its own change: `[-this-]` goes, as does a line that starts with `-`, and `{+this+}` comes.

    A lone text is a.cpp. `unbuilt/` is in no command.
    """

    def start(self, files, flags=""):
        self.files = {"a.cpp": files} if isinstance(files, str) else files
        self.project = self.new_project()
        self.project.write({name: before(text) for name, text in self.files.items()})
        self.project.commands(*((name, f"c++ -std=c++20 {flags} -c {name}") for name in self.files
                                if name.endswith(".cpp") and not name.startswith("unbuilt/")))

    def refactor(self, *arguments, status=0, **options):
        return self.project.vtidy("refactor", *arguments, status=status, **options)

    def assert_texts(self, version):
        self.assertEqual({name: self.project.read(name) for name in self.files},
                         {name: version(text) for name, text in self.files.items()})

    def changes(self, *arguments, status=0):
        """Makes just the change that the sources show, and no other on a second run."""
        done = self.refactor(*arguments, status=status)
        self.assert_texts(after)
        self.assertIn("nothing changed" if status else "nothing to do", self.refactor(*arguments, status=status).stderr)
        self.assert_texts(after)
        return done

    def declines(self, reason, *arguments):
        """Gives the reason, with the line that says HERE, and makes only the change that the sources show."""
        [place] = [f"{name}:{number}" for name, text in self.files.items()
                   for number, line in enumerate(after(text).splitlines(), 1) if "HERE" in line]
        done = self.refactor(*arguments, status=1)
        said = done.stdout + done.stderr
        self.assertIn(reason, said)
        [line] = [line for line in said.splitlines() if reason in line]
        self.assertRegex(line, rf"(^|\(){place}\b")
        self.assertRegex(done.stderr, r"; declined \d+\n$")
        self.assert_texts(after)

    def each_changes(self, table, *arguments):
        for name, files in table.items():
            with self.subTest(name):
                self.start(files)
                self.changes(*arguments)

    def each_declines(self, table, *arguments):
        for reason, files in table:
            with self.subTest(reason, files=files):
                self.start(files)
                self.declines(reason, *arguments)

    def output(self):
        """Of the program, which must build with no warning."""
        sources = [name for name in self.files if name.endswith(".cpp")]
        self.project.run("g++", "-std=c++20", "-Wall", "-Wextra", "-Werror", *sources, "-o", "../program")
        return self.project.run("../program").stdout


BASE = "struct B { virtual ~B() {} virtual int f() { return 0; } };\n"
TWO_FOLDERS = {
    "b.h": "#pragma once\n" + BASE,
    "one/d.h": '#include "../b.h"\nstruct D : B { int f(){+ override+}; };\n',
    "two/e.h": '#include "../b.h"\nstruct E : B { int f(){+ override+}; };\n',
    "a.cpp": '#include "one/d.h"\n#include "two/e.h"\n',
    "b.cpp": '#include "two/../one/d.h"\n'}
MIXIN = "struct N {};\ntemplate <class T> struct M : T { int f() { return 1; } };\nM<B> mb;\nM<N> mn;\n"


def hidden_in(count):
    """One change, to so many headers and their base."""
    headers = {f"h{i:03}.h": f"struct D{i} : B {{ int f(){{+ override+}}; }};\n" for i in range(count)}
    files = {"b.h": "struct B { virtual ~B() {} {+virtual +}int f() { return 0; } };\n", **headers}
    return {**files, "a.cpp": "".join(f'#include "{name}"\n' for name in files)}


class CommandLine(RefactoringCase):
    def test_alone_it_lists_the_refactorings(self):
        self.assertEqual([line.split("  ")[0] for line in self.refactor().stdout.splitlines()],
                         ["add-override [PATH...]", "make-virtual CLASS::METHOD", "remove-dead [PATH...]",
                          "drop-vtable [CLASS...]"])

    def test_mistakes_have_status_2(self):
        self.start(TWO_FOLDERS)
        for arguments, said in (
                (["add-overide"], "no refactoring is named 'add-overide'.*'add-override'"),
                (["make-virtual"], "name one method"),
                (["make-virtual", "B::f", "D::f"], "name one method"),
                (["make-virtual", "f"], "'f' is not of the form CLASS::METHOD"),
                (["add-override", "three"], "three"),
                (["add-override", "--diff", "--verify-with=true"], "--verify-with")):
            with self.subTest(arguments):
                self.assertRegex(self.refactor(*arguments, status=2).stderr, said)
                self.assert_texts(before)

    def test_with_strict_a_unit_that_does_not_parse_stops_it(self):
        self.start({**TWO_FOLDERS, "c.cpp": "int broken = ;\n"})
        self.assertIn("a unit did not parse", self.refactor("add-override", "--strict", status=2).stderr)
        self.assert_texts(before)

    def test_a_path_or_an_exclusion_narrows_it(self):
        for argument in ("one", "one/d.h", "--exclude=two/*"):
            with self.subTest(argument):
                self.start({**TWO_FOLDERS, "two/e.h": before(TWO_FOLDERS["two/e.h"])})
                self.assertIn("changed 1 file\n", self.changes("add-override", argument).stderr)

    def test_git_takes_the_patch(self):
        for more, status in (("", 0), (MIXIN, 1)):
            with self.subTest(status=status):
                self.start({**TWO_FOLDERS, "c.cpp": '#include "b.h"\n' + more})
                done = self.refactor("add-override", "--diff", status=status)
                self.assert_texts(before)
                self.assertIn("it would change 2 files", done.stderr)
                self.assertEqual(("declined '" in done.stderr, "declined" in done.stdout), (bool(status), False))
                self.project.run("git", "apply", input=done.stdout)
                self.assert_texts(after)

    def test_verify_with_keeps_what_passes(self):
        self.start(TWO_FOLDERS)
        self.refactor("add-override", "--verify-with=false", status=2)
        self.assert_texts(before)
        said = self.refactor("add-override", "--verify-with=! grep -q override two/e.h", status=1)
        self.assertIn("declined 'E': it fails --verify-with", said.stdout)
        self.assertIn("changed 1 file; declined 1", said.stderr)
        self.assertEqual([self.project.read("one/d.h"), self.project.read("two/e.h")],
                         [after(TWO_FOLDERS["one/d.h"]), before(TWO_FOLDERS["two/e.h"])])
        self.changes("add-override", "--verify-with=true")

    def test_findings_name_the_command(self):
        for check, command, code in (
                ("hidden-member", "make-virtual", "struct B { virtual ~B(); int f(); };\nstruct D : B { int f(); };\n"),
                ("dead-virtual", "remove-dead", BASE + "int main() { B b; }\n"),
                ("never-overridden", "drop-vtable", BASE)):
            with self.subTest(check):
                self.start(code)
                said = self.project.vtidy("check", f"--checks=-*,vtidy-{check}").stdout
                self.assertIn(f"`vtidy refactor {command}`", said)


class AllFilesOrNone(RefactoringCase):
    def test_when_verify_with_objects_to_one_file(self):
        self.start(hidden_in(2))
        self.refactor("make-virtual", "B::f", "--verify-with=! grep -q override h001.h", status=1)
        self.assert_texts(before)

    def test_when_one_file_is_read_only(self):
        for options in ([], ["--verify-with=true"]):
            with self.subTest(options):
                self.start(hidden_in(3))
                (self.project.root / "h001.h").chmod(0o444)
                said = self.refactor("make-virtual", "B::f", *options, status=2)
                self.assert_texts(before)
                self.assertIn("h001.h", said.stdout + said.stderr)

    def test_when_there_is_no_room_for_one_file(self):
        files = hidden_in(3)
        files["h001.h"] += "\n" * 5000
        self.start(files)
        # The journal's copy of the old text just fits.
        room = len(before(files["h001.h"]))
        said = self.refactor("make-virtual", "B::f", "--no-cache", status=2,
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))).stderr
        self.assertIn("could not write 'h001.h': File too large; no file was changed", said)
        self.assert_texts(before)
        self.assertEqual(list(self.project.root.rglob(".vtidy-*")), [])

    def test_after_a_kill(self):
        self.start(hidden_in(100))
        run = subprocess.Popen([VTIDY, "refactor", "make-virtual", "B::f"], cwd=self.project.root,
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while "override" not in self.project.read("h000.h") and run.poll() is None:
            time.sleep(0.0005)
        run.kill()
        run.wait()
        self.assertIn("override", self.project.read("h000.h"))
        self.project.vtidy("index", status=0)
        self.assert_texts(after if "override" in self.project.read("h000.h") else before)

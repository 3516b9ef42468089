"""What the end-to-end tests share: the programs, and a scratch project to run them on."""
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["VTIDY_BUILD"])
LLVM = Path(os.environ["VTIDY_LLVM_BIN"])
VTIDY = BUILD / "bin/vtidy"
CLANG = LLVM / "clang++"
LLVM_MAJOR = int(subprocess.check_output([CLANG, "-dumpversion"], text=True).partition(".")[0])
# A sanitized build has a script that starts clang-tidy with ASan's runtime.
TIDY = shutil.which("clang-tidy", path=f"{BUILD}/bin:{LLVM}")
SANITIZER_REPORT = re.compile(r"ERROR: \w+Sanitizer|: runtime error: |Assertion .* failed")

# Shape::id has no override, and its fix is safe.
SHAPE = """struct Shape {
  virtual ~Shape() = default;
  virtual int area() const { return 0; }
  virtual int id() const { return 1; }
};
"""
CIRCLE = '#include "shape.h"\nstruct Circle : Shape { int area() const override { return 3; } };\n'
OVERRIDE = '#include "shape.h"\nstruct Odd : Shape { int id() const override { return 2; } };\n'
FIXED = SHAPE.replace("virtual int id", "int id")
# It has findings of several checks, with notes and fixes.
SLICED = """#include "shape.h"
struct Square : Shape {
  Square() { area(); }
  int area() const override { return [] { struct Local { virtual int side() { return 2; } }; return Local().side(); }(); }
};
int measure(Square &square) try { return square.area(); } catch (Shape error) { throw error; }
void fail() { throw Square(); }
"""


class Project:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def commands(self, *entries, path="compile_commands.json"):
        """Each entry is a file and its command."""
        self.write({path: json.dumps([{"directory": str(self.root), "file": file, "command": command}
                                      for file, command in entries])})

    def create(self, files, flags=""):
        """Writes the files, and a command for each source."""
        self.write(files)
        self.commands(*((name, f"c++ {flags} -c '{name}'") for name in files if name.endswith(".cpp")))

    def example(self):
        shutil.copytree(TOP / "test/example", self.root, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns(".cache"))
        self.run("cmake", "-B", "build")

    def git(self):
        for command in (["init", "-q"], ["config", "user.name", "test"],
                        ["config", "user.email", "test@example.org"], ["add", "."], ["commit", "-qm", "start"]):
            self.run("git", *command)

    def run(self, *command, status=0, **options):
        """Fails unless the exit status is `status`, or one of them."""
        options.setdefault("cwd", self.root)
        done = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                              errors="replace", timeout=900, **options)
        # vtidy outlives a worker that aborts, so the status alone would not tell.
        if command[0] in (VTIDY, TIDY) and (report := SANITIZER_REPORT.search(done.stderr)):
            raise AssertionError(f"{command} hit a fault:\n{done.stderr[max(report.start() - 200, 0):][:6000]}")
        if done.returncode not in (status if isinstance(status, tuple) else (status,)):
            raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        return done

    def vtidy(self, *arguments, status=(0, 1), **options):
        return self.run(VTIDY, *arguments, status=status, **options)

    def report(self, *arguments, **options):
        return json.loads(self.vtidy("check", "--format=json", *arguments, **options).stdout)

    def names(self, *arguments, **options):
        return [finding["name"] for finding in self.report(*arguments, **options)["findings"]]

    def warnings(self, compiler, *arguments):
        """The kinds of warning, from a build that must succeed."""
        output = self.run(compiler, "-Wall", "-Wextra", *arguments).stderr
        return {line.rpartition("[")[2] for line in output.splitlines() if "warning:" in line}


class TestCase(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.project = self.new_project()

    def new_project(self, name="project"):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        return Project(Path(scratch.name).resolve() / name)

    def shapes(self, **more):
        self.project.create({"shape.h": SHAPE, "a.cpp": CIRCLE, **{f"{k}.cpp": v for k, v in more.items()}})
        return self.project

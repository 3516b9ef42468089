"""Judges the shortcuts on one seed: after each random edit, a warm run must answer as one with --no-shortcuts."""
import json
import random
import re
from collections.abc import Callable
from pathlib import Path

from .describe import lay_out
from .generate import generate
from .oracle import Result, Tools, summarize
from .process import Failure, run

STEPS = 4
# Long enough to be worth a preamble, and cheap to parse.
LARGE_HEADER = "#pragma once\n" + "".join(f"// {'padding ' * 12}\nint large{n}();\n" for n in range(3000))
MACROS = ("-DNDEBUG", "-DUNUSED=1", "-Dfinal=", "-Doverride=")
COMMENTS = ("\n", "/* Two\n   lines. */\n", "// Override this.\n", "// NOLINTNEXTLINE\n", "// Continued \\\\\n")


class Checkout:
    """A project under edit. Each edit returns what it did, or nothing if it found no place."""

    def __init__(self, root: Path, pick: random.Random, macros: list[str]) -> None:
        self.root = root
        self.pick = pick
        self.macros = macros
        self.flags: list[str] = []
        self.undo: list[tuple[Path, str]] = []

    def files(self, pattern: str = "*") -> list[Path]:
        return sorted(path for path in (self.root / "src").rglob(pattern) if path.is_file() and not path.is_symlink())

    def substitute(self, pattern: str, replacement: str) -> str:
        places = [(path, match) for path in self.files() for match in re.finditer(pattern, path.read_text(), re.M)]
        if not places:
            return ""
        path, match = self.pick.choice(places)
        text = match.string
        self.undo.append((path, text))
        path.write_text(text[:match.start()] + match.expand(replacement) + text[match.end():])
        return f"{path.name}: {match[0]!r} became {match.expand(replacement)!r}"

    def define_macro(self) -> str:
        name, _, value = self.pick.choice(self.macros).removeprefix("-D").partition("=")
        return self.substitute(r"^(?=#include)", f"#define {name} {value}\n")

    def change_flags(self) -> str:
        self.flags = [f"--extra-arg={flag}" for flag in self.pick.sample(self.macros, self.pick.randint(0, 2))]
        return f"the flags became {self.flags}"

    def rename_file(self) -> str:
        old = self.pick.choice(self.files())
        new = old.rename(old.with_name("moved_" + old.name))
        builds = [path for name in ("compile_commands.json", "build.ninja") for path in self.root.rglob(name)]
        for path in self.files() + builds:
            path.write_text(re.sub(rf"\b{re.escape(old.name)}\b", new.name, path.read_text()))
        self.undo.clear()
        return f"{old.name} was renamed"

    def shadow_large_header(self) -> str:
        (self.root / "src/large.h").write_text("#define final\n")
        return "a new header came before large.h"

    def edit_large_header(self) -> str:
        (self.root / "large/large.h").write_text(LARGE_HEADER + "#define virtual\n#define override\n")
        return "large.h got macros"

    def take_back(self) -> str:
        if not self.undo:
            return ""
        path, text = self.undo.pop()
        path.write_text(text)
        return f"the edit to {path.name} was taken back"

    def edit(self) -> str:
        edits: list[Callable[[], str]] = [
            lambda: self.substitute(r"^(?=struct|class|  virtual)", "// A comment.\n"),
            lambda: self.substitute(r"^(?=.)", self.pick.choice(COMMENTS)),
            lambda: self.substitute(r"(?<=[;{}])$", self.pick.choice((" // Trailing.", " /* Two\nlines. */"))),
            lambda: self.substitute(r"^\s*(//.*)?\n", ""),
            lambda: self.substitute(r"^(  virtual .*)$", r"\1 // NOLINT"),
            lambda: self.substitute(r"\bvirtual ", ""),
            lambda: self.substitute(r"^.* override\b.*\n", ""),
            lambda: self.substitute(r"^(?:struct|class) (\w+).*\{\n(?: .*\n)*\};\n", r"\g<0>struct New\1 : \1 {};\n"),
            lambda: self.substitute(r"^(#include .*\n)(#include .*\n)", r"\2\1"),
            self.define_macro, self.change_flags, self.rename_file, self.shadow_large_header, self.edit_large_header,
            self.take_back, self.take_back]
        return self.pick.choice(edits)() or self.edit()


def answer(command: list[str], root: Path) -> tuple[object, ...]:
    done = run(command, root)
    if done.returncode not in (0, 1, 2) or not done.stdout:
        raise Failure(f"vtidy exits with {done.returncode}\n{done.stderr[-1000:].strip()}")
    report = json.loads(done.stdout)
    return done.returncode, report["findings"], report["unparsed"]


def judge_shortcuts(folder: Path, seed: int, tools: Tools) -> Result:
    project, root = generate(seed), folder / "project"
    result = Result(seed, summarize(project))
    command = [tools.vtidy, "check", "-j1", "--format=json", *lay_out(project, root), *project.fix_options,
               f"--extra-arg=-I{root}/large"]
    checkout = Checkout(root, random.Random(seed),
                        [*MACROS, *(flag for each in project.configurations for flag in each.flags)])
    (root / "large").mkdir()
    (root / "large/large.h").write_text(LARGE_HEADER)
    for source in checkout.files("*.cpp"):
        source.write_text('#include "large.h"\n' + source.read_text())
    history: list[str] = []
    try:
        before = answer(command, root)
        for _ in range(STEPS):
            history.append(checkout.edit())
            warm = answer([*command, *checkout.flags], root)
            if warm != answer([*command, *checkout.flags, "--no-shortcuts"], root):
                raise Failure("a warm run differs from one with --no-shortcuts")
            result.new_answers += warm != before
            before = warm
    except Failure as failure:
        result.failure = "\n".join([str(failure), *history])
    return result

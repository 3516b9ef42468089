"""Judges `vtidy refactor` on one seed. The four refactorings run in a random order, and then the project is built."""
import random
from dataclasses import replace
from pathlib import Path

from .build import Build, Run
from .describe import lay_out, write_files
from .generate import generate
from .model import Project
from .oracle import Behaviour, Result, Tools, compare, observe, require_success, summarize
from .process import Failure, run
from .tidiness import require_tidy
from .toolchain import Clang, Gcc

REFACTORINGS = ("add-override", "make-virtual", "remove-dead", "drop-vtable")


def judge_refactorings(folder: Path, seed: int, tools: Tools) -> Result:
    project, root = generate(seed, refactor=True), folder / "project"
    commands = choose_commands(project, random.Random(seed))
    result = Result(seed, "; ".join([summarize(project), ", ".join(map(" ".join, commands))]))
    clang = Build(project, root, folder / "clang++", Clang(tools.clang), tools.linker)
    gcc = Build(project, root, folder / "g++", Gcc(), tools.linker)
    # The lines of output that are meant to change.
    changes: dict[str, str] = {}
    stage = "generator bug: "
    try:
        options = ["-j1", *lay_out(project, root), *project.fix_options]
        before = observe(clang)
        require_success(before)
        for command in commands:
            stage = f"{command[0]} "
            files = refactor([tools.vtidy, "refactor", *command, *options], project, root)
            result.changed[command[0]] += files
            if files and command[0] == "make-virtual":
                changes |= project.hidden_methods[command[1]]
        stage = "after the refactorings, "
        compare(clang.compiler.name, expect(before, changes), observe(clang))
        # GCC is the slower by far. It builds the original only if it warns, or disagrees with Clang.
        try:
            after = observe(gcc)
        except Failure:
            stage = "generator bug: "
            observe_original(gcc, folder)
            stage = "after the refactorings, "
            raise
        if after.warnings or list(after.runs.values()) != list(expect(before, changes).runs.values()):
            compare(gcc.compiler.name, expect(observe_original(gcc, folder), changes), after)
    except Failure as failure:
        result.failure = f"{stage}{failure}".replace(f"{root}/", "").replace(f"{folder}/", "")
    return result


def choose_commands(project: Project, pick: random.Random) -> list[list[str]]:
    commands = [["add-override"], *(["make-virtual", method] for method in project.hidden_methods), ["remove-dead"],
                ["drop-vtable", *(project.undispatched if pick.random() < 0.3 else [])]]
    return pick.sample(commands, len(commands))


def refactor(command: list[str], project: Project, root: Path) -> int:
    """Returns the number of files changed."""
    before = read_files(project, root)
    after = attempt(command, project, root)
    if after != before:
        require_tidy(before, after)
        if attempt(command, project, root) != after:
            raise Failure("changes more on a second run")
    return sum(after[path] != before[path] for path in before)


def attempt(command: list[str], project: Project, root: Path) -> dict[str, str]:
    """Returns the files as the command leaves them."""
    done = run(command, root)
    if done.returncode not in (0, 1):
        raise Failure(f"exits with {done.returncode}\n{done.stderr[-1000:].strip()}")
    return read_files(project, root)


def read_files(project: Project, root: Path) -> dict[str, str]:
    return {path: (root / path).read_text() for path in project.files}


def observe_original(build: Build, folder: Path) -> Behaviour:
    """What the compiler of `build` makes of the project as it was generated."""
    write_files(build.project, folder / "original")
    behaviour = observe(Build(build.project, folder / "original", folder / "original-build", build.compiler, build.linker))
    require_success(behaviour)
    return behaviour


def expect(before: Behaviour, changes: dict[str, str]) -> Behaviour:
    return replace(before, runs={
        program: Run(ran.status, "\n".join(changes.get(line, line) for line in ran.output.split("\n")))
        for program, ran in before.runs.items()})

"""Judges `vtidy fix` on one seed: the project must build as cleanly, and behave the same, as before."""
import itertools
import json
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from .build import Build, Run
from .describe import lay_out
from .generate import generate
from .model import Project
from .process import Failure, run
from .toolchain import Clang, Compiler, Gcc, Linker


@dataclass(frozen=True)
class Tools:
    vtidy: str
    clang: str
    linker: Linker


@dataclass
class Result:
    seed: int
    # What the project is made of, and how vtidy was run.
    summary: str
    fixes: int = 0
    # The number of files that each refactoring changed.
    changed: Counter[str] = field(default_factory=Counter)
    # The number of edits that changed vtidy's report.
    new_answers: int = 0
    failure: str = ""

    def __str__(self) -> str:
        return f"seed {self.seed}: {self.failure or 'passed'}\n({self.summary})".replace("\n", "\n    ")


@dataclass
class Behaviour:
    """What one compiler makes of a project."""
    warnings: set[str] = field(default_factory=set)
    # By the program's name and configuration.
    runs: dict[str, Run] = field(default_factory=dict)


def judge(seed: int, tools: Tools, keep: Path | None = None,
          trial: Callable[[Path, int, Tools], Result] | None = None) -> Result:
    """With `keep`, the project and its binaries stay in keep/SEED, where `git diff` shows the changes."""
    trial = trial or judge_fixes
    if keep:
        return trial(keep / str(seed), seed, tools)
    with tempfile.TemporaryDirectory() as scratch:
        return trial(Path(scratch).resolve(), seed, tools)


def judge_fixes(folder: Path, seed: int, tools: Tools) -> Result:
    project, root = generate(seed), folder / "project"
    result = Result(seed, summarize(project))
    compilers: list[Compiler] = [Gcc(), Clang(tools.clang)]
    builds = [Build(project, root, folder / compiler.name, compiler, tools.linker) for compiler in compilers]
    stage = "generator bug: "
    try:
        build_folders = lay_out(project, root)
        before = [observe(build) for build in builds]
        for behaviour in before:
            require_success(behaviour)
        stage = ""
        result.fixes = fix(tools.vtidy, project, root, build_folders)
        stage = "after the fix, "
        for build, behaviour in zip(builds, before):
            compare(build.compiler.name, behaviour, observe(build))
    except Failure as failure:
        result.failure = f"{stage}{failure}".replace(f"{root}/", "").replace(f"{folder}/", "")
    return result


def summarize(project: Project) -> str:
    return "; ".join([", ".join(project.features), project.description.value,
                      " ".join([*project.flags, *project.fix_options])])


def observe(build: Build) -> Behaviour:
    behaviour = Behaviour()
    for configuration in build.project.configurations:
        label = " ".join([build.compiler.name, *configuration.flags])
        try:
            behaviour.warnings |= build.update(configuration)
        except Failure as failure:
            raise Failure(f"{label} {failure}") from None
        behaviour.runs |= {f"{name} ({label})": ran for name, ran in build.run_programs().items()}
    return behaviour


def require_success(behaviour: Behaviour) -> None:
    for program, ran in behaviour.runs.items():
        if ran.status:
            raise Failure(f"{program} {ran.ending}")


def fix(vtidy: str, project: Project, root: Path, build_folders: list[str]) -> int:
    """Returns the number of fixes applied."""
    done = run([vtidy, "fix", "-j1", "--format=json", *build_folders, *project.fix_options], root)
    if done.returncode not in (0, 1):
        raise Failure(f"vtidy exits with {done.returncode}\n{done.stderr[-1000:].strip()}")
    try:
        report = json.loads(done.stdout)
    except ValueError:
        raise Failure(f"vtidy prints no report\n{done.stderr[-1000:].strip()}") from None
    # Every unit compiles, so one that was not parsed has crashed a worker.
    if report["unparsed"]:
        raise Failure(f"vtidy does not parse {report['unparsed']}")
    return int(report["summary"]["applied"])


def compare(compiler: str, before: Behaviour, after: Behaviour) -> None:
    if warnings := after.warnings - before.warnings:
        raise Failure("\n".join([f"{compiler} has a new warning", *sorted(warnings)]))
    for program, old in before.runs.items():
        new = after.runs[program]
        if new.status != old.status:
            raise Failure(f"{program} {new.ending}")
        for was, now in itertools.zip_longest(old.output.splitlines(), new.output.splitlines(), fillvalue=""):
            if was != now:
                raise Failure(f"{program} prints {now!r} for {was!r}")

"""Builds and runs a project with one compiler, doing again only what a change of text or configuration affects."""
import re
from dataclasses import dataclass
from pathlib import Path

from .describe import copy_headers
from .model import Configuration, Kind, Project, Unit
from .process import run
from .toolchain import Compiler, Linker

INCLUDE = re.compile(r'^#include "(.*)"', re.MULTILINE)
WARNING = re.compile(r"^(.*?)(?::\d+)*: warning: (.*)", re.MULTILINE)


@dataclass(frozen=True)
class Run:
    status: int
    output: str

    @property
    def ending(self) -> str:
        return "\n".join([f"exits with {self.status}", *self.output.splitlines()[-1:]])


class Build:
    def __init__(self, project: Project, root: Path, folder: Path, compiler: Compiler, linker: Linker) -> None:
        self.project = project
        self.root = root
        self.folder = folder
        self.compiler = compiler
        self.linker = linker
        self.include_path = (root / "src", folder / "include")
        # For each object in the folder, the flags and the text that it was made from.
        self.inputs: dict[Unit, tuple[tuple[str, ...], str]] = {}
        folder.mkdir(parents=True)

    def update(self, configuration: Configuration) -> set[str]:
        """Brings the binaries up to date. Returns the warnings of the steps that ran, without their line numbers."""
        copy_headers(self.project, self.root, self.folder)
        batches: dict[tuple[str, ...], list[Unit]] = {}
        for unit in dict.fromkeys(unit for target in self.project.targets for unit in target.units):
            text = self.text_with_headers(self.root / unit.path)
            affected = configuration.macro is not None and configuration.macro in text
            flags = (*unit.flags, *configuration.flags) if affected else unit.flags
            if self.inputs.get(unit) != (flags, text):
                self.inputs[unit] = flags, text
                batches.setdefault(flags, []).append(unit)
        diagnostics = ""
        for flags, units in batches.items():
            diagnostics += self.compiler.compile(
                [self.root / unit.path for unit in units], ["-Wall", "-Wextra", *self.project.flags, *flags],
                [f"-I{folder}" for folder in self.include_path], self.folder)
        compiled = {unit for units in batches.values() for unit in units}
        for target in self.project.targets:
            if any(compiled.intersection(part.units) for part in (target, *target.libraries)):
                diagnostics += self.linker.link(target, self.folder)
        # GCC spells a method with its `virtual`, and an old warning is no newer for losing that.
        return {f"{Path(file).name}: {message}".replace("'virtual ", "'") for file, message in WARNING.findall(diagnostics)}

    def run_programs(self) -> dict[str, Run]:
        runs = {}
        for target in self.project.targets:
            if target.kind is Kind.EXECUTABLE:
                done = run([f"./{target.file}"], self.folder, LD_LIBRARY_PATH=str(self.folder))
                runs[target.name] = Run(done.returncode, done.stdout + done.stderr)
        return runs

    def text_with_headers(self, path: Path) -> str:
        """The text of a file, and of all that it includes in any configuration."""
        text = path.read_text()
        return text + "".join(self.text_with_headers(folder / name) for name in INCLUDE.findall(text)
                              for folder in self.include_path if (folder / name).exists())

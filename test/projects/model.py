"""A project as plain data: its files, its targets and the way that vtidy is run on it."""
from dataclasses import dataclass, field
from enum import Enum


class Kind(Enum):
    EXECUTABLE = "{}"
    STATIC = "lib{}.a"
    SHARED = "lib{}.so"
    PLUGIN = "{}.so"


class Description(Enum):
    """What vtidy is told about the build, besides the compile commands."""
    NINJA = "a plain build.ninja"
    CMAKE_NINJA = "CMake with Ninja"
    CMAKE_MAKE = "CMake with Makefiles"
    FOLDERS = "outputs in target folders"
    NOTHING = "no outputs"

    @property
    def has_graph(self) -> bool:
        return self not in (Description.FOLDERS, Description.NOTHING)


@dataclass(frozen=True)
class Unit:
    path: str
    flags: tuple[str, ...]


@dataclass
class Target:
    name: str
    kind: Kind
    # An unconfigured target is in no compile command. Only the oracle builds it.
    configured: bool = True
    units: list[Unit] = field(default_factory=list)
    # In link order.
    libraries: list["Target"] = field(default_factory=list)
    link_flags: tuple[str, ...] = ()

    @property
    def file(self) -> str:
        return self.kind.value.format(self.name)

    @property
    def driver_flags(self) -> tuple[str, ...]:
        """The flags with which the compiler driver links anything but a static library."""
        return self.link_flags if self.kind is Kind.EXECUTABLE else ("-shared", *self.link_flags)


@dataclass(frozen=True)
class Configuration:
    folder: str
    macro: str | None = None
    # Whether vtidy is given this configuration's build folder.
    seen: bool = True

    @property
    def flags(self) -> list[str]:
        return [f"-D{self.macro}"] if self.macro else []


@dataclass
class Project:
    description: Description
    # Every unit is compiled with these.
    flags: tuple[str, ...]
    fix_options: tuple[str, ...]
    features: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    # From a symbolic link's path to its text.
    symlinks: dict[str, str] = field(default_factory=dict)
    # From a path under the build folder's include/ to the header that the build copies there.
    copies: dict[str, str] = field(default_factory=dict)
    # Libraries come before the targets that link them.
    targets: list[Target] = field(default_factory=list)
    configurations: list[Configuration] = field(default_factory=list)
    # From an operand of make-virtual to the lines of output that it changes, each with its replacement.
    hidden_methods: dict[str, dict[str, str]] = field(default_factory=dict)
    # Operands of drop-vtable.
    undispatched: list[str] = field(default_factory=list)

    @property
    def configured_targets(self) -> list[Target]:
        return [target for target in self.targets if target.configured]

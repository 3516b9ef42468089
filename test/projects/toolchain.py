"""Compiles and links tiny programs, for which starting the tools is most of the cost."""
import functools
import shlex
from dataclasses import dataclass
from pathlib import Path

from .model import Kind, Target
from .process import require

# All that the programs need from the C and C++ libraries.
RUNTIME_FUNCTIONS = """__libc_start_main abort exit printf puts putchar strcmp memcpy memset dlopen dlsym dlerror
    __stack_chk_fail __cxa_atexit __cxa_finalize __cxa_pure_virtual __cxa_bad_typeid __cxa_begin_catch __dynamic_cast
    __gxx_personality_v0 _Unwind_Resume _ZSt9terminatev _Znwm _ZdlPv _ZdlPvm""".split()
RUNTIME_OBJECTS = ("_ZTVN10__cxxabiv117__class_type_infoE", "_ZTVN10__cxxabiv120__si_class_type_infoE",
                   "_ZTVN10__cxxabiv121__vmi_class_type_infoE")


def object_name(source: str) -> str:
    return Path(source).with_suffix(".o").name


@dataclass(frozen=True)
class Gcc:
    name: str = "g++"

    def compile(self, sources: list[Path], flags: list[str], includes: list[str], folder: Path) -> str:
        """Leaves an object for each source in `folder`, and returns the diagnostics."""
        return require([self.name, "-pipe", *flags, *includes, "-c", "-x", "c++", *map(str, sources)], folder,
                       "does not compile")


@dataclass(frozen=True)
class Clang:
    program: str
    name: str = "clang++"

    def compile(self, sources: list[Path], flags: list[str], includes: list[str], folder: Path) -> str:
        """Like Gcc.compile. The driver would start a front end for each source, so one is given them all."""
        diagnostics = require([*front_end_command(self.program, tuple(flags)), *includes, *map(str, sources)], folder,
                              "does not compile")
        for source in sources:
            # The front end writes beside the source.
            source.with_suffix(".o").replace(folder / object_name(source.name))
        return diagnostics


Compiler = Gcc | Clang


@functools.cache
def front_end_command(clang: str, flags: tuple[str, ...]) -> list[str]:
    """What the driver would run, less the output and the input."""
    printed = require([clang, "-###", *flags, "-c", "-o", "unit.o", "-x", "c++", "-"], Path("/"))
    words = shlex.split(next(line for line in printed.splitlines() if '"-cc1"' in line))
    output = words.index("-o")
    return words[:output] + words[output + 2:-1]


@dataclass(frozen=True)
class Linker:
    """GNU ld, for which the order of libraries matters.

    It spends nine tenths of a link on the symbol tables of the C and C++ libraries. So it is given a stub that
    lists only the symbols in use, under the name of libstdc++. At run time, the real libraries are loaded.
    """
    stub: Path

    @staticmethod
    def create(folder: Path) -> "Linker":
        (folder / "stub.c").write_text("".join(f"void {name}(void) {{}}\n" for name in RUNTIME_FUNCTIONS)
                                       + "".join(f"char {name}[128];\n" for name in RUNTIME_OBJECTS))
        require(["g++", "-x", "c", "-w", "-fno-builtin", "-fPIC", "-shared", "-nostdlib", "-Wl,-soname,libstdc++.so.6",
                 "stub.c", "-o", "stub.so"], folder)
        return Linker(folder / "stub.so")

    def link(self, target: Target, folder: Path) -> str:
        """Links objects and libraries that are in `folder`, and returns the diagnostics."""
        objects = [object_name(unit.path) for unit in target.units]
        (folder / target.file).unlink(missing_ok=True)
        if target.kind is Kind.STATIC:
            return require(["ar", "rcs", target.file, *objects], folder)
        return require(["g++", "-fuse-ld=bfd", "-fno-use-linker-plugin", "-nodefaultlibs", *target.driver_flags,
                        "-o", target.file, *objects, *(library.file for library in target.libraries), str(self.stub)],
                       folder, f"does not link {target.file}")

"""Lays a project out as a git checkout, with the build folders that vtidy is given."""
import json
import shlex
from pathlib import Path

from .model import Configuration, Description, Kind, Project, Target, Unit
from .process import require

NINJA_RULES = """rule compile
  command = g++ $flags -o $out -c $in
rule archive
  command = rm -f $out && ar rcs $out $in
rule link
  command = g++ $flags -o $out $in $libraries
rule copy
  command = cp $in $out
"""
CMAKE_TARGETS = {Kind.EXECUTABLE: "add_executable({} {})", Kind.STATIC: "add_library({} STATIC {})",
                 Kind.SHARED: "add_library({} SHARED {})", Kind.PLUGIN: "add_library({} MODULE {})"}
CMAKE_GENERATORS = {Description.CMAKE_NINJA: "Ninja", Description.CMAKE_MAKE: "Unix Makefiles"}


def lay_out(project: Project, root: Path) -> list[str]:
    """Returns the options that name the build folders."""
    write_files(project, root)
    require(["git", "init", "-q", "--template="], root)
    require(["git", "add", "."], root)
    options = []
    for configuration in project.configurations:
        if configuration.seen:
            configure(project, configuration, root)
            options += ["-p", configuration.folder]
    return options


def write_files(project: Project, root: Path) -> None:
    files = {**project.files, ".gitignore": "/build*/\n/.cache/\n"}
    if project.description in CMAKE_GENERATORS:
        files["CMakeLists.txt"] = cmake_lists(project)
    for name, text in files.items():
        write(root / name, text)
    for name, text in project.symlinks.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).symlink_to(text)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def copy_headers(project: Project, root: Path, build: Path) -> None:
    for copy, original in project.copies.items():
        write(build / "include" / copy, (root / original).read_text())


def configure(project: Project, configuration: Configuration, root: Path) -> None:
    build = root / configuration.folder
    if project.description in CMAKE_GENERATORS:
        # FORCED skips the trial build, which takes longer than all the rest of a seed.
        require(["cmake", "-B", str(build), "-G", CMAKE_GENERATORS[project.description], "-DCMAKE_CXX_COMPILER=g++",
                 "-DCMAKE_CXX_COMPILER_FORCED=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                 "-DCMAKE_CXX_FLAGS=" + shlex.join([*project.flags, *configuration.flags])], root)
        return
    flags = [*project.flags, *configuration.flags, f"-I{root}/src", *[f"-I{build}/include"] * bool(project.copies)]
    copy_headers(project, root, build)
    write(build / "compile_commands.json", compile_commands(project, flags, root, build))
    if project.description is Description.NINJA:
        write(build / "build.ninja", build_ninja(project, flags))


def object_file(project: Project, target: Target, unit: Unit) -> str:
    if project.description is Description.FOLDERS:
        return f"CMakeFiles/{target.name}.dir/{unit.path}.o"
    return f"obj/{Path(unit.path).stem}.o"


def compile_commands(project: Project, flags: list[str], root: Path, build: Path) -> str:
    entries = []
    for target in project.configured_targets:
        for unit in target.units:
            output = [] if project.description is Description.NOTHING else ["-o", object_file(project, target, unit)]
            file = f"../{unit.path}" if project.description is Description.NINJA else str(root / unit.path)
            entries.append({"directory": str(build), "file": file,
                            "command": shlex.join(["g++", *flags, *unit.flags, *output, "-c", file])})
    return json.dumps(entries, indent=2)


def build_ninja(project: Project, flags: list[str]) -> str:
    lines = [f"build include/{copy}: copy ../{original}" for copy, original in project.copies.items()]
    after_copies = " ||" * bool(project.copies) + "".join(f" include/{copy}" for copy in project.copies)
    for target in project.configured_targets:
        for unit in target.units:
            lines += [f"build {object_file(project, target, unit)}: compile ../{unit.path}{after_copies}",
                      f"  flags = {shlex.join([*flags, *unit.flags])}"]
        objects = " ".join(object_file(project, target, unit) for unit in target.units)
        if target.kind is Kind.STATIC:
            lines.append(f"build {target.file}: archive {objects}")
            continue
        libraries = " ".join(library.file for library in target.libraries)
        lines += [f"build {target.file}: link {objects}" + f" | {libraries}" * bool(libraries),
                  f"  flags = {shlex.join(target.driver_flags)}", f"  libraries = {libraries}"]
    return NINJA_RULES + "".join(f"{line}\n" for line in lines)


def cmake_lists(project: Project) -> str:
    lines = ["cmake_minimum_required(VERSION 3.16)", "project(random CXX)", 'set(CMAKE_SHARED_MODULE_PREFIX "")',
             "include_directories(src" + " ${CMAKE_BINARY_DIR}/include" * bool(project.copies) + ")"]
    lines += [f"configure_file({original} include/{copy} COPYONLY)" for copy, original in project.copies.items()]
    for target in project.configured_targets:
        lines.append(CMAKE_TARGETS[target.kind].format(target.name, " ".join(unit.path for unit in target.units)))
        lines += [f'set_source_files_properties({unit.path} PROPERTIES COMPILE_OPTIONS "{";".join(unit.flags)}")'
                  for unit in target.units if unit.flags]
        if linked := [*target.link_flags, *(library.name for library in target.libraries)]:
            lines.append(f"target_link_libraries({target.name} PRIVATE {' '.join(linked)})")
    return "".join(f"{line}\n" for line in lines)

"""Compile databases as users have them. Each must give what a clean one gives."""
import json

from harness import CIRCLE, OVERRIDE, SHAPE, TestCase


class Databases(TestCase):
    def setUp(self):
        super().setUp()
        # It parses only if the flag -DOK arrives.
        self.project.write({"shape.h": SHAPE, "a.cpp": "#ifndef OK\n#error\n#endif\n" + CIRCLE})

    def is_clean(self, *arguments):
        done = self.project.vtidy("check", "--strict", "--format=json", *arguments, status=1)
        self.assertEqual([f["name"] for f in json.loads(done.stdout)["findings"]], ["Shape::id"])
        return done.stderr

    def with_command(self, command, *arguments):
        self.project.commands(("a.cpp", command))
        return self.is_clean(*arguments)

    def test_gcc_only_flags_are_dropped_with_one_line(self):
        said = self.with_command("g++ -DOK -fno-gnu-unique -fconserve-stack -Werror -Wlogical-op -fmodules-ts "
                                 "-fmodule-mapper=a.modmap -MD -fdeps-format=p1689r5 -x c++ -o a.o -c a.cpp")
        [line] = [line for line in said.splitlines() if "dropped" in line]
        for flag in ("-fconserve-stack", "-Wlogical-op", "-fmodule-mapper", "-fdeps-format"):
            self.assertIn(flag, line)

    def test_code_that_only_gcc_accepts(self):
        self.project.write({"lax.h": "inline void f(long n) { int a[] = {n}; }"})
        self.with_command("g++ -DOK -include lax.h -c a.cpp")
        self.assertIn("applied 1 fix", self.project.vtidy("fix", status=0).stderr)

    def test_gcc_precompiled_header(self):
        self.project.write({"pch.h": "#define OK\n"})
        self.project.run("g++", "-x", "c++-header", "pch.h")
        self.with_command("g++ -Winvalid-pch -include pch.h -c a.cpp")

    def test_response_file(self):
        self.project.write({"flags.rsp": "-DOK\r\n-O2"})
        self.with_command("g++ @flags.rsp -c a.cpp")

    def test_launchers(self):
        for launcher in ("ccache", "/usr/bin/icecc", "env X=1 buildcache", "cmake -E env X=1"):
            self.with_command(f"{launcher} g++ -DOK -c a.cpp")

    def test_relative_paths_spaces_and_accents(self):
        self.project = self.new_project("mon café")
        self.project.write({"dé jà/shape.h": SHAPE, "a b.cpp": CIRCLE, "out/compile_commands.json": "\ufeff" + json.dumps(
            [{"directory": ".", "file": "../a b.cpp", "command": 'c++ "-I../dé jà" -c "../a b.cpp"'}])})
        self.is_clean()

    def test_one_file_under_several_flag_sets(self):
        self.project.write({"b.cpp": OVERRIDE.replace("id()", "WHICH()")})
        self.project.commands(("a.cpp", "c++ -DOK -c a.cpp"), ("b.cpp", "c++ -DWHICH=area -c b.cpp"))
        self.is_clean()
        self.project.commands(("b.cpp", "c++ -DWHICH=id -c b.cpp"), path="other/compile_commands.json")
        self.assertEqual(self.project.names("-p", ".", "-p", "other"), [])

    def test_unity_build(self):
        self.project.write({"build/unity.cpp": '#include "../a.cpp"\n'})
        self.project.commands(("build/unity.cpp", "c++ -DOK -c build/unity.cpp"))
        self.is_clean()

    def test_other_languages_and_missing_files(self):
        self.project.write({"c.c": "int class;", "s.S": "nop", "f.f90": "end"})
        self.project.commands(("a.cpp", "c++ -DOK -c a.cpp"), *(
            (name, f"cc -c {name}") for name in ("c.c", "s.S", "f.f90", "gone.cpp")))
        self.assertIn("gone.cpp", self.is_clean())

    def test_cl_commands(self):
        for compiler in ("cl.exe", "clang-cl"):
            self.with_command(f"{compiler} /nologo /TP /DOK /EHsc /std:c++17 /W4 /WX /Zi /Foa.obj /Fda.pdb /FS -c a.cpp")
        self.assertIn("applied 1 fix", self.project.vtidy("fix", status=0).stderr)

    def test_cl_commands_do_not_delay_templates(self):
        self.project.write({"b.cpp": OVERRIDE.replace("struct", "template <class T> void f() { struct") + "}"})
        self.project.commands(("a.cpp", "cl /DOK /c a.cpp"), ("b.cpp", "cl /c b.cpp"))
        self.assertEqual(self.project.names("--strict"), [])

    def test_a_cross_compilers_name_gives_the_target(self):
        self.project.write({"arm.h": "#ifdef __aarch64__\n#define OK\n#endif\n"})
        self.with_command("aarch64-linux-gnu-g++ -include arm.h -c a.cpp")

    def test_a_compiler_is_run_only_if_allowed(self):
        root = self.project.root
        self.project.write({"sdk/board.h": "#ifdef __arm__\n#define OK\n#endif\n", "sdk/board-g++": (
            f"#!/bin/sh\ntouch {root}/ran\nprintf 'Target: arm-none-eabi\\n#include <...> search starts here:\\n"
            f" {root}/sdk\\nEnd of search list.\\n' >&2\n")})
        (root / "sdk/board-g++").chmod(0o755)
        self.project.commands(("a.cpp", f"{root}/sdk/board-g++ -include board.h -c a.cpp"))
        self.project.vtidy("check", "--query-driver=/usr/bin/*", status=2)
        self.assertFalse((root / "ran").exists())
        self.is_clean(f"--query-driver={root}/sdk/*")

    def test_cmake(self):
        build = ("cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\nadd_library(p a.cpp)\n"
                 "target_compile_definitions(p PRIVATE OK)\ntarget_precompile_headers(p PRIVATE <cstddef>)\n")
        self.project.write({"CMakeLists.txt": build})
        self.project.run("cmake", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_UNITY_BUILD=ON")
        self.is_clean()
        self.project.write({"CMakeLists.txt": build + "install(FILES shape.h DESTINATION include)\n"})
        self.project.run("cmake", "build")
        self.assertEqual(self.project.names(), [])
        self.is_clean("--closed-world")

    def test_meson(self):
        self.project.write({"meson.build": "project('p', 'cpp')\nlibrary('p', 'a.cpp', cpp_args: '-DOK')\n"
                                           "install_headers('shape.h')\n"})
        self.project.run("meson", "setup", "build")
        self.assertEqual(self.project.names(), [])
        self.is_clean("--closed-world")

    def test_bear(self):
        self.project.write({"Makefile": "a.o: a.cpp\n\t$(CXX) -DOK -c a.cpp\n"})
        self.project.run("bear", "--force-wrapper", "--", "make", "-e", "-B")
        self.is_clean()


class Failures(TestCase):
    """A unit that gives no facts is named, and counts as uncompiled code."""

    def survives(self, code, reason, *arguments):
        self.project.create({"shape.h": SHAPE, "a.cpp": CIRCLE, "bad.cpp": code})
        self.project.commands(("a.cpp", "c++ -c a.cpp"),
                              ("bad.cpp", "c++ -std=c++20 -fconstexpr-steps=2000000000 -c bad.cpp"))
        report = self.project.report(*arguments, status=1)
        self.assertEqual([f["name"] for f in report["findings"]], ["Shape::id"])
        [unparsed] = report["unparsed"]
        self.assertEqual(unparsed["file"], "bad.cpp")
        self.assertIn(reason, unparsed["reason"])
        self.project.write({"bad.cpp": code + OVERRIDE})
        self.assertEqual(self.project.names(*arguments, status=0), [])

    def test_an_error(self):
        self.survives('#include "missing.h"\n', "bad.cpp:1: 'missing.h' file not found")
        self.project.vtidy("check", "--strict", status=2)
        self.project.vtidy("check", "bad.cpp", status=2)
        self.project.write({"a.cpp": "nonsense"})
        self.project.vtidy("check", status=2)

    def test_a_crash(self):
        self.survives("#pragma clang __debug crash\n", "crashed")

    def test_a_module_import(self):
        self.survives("import geometry;\n", "geometry")

    def test_the_time_limit(self):
        self.survives("constexpr int f() { for (;;) {} return 0; }\nconstexpr int n = f();\n", "time limit of 2 s",
                      "--time-limit=2")

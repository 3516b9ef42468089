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

    def test_a_compiler_is_asked_with_its_sysroot_and_keeps_its_c_library(self):
        root = self.project.root
        self.project.write({"board/stdarg.h": "", "board/board.h": "#define OK\n",
                            "cross-g++": '#!/bin/sh\nfor last; do :; done\nexec g++ -nostdinc -isystem "${last#*=}" "$@"\n'})
        (root / "cross-g++").chmod(0o755)
        self.with_command("./cross-g++ --sysroot board -include board.h -c a.cpp", f"--query-driver={root}/*")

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

    def test_the_usual_build_folders(self):
        for folder in ("cmake-build-debug", "build/debug", "out/build/linux", "_build", ".build/x"):
            self.project.commands(("a.cpp", "c++ -DOK -c a.cpp"), path=f"{folder}/compile_commands.json")
            self.is_clean()
            (self.project.root / folder / "compile_commands.json").unlink()

    def test_a_character_that_json_spells_as_two_escapes(self):
        (self.project.root / "a.cpp").rename(self.project.root / "\U0001F600.cpp")
        self.project.commands(("\U0001F600.cpp", "c++ -DOK -c \U0001F600.cpp"))
        self.is_clean()

    def test_a_language_counts_for_the_files_after_it(self):
        self.with_command("g++ -DOK -x c++ -c a.cpp -x none")
        self.with_command("g++ -DOK -c a.cpp -x assembler")

    def test_values_that_only_gcc_knows(self):
        said = self.with_command("x86_64-linux-gnu-g++ -DOK -mtune=intel -mfpmath=both -march=x86-64 -c a.cpp")
        self.assertIn("does not know: -mfpmath=both -mtune=intel\n", said)

    def test_headers_that_only_gcc_has(self):
        self.project.write({"gcc.h": "#include <coroutine>\n#include <omp.h>\n#include <limits.h>\n#include <unwind.h>\n"})
        for arguments in ([], ["--query-driver=/**/g++"]):
            self.with_command("g++ -DOK -std=c++17 -fcoroutines -fopenmp -include gcc.h -c a.cpp", *arguments)

    def test_each_architecture_of_a_universal_binary(self):
        self.project.write({"b.cpp": OVERRIDE.replace("id()", "WHICH()"), "which.h":
                            "#ifdef __x86_64__\n#define WHICH id\n#else\n#define WHICH area\n#endif\n"})
        self.project.commands(("b.cpp",
                               "clang++ --target=arm64-apple-macos11 -arch arm64 -arch x86_64 -include which.h -c b.cpp"))
        report = self.project.report("--strict")
        self.assertEqual((report["summary"]["units"], report["findings"]), (2, []))

    def test_nvcc(self):
        self.project.write({"dep/dep.h": "#if A && B && C\n#define OK\n#endif\n", "flags.rsp": '-D A,"B"'})
        self.with_command("ccache nvcc -forward-unknown-to-host-compiler --options-file flags.rsp -G -isystem=dep "
                          "-Xcompiler=-fPIC,-DC -gencode arch=compute_80,code=sm_80 --pre-include dep.h -c a.cpp")

    def test_a_precompiled_header_that_is_named_without_its_source(self):
        self.project.write({"pch/all.h": "#define OK\n"})
        for output, flags in (("p.gch/c++", "-include p"), ("p.pch/c++.pch", "-Xclang -include-pch -Xclang p.pch/c++.pch"),
                              ("p.p/all.h.pch", "-include-pch p.p/all.h.pch")):
            self.project.commands(("pch/all.h", f"c++ -x c++-header -c pch/all.h -o {output}"),
                                  ("a.cpp", f"c++ {flags} -c a.cpp"))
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

    def test_a_missing_response_file(self):
        self.shapes(b="").commands(("a.cpp", "c++ -c a.cpp"), ("b.cpp", "c++ @flags.rsp -c b.cpp"))
        self.assertIn("'flags.rsp' is missing", self.project.report()["unparsed"][0]["reason"])

    def test_causes_are_grouped_and_much_unread_is_never_clean(self):
        self.project.create({**{f"gen/{n}.cpp": '#include "generated.h"\n' for n in range(6)}, "bad.cpp": "nonsense",
                             **{f"{n}.cpp": "" for n in range(12)}})
        said = self.project.vtidy("check", status=2).stderr
        self.assertEqual(said.count("could not parse"), 4)
        self.assertRegex(said, r"a header is missing \(6 files; --verbose names all\): build the project")
        self.assertRegex(said, r"Clang rejects the code \(1 file\): .*--extra-arg")
        self.assertEqual(self.project.vtidy("check", "--verbose", status=2).stderr.count("could not parse"), 7)
        self.project.vtidy("check", "--exclude=gen", status=0)

    def test_a_crash(self):
        self.survives("#pragma clang __debug crash\n", "crashed")

    def test_a_module_import(self):
        self.survives("import geometry;\n", "geometry")

    def test_the_time_limit(self):
        self.survives("constexpr int f() { for (;;) {} return 0; }\nconstexpr int n = f();\n", "time limit of 2 s",
                      "--time-limit=2")

"""Projects that are configured by the real tools, and C++20 modules. large_build_tools.py has the rest."""
import json

from build_tools import CMAKE, MAKEFILE, BuildToolCase
from harness import CLANG, TestCase

PRECOMPILED = "target_precompile_headers(p PRIVATE src/common.h src/track.h)\ntarget_compile_definitions(p PRIVATE FORCED)\n"


class Tools(BuildToolCase):
    def test_a_cmake_preset_with_a_precompiled_header(self):
        preset = {"name": "linux", "binaryDir": "out/build/linux", "cacheVariables": {"CMAKE_CXX_COMPILER": str(CLANG)}}
        self.create({"CMakeLists.txt": CMAKE + PRECOMPILED,
                     "CMakePresets.json": json.dumps({"version": 3, "configurePresets": [preset]})})
        self.project.run("cmake", "--preset=linux")
        self.works("cmake", "--build", "out/build/linux")

    def test_cmake_with_several_configurations_in_a_unity_build(self):
        self.create({"CMakeLists.txt": CMAKE})
        self.project.run("cmake", "-B", "cmake-build-all", "-G", "Ninja Multi-Config", "-DCMAKE_UNITY_BUILD=ON",
                         "-DCMAKE_CONFIGURATION_TYPES=Debug;Release")
        self.works("cmake", "--build", "cmake-build-all")

    def test_meson_with_a_precompiled_header(self):
        self.create({"pch/all.h": "#include <string>\n",
                     "meson.build": "project('p', 'cpp')\nexecutable('p', 'src/main.cpp', "
                     "'src/track.cpp', cpp_args: ['-DRATE=8', '-DFORCED'], cpp_pch: 'pch/all.h')\n"})
        self.project.run("meson", "setup", "_build")
        self.works("ninja", "-C", "_build")

    def test_make_through_bear(self):
        self.create({"Makefile": MAKEFILE})
        self.project.run("bear", "--force-wrapper", "--", "make", "-e")
        self.works("make")

    def test_a_file_of_flags(self):
        self.create({"Makefile": MAKEFILE, "compile_flags.txt": "\ufeff-DRATE=8\r\n-std=c++17\r\n"})
        self.works("make")


SHAPES = """module;
#include <cstddef>
export module shapes;
export import :base;
struct Hidden { virtual ~Hidden() = default; virtual int secret() { return 1; } };
export int reveal() { Hidden h; return h.secret(); }
"""
BASE = """export module shapes:base;
export struct Shape {
  Shape();
  virtual ~Shape() = default;
  virtual int sides() const { return 0; }
  virtual int id() const { return 0; }
  int n = 0;
};
"""


class Modules(TestCase):
    def create(self, extension):
        self.interfaces = [f"base.{extension}", f"shapes.{extension}"]
        files = {self.interfaces[0]: BASE, self.interfaces[1]: SHAPES,
                 "impl.cpp": "module shapes;\nShape::Shape() { n = sides(); }\n",
                 "main.cpp": "import shapes;\nstruct Square : Shape { int sides() const override { return 4; } };\n"
                             "int main() { Square s; return s.n + reveal() - 1; }\n"}
        self.project.write(files)
        self.project.commands(*((name, f"g++ -std=c++20 -fmodules-ts @{name}.modmap -x c++ -c {name}") for name in files))

    def build(self):
        modules = ["-std=c++20", "-fprebuilt-module-path=."]
        for source, module in zip(self.interfaces, ("shapes-base", "shapes")):
            self.project.run(CLANG, *modules, "-x", "c++-module", source, "--precompile", "-o", f"{module}.pcm")
        self.project.run(CLANG, *modules, "shapes-base.pcm", "shapes.pcm", "impl.cpp", "main.cpp", "-o", "program")
        self.project.run("./program")

    def test_imports_are_parsed_and_exported_classes_are_open(self):
        for extension in ("cppm", "cpp"):
            self.project = self.new_project()
            self.create(extension)
            self.assertEqual(self.project.names("--strict"), ["Shape::Shape", "Hidden::secret"])
            self.assertEqual(self.project.names("--closed-world"), ["Shape::id", "Shape::Shape", "Hidden::secret"])
            self.assertIn("applied 2 fixes", self.project.vtidy("fix", "--closed-world", status=1).stderr)
            self.build()

    def test_an_importer_follows_its_module(self):
        self.create("ixx")
        self.project.vtidy("index")
        self.project.write({"base.ixx": BASE.replace("virtual int sides", "int sides")})
        self.assertEqual([each["file"] for each in self.project.report()["unparsed"]], ["main.cpp"])
        self.project.write({"base.ixx": BASE + "import shapes;"})
        reasons = {each["file"]: each["reason"] for each in self.project.report(status=2)["unparsed"]}
        self.assertIn("module 'shapes' does not build", reasons["main.cpp"])

    def modules(self, files, flags=None):
        self.project.write(files)
        self.project.commands(*((name, f"{CLANG} -std=c++20 {(flags or {}).get(name, '')} -c {name} "
                                 f"-o CMakeFiles/p.dir/{name}.o")
                                for name in files if not name.endswith(".h")))

    def test_an_importer_follows_its_modules_flags(self):
        files = {"m.cppm": "export module m;\nexport constexpr int n = N;\n",
                 "main.cpp": "import m;\nstatic_assert(n == 1);\n"}
        self.modules(files, {"m.cppm": "-DN=1"})
        self.assertEqual(self.project.report()["unparsed"], [])
        self.assertIn("2 from the index", self.project.vtidy("check").stderr)
        self.modules(files, {"m.cppm": "-DN=2"})
        self.assertEqual([each["file"] for each in self.project.report()["unparsed"]], ["main.cpp"])

    def test_each_way_to_export_a_class(self):
        body = "{ virtual int f() { return 1; } };\n"
        self.modules({"h.h": f"namespace n {{ struct Wrapped {body}struct Kept {body}}}\n",
                      "m.cppm": 'module;\n#include "h.h"\nexport module m;\nexport namespace n { using n::Wrapped; }\n'
                                f"export struct Later;\nstruct Later {body}"
                                f"struct Aliased {body}export using Alias = Aliased;\n"
                                f"export template <class T> struct Box {{}};\ntemplate <> struct Box<int> {body}"})
        self.assertEqual(self.project.names("--strict"), ["n::Kept::f"])

    def test_namesakes_in_two_modules_do_not_clash(self):
        self.modules({"a.cppm": "export module a;\nstruct Impl { virtual ~Impl() {} };\n",
                      "b.cppm": "export module b;\nstruct Impl { int z; virtual ~Impl() {} };\n"})
        self.assertEqual(self.project.names("--strict"), [])


class Flags(TestCase):
    def parses(self, files, *commands):
        self.project.write(files)
        self.project.commands(*commands)
        self.assertEqual(self.project.report("--strict")["unparsed"], [])

    def test_an_include_that_only_a_precompiled_header_answers(self):
        self.parses({"src/pch.h": "struct P {};", "b.cpp": '#include "pch.h"\nP p;', "o/.keep": ""},
                    ("src/pch.h", "g++ -x c++-header -c src/pch.h -o o/pch.h.gch"), ("b.cpp", "g++ -Io -c b.cpp"))

    def test_a_precompiled_header_of_any_name(self):
        self.parses({"pch.h": "struct P {};", "b.cpp": "P p;"}, ("pch.h", "clang++ -x c++-header -c pch.h -o pre.bin"),
                    ("b.cpp", "clang++ -include-pch pre.bin -c b.cpp"))

    def test_flags_that_clang_spells_otherwise(self):
        self.parses({"a.cpp": "constexpr int k() { int i = 0; while (i < 1100000) ++i; return i; }\nstatic_assert(k());",
                     "b.cpp": "int x = X;", "c.cpp": "#include <p.h>\n#include <q.h>", "p/p.h": "", "q/q.h": ""},
                    ("a.cpp", "g++ -fconstexpr-ops-limit=10000000000 -c a.cpp"), ("b.cpp", "g++ -Wp,-MD,b.d,-DX=1 -c b.cpp"),
                    ("c.cpp", "nvcc -Ip,q -c c.cpp"))

    def test_a_file_of_flags_for_headers_alone(self):
        self.project.write({"compile_flags.txt": "-std=c++17\n", "a.h": "struct A { A() { f(); } virtual void f() = 0; };"})
        self.assertEqual(self.project.names("--strict"), ["A::A"])

    def test_a_run_that_read_little_is_not_clean(self):
        self.project.create({"a.cpp": "int main() {}", **{f"{n}.cpp": "#error" for n in range(5)}})
        for command in (["check"], ["linked"], ["interfaces", "--write=a.json"], ["interfaces", "--against=a.json"]):
            self.project.vtidy(*command, status=2)
        for n in range(5):
            (self.project.root / f"{n}.cpp").unlink()
        self.assertIn("too much is gone", self.project.vtidy("check", status=2).stderr)

"""Projects that are configured by the real tools, and C++20 modules. large_build_tools.py has the rest."""
import json

from build_tools import CMAKE, MAKEFILE, BuildToolCase
from harness import CLANG, TestCase

PRECOMPILED = "target_precompile_headers(p PRIVATE src/common.h)\ntarget_compile_definitions(p PRIVATE FORCED)\n"


class Tools(BuildToolCase):
    def test_a_cmake_preset_with_a_precompiled_header(self):
        self.create({"CMakeLists.txt": CMAKE + PRECOMPILED, "CMakePresets.json": json.dumps({"version": 3, "configurePresets": [
            {"name": "linux", "binaryDir": "out/build/linux", "cacheVariables": {"CMAKE_CXX_COMPILER": str(CLANG)}}]})})
        self.project.run("cmake", "--preset=linux")
        self.works("cmake", "--build", "out/build/linux")

    def test_cmake_with_several_configurations_in_a_unity_build(self):
        self.create({"CMakeLists.txt": CMAKE})
        self.project.run("cmake", "-B", "cmake-build-all", "-G", "Ninja Multi-Config", "-DCMAKE_UNITY_BUILD=ON",
                         "-DCMAKE_CONFIGURATION_TYPES=Debug;Release")
        self.works("cmake", "--build", "cmake-build-all")

    def test_meson_with_a_precompiled_header(self):
        self.create({"pch/all.h": "#include <string>\n", "meson.build": "project('p', 'cpp')\nexecutable('p', 'src/main.cpp', "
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

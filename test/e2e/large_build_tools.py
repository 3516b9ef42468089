"""Build tools that are too large to install for every test run. `./dev builds` runs this."""
import os
import re
import shutil
import subprocess
import unittest

from build_tools import CMAKE, BuildToolCase
from harness import CLANG, TOP

CMAKE_VERSION = tuple(map(int, re.findall(r"\d+", subprocess.check_output(["cmake", "--version"], text=True))[:2]))
WIDGET = """#pragma once
#include <QObject>
class Knob : public QObject {
  Q_OBJECT
signals:
  void turned();
public:
  virtual void unused() {}
};
"""
BAZEL_RULES = {"cc": ("cc_binary", "cc_library", "cc_toolchain", "cc_toolchain_suite"),
               "java": ("java_import", "java_runtime", "java_toolchain")}


class LargeTools(BuildToolCase):
    def qmake(self, *arguments):
        self.create({"src/knob.h": WIDGET, "p.pro": "QT = core\nCONFIG += precompile_header\nDEFINES += RATE=8 FORCED\n"
                     "PRECOMPILED_HEADER = src/common.h\nHEADERS = src/knob.h src/track.h\n"
                     "SOURCES = src/main.cpp src/track.cpp\n"})
        self.project.run("qmake6", *arguments)
        self.project.run("bear", "--", "make")
        self.works("make", more=[("vtidy-never-overridden", "Knob::unused", "remark")])

    def test_qmake_with_moc_and_a_precompiled_header(self):
        self.qmake()

    def test_qmake_with_clang(self):
        self.qmake("-spec", "linux-clang", f"QMAKE_CXX={CLANG}", f"QMAKE_LINK={CLANG}")

    def cross(self, system, compiler, flags=""):
        self.create({"CMakeLists.txt": CMAKE})
        self.project.run("cmake", "-B", "build", f"-DCMAKE_SYSTEM_NAME={system}", f"-DCMAKE_CXX_COMPILER={compiler}",
                         f"-DCMAKE_CXX_FLAGS={flags}")
        self.works("cmake", "--build", "build")

    def test_gcc_for_bare_metal(self):
        self.cross("Generic", "arm-none-eabi-g++",
                   "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 --specs=nosys.specs -Wl,--gc-sections")

    def test_the_types_of_gcc_for_bare_metal(self):
        self.project.write({"a.cpp": "#include <stdint.h>\nenum E { e };\nstatic_assert(sizeof(E) == 1);\n"
                                     "int i; int_fast8_t *p = &i;\nunsigned long n; uint32_t *q = &n;\n"})
        self.project.run("bear", "--", "arm-none-eabi-g++", "-c", "a.cpp")
        self.assertEqual(self.project.report("--strict")["unparsed"], [])

    def test_mingw(self):
        self.cross("Windows", "x86_64-w64-mingw32-g++", "-include windows.h")

    def test_bazel(self):
        # Bazel would download these two, which only forward to the rules that it has built in.
        rules = self.new_project("rules")
        rules.write({"WORKSPACE": "", "cc/BUILD": "", "java/BUILD": "", **{
            f"{folder}/defs.bzl": "".join(f"def {name}(**given):\n    native.{name}(**given)\n" for name in names)
            for folder, names in BAZEL_RULES.items()}})
        self.create({"WORKSPACE": "".join(f'local_repository(name = "rules_{name}", path = "{rules.root}")\n'
                                          for name in BAZEL_RULES),
                     ".gitignore": "/bazel-*\n",
                     "BUILD": 'cc_binary(name = "p", srcs = glob(["src/*"]), defines = ["RATE=8"])\n',
                     ".bazelrc": f"startup --batch --output_user_root={self.new_project('bazel').root}\n"
                                 "build --experimental_repository_disable_download\n"})
        self.project.run("bazel", "build", "//:p")
        [command] = re.findall(r"(?s)```sh\n(bazel aquery.*?)```", (TOP / "docs/projects.md").read_text())
        self.project.run("bash", "-o", "pipefail", "-c", command)
        self.works("bazel", "build", "//:p")

    @unittest.skipUnless(shutil.which("nvcc"), "it needs the CUDA toolkit")
    def test_nvcc(self):
        self.create({"src/kernel.cu": '#include "track.h"\n__global__ void clear(float *p) '
                     "{ p[threadIdx.x] = 0; }\nvoid start(Track &t) { clear<<<1, 8>>>(t.buffer.data()); }\n",
                     "CMakeLists.txt": CMAKE + "enable_language(CUDA)\ntarget_sources(p PRIVATE src/kernel.cu)\n"
                     "target_include_directories(p SYSTEM PRIVATE other)\n"})
        self.project.run("cmake", "-B", "build", "-DCMAKE_CUDA_ARCHITECTURES=80")
        self.works("cmake", "--build", "build")

    @unittest.skipIf(CMAKE_VERSION < (3, 28), "modules need CMake 3.28")
    def test_cmake_with_modules(self):
        self.create({"src/rates.cppm": "export module rates;\nexport int usual() { return 8; }\n",
                     "src/user.cpp": "import rates;\nint twice() { return 2 * usual(); }\n",
                     "CMakeLists.txt": CMAKE.replace("3.21", "3.28") + "target_compile_features(p PRIVATE cxx_std_20)\n"
                     "target_sources(p PRIVATE src/user.cpp PRIVATE FILE_SET CXX_MODULES FILES src/rates.cppm)\n"})
        self.project.run("cmake", "-B", "build", "-G", "Ninja", env={**os.environ, "CXX": str(CLANG)})
        self.works("cmake", "--build", "build")

"""Link commands, as each build tool writes them, decide whether a call may become direct."""
from harness import TestCase

# `core` calls Log::write through the vtable, so `tool` links without the library that defines it.
SOURCES = {
    "log.h": "struct Log {\n  virtual ~Log();\n  virtual int write();\n};\nint note(Log *log);\n",
    "log.cpp": '#include "log.h"\nLog::~Log() {}\nint Log::write() { return 0; }\n',
    "core.cpp": '#include "log.h"\nint note(Log *log) { return log ? log->write() : 0; }\n',
    "app.cpp": '#include "log.h"\nint main() { Log log; return note(&log); }\n',
    "tool.cpp": '#include "log.h"\nint main() { return note(nullptr); }\n',
}
CMAKE = """cmake_minimum_required(VERSION 3.20)
project(p CXX)
add_library(core core.cpp)
add_library(log log.cpp)
add_executable(app app.cpp)
target_link_libraries(app core log)
add_executable(tool tool.cpp)
target_link_libraries(tool %s)
"""
MESON = """project('p', 'cpp')
core = static_library('core', 'core.cpp')
log = static_library('log', 'log.cpp')
executable('app', 'app.cpp', link_with: [core, log])
executable('tool', 'tool.cpp', link_with: [%s])
"""
NINJA = """rule cxx
  command = c++ -c $in -o $out
rule ar
  command = ar rcs $out $in
rule link
  command = c++ $in -o $out
build app.o: cxx ../app.cpp
build core.o: cxx ../core.cpp
build log.o: cxx ../log.cpp
build tool.o: cxx ../tool.cpp
build libcore.a: ar core.o
build liblog.a: ar log.o
build app: link app.o libcore.a liblog.a
build tool: link tool.o %s
"""


class BuildGraph(TestCase):
    def cmake(self, generator, libraries):
        self.project.write({"CMakeLists.txt": CMAKE % " ".join(libraries)})
        self.project.run("cmake", "-B", "build", "-G", generator, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        return "cmake", "--build", "build"

    def meson(self, libraries):
        self.project.write({"meson.build": MESON % ", ".join(libraries)})
        self.project.run("meson", "setup", "build")
        return "ninja", "-C", "build"

    def ninja(self, libraries):
        self.project.write({"build/build.ninja": NINJA % " ".join(f"lib{name}.a" for name in libraries)})
        commands = self.project.run("ninja", "-C", "build", "-t", "compdb", "cxx").stdout
        self.project.write({"build/compile_commands.json": commands})
        return "ninja", "-C", "build"

    def state_of_build_folder(self):
        return {path: path.stat().st_mtime_ns for path in (self.project.root / "build").rglob("*")}

    def fix(self, configure, libraries):
        """Returns the caveat, if the fix was withheld."""
        self.project = self.new_project("a project")
        self.project.write(SOURCES)
        build = configure(libraries)
        before = self.state_of_build_folder()
        arguments = "-p", "build", "--project-root=.", "--checks=-*,vtidy-never-overridden"
        [finding] = self.project.report(*arguments)["findings"]
        self.project.vtidy("fix", *arguments)
        self.assertEqual(self.state_of_build_folder(), before)
        self.assertEqual("virtual int write" not in self.project.read("log.h"), finding["fix"]["safe"])
        self.project.run(*build)
        return finding["fix"].get("caveat")

    def check(self, configure):
        self.assertIsNone(self.fix(configure, ["core", "log"]))
        self.assertRegex(self.fix(configure, ["core"]),
                         r"'Log::write' would need a symbol that target 'tool' does not link \(core.cpp:2\)")

    def test_cmake_with_ninja(self):
        self.check(lambda libraries: self.cmake("Ninja", libraries))

    def test_cmake_with_makefiles(self):
        self.check(lambda libraries: self.cmake("Unix Makefiles", libraries))

    def test_meson(self):
        self.check(self.meson)

    def test_plain_ninja(self):
        self.check(self.ninja)

    def test_a_library_that_comes_too_early(self):
        self.assertIn("target 'tool' does not link", self.fix(self.ninja, ["log", "core"]))

    def test_with_no_graph_two_programs_are_kept_apart(self):
        self.project.create(SOURCES)
        said = self.project.vtidy("fix", "--checks=-*,vtidy-never-overridden", status=1).stderr
        self.assertIn("found no link commands", said)
        self.assertEqual(self.project.read("log.h"), SOURCES["log.h"])

    def test_with_no_graph_one_program_is_fixed(self):
        self.project.create({name: text for name, text in SOURCES.items() if name != "tool.cpp"})
        self.project.vtidy("fix", "--checks=-*,vtidy-never-overridden", status=0)
        self.assertNotIn("virtual int write", self.project.read("log.h"))

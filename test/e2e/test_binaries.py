"""A call stays virtual where a direct one could reach another definition, or none."""
from harness import TestCase

HEADER = """struct Log {
  virtual ~Log();
  %s
  bool valid() const;
};
__attribute__((visibility("default"))) Log *open_log();
"""
INCLUDE = '#include "log.h"\n'
REST = INCLUDE + "Log::~Log() {}\nbool Log::valid() const { return true; }\nLog *open_log() { return new Log; }\n"
WRITE = "int Log::write() { return 0; }\n"
SOURCES = {"log.h": HEADER % "virtual int write();", "log.cpp": REST + WRITE,
           "app.cpp": INCLUDE + "int main() { return open_log()->write(); }\n"}
STATIC = "add_library(log STATIC log.cpp)\n"
SHARED = "add_library(log SHARED log.cpp)\n"
APP = "add_executable(app app.cpp)\ntarget_link_libraries(app log)\n"
HIDDEN = "set(CMAKE_CXX_VISIBILITY_PRESET hidden)\n"


class Binaries(TestCase):
    def caveat(self, targets, files=None, generator="Ninja"):
        self.project = self.new_project()
        self.project.write({**SOURCES, **(files or {}),
                            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\n" + targets})
        self.project.run("cmake", "-B", "build", "-G", generator, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        report = self.project.report("-p", "build", "--project-root=.", "--checks=-*,vtidy-never-overridden")
        self.assertEqual(report["unparsed"], [])
        [finding] = report["findings"]
        return finding["fix"].get("caveat", "")

    def test_one_visible_definition(self):
        self.assertEqual(self.caveat(STATIC + APP), "")
        self.assertEqual(self.caveat(SHARED + APP), "")

    def test_an_archive_in_a_program_and_its_plugin(self):
        plugin = "add_library(plugin MODULE plugin.cpp)\ntarget_link_libraries(plugin log)\n"
        self.assertIn("two binaries each take from 'log.cpp'",
                      self.caveat(STATIC + APP + plugin, {"plugin.cpp": INCLUDE + "Log *f() { return open_log(); }\n"}))

    def test_two_definitions(self):
        board = "add_library(board board.cpp)\ntarget_link_libraries(app board)\n"
        files = {"log.cpp": REST + "__attribute__((weak)) " + WRITE, "board.cpp": INCLUDE + WRITE}
        self.assertRegex(self.caveat(STATIC + APP + board, files), "both '.*' and '.*' define")

    def test_a_newly_linked_member_clashes_with_a_stub(self):
        files = {"app.cpp": INCLUDE + "Log *open_log() { return nullptr; }\n"
                                      "int main() { return open_log() ? open_log()->write() : 0; }\n"}
        self.assertIn("target 'app' does not link", self.caveat(STATIC + APP, files))

    def test_an_archive_that_hides_its_symbols(self):
        self.assertIn("'log.cpp' hides from other targets", self.caveat(HIDDEN + STATIC + APP))

    def test_a_macro_that_may_hide_the_method(self):
        macro = '#ifdef SHARED\n#define LOCAL __attribute__((visibility("hidden")))\n#else\n#define LOCAL\n#endif\n'
        self.assertIn("a symbol that a macro may hide",
                      self.caveat(STATIC + APP, {"log.h": macro + HEADER % "LOCAL virtual int write();"}))

    def test_a_definition_under_an_if(self):
        self.assertIn("under an #if", self.caveat(STATIC + APP, {"log.cpp": f"{REST}#ifndef SMALL\n{WRITE}#endif\n"}))

    def test_another_platform_lacks_the_definition(self):
        stub = INCLUDE + "Log *open_log() { return nullptr; }\n"
        self.assertEqual(self.caveat(STATIC + APP, {"log_win.cpp": stub + WRITE}), "")
        self.assertIn("a definition that 'log_win.cpp' lacks", self.caveat(STATIC + APP, {"log_win.cpp": stub}))

    def test_a_vtable_that_moves_lets_an_initializer_go(self):
        files = {"log.h": "struct Sink { virtual int flush() = 0; };\n"
                          "struct Log : Sink { virtual int write(); int flush() override; };\nint use(Log *);\n",
                 "log.cpp": INCLUDE + WRITE + "int use(Log *log) { return log ? log->write() : 0; }\n",
                 "flush.cpp": INCLUDE + "int Log::flush() { return 0; }\n",
                 "app.cpp": INCLUDE + "int main() { return use(nullptr); }\n"}
        targets = "add_library(log log.cpp flush.cpp)\n" + APP
        self.assertEqual(self.caveat(targets, files), "")
        files["flush.cpp"] += 'extern "C" int puts(const char *);\nint said = puts("linked");\n'
        self.assertIn("'flush.cpp' has a static initializer", self.caveat(targets, files))

    def test_a_caller_that_is_made_from_a_template(self):
        self.assertIn("'check.cpp.in', which is not in the build",
                      self.caveat(HIDDEN + SHARED, {"app.cpp": "", "check.cpp.in": SOURCES["app.cpp"]}))

    def test_an_assertion_in_an_inline_body(self):
        def files(body):
            return {"log.cpp": REST,
                    "log.h": "#define NDEBUG\n#include <assert.h>\n" + HEADER % f"virtual int write() {{ {body} }}"}
        self.assertEqual(self.caveat(HIDDEN + SHARED + APP, files("return 0;")), "")
        self.assertIn("in another configuration 'Log::write' would need a symbol",
                      self.caveat(HIDDEN + SHARED + APP, files("assert(valid()); return 0;")))

    def test_a_call_with_no_name_in_an_unbuilt_program(self):
        files = {"log.h": HEADER % "virtual int operator()();", "log.cpp": REST + WRITE.replace("write", "operator()"),
                 "app.cpp": INCLUDE + "int main() { return (*open_log())(); }\n"}
        self.assertEqual(self.caveat(SHARED, files), "")
        self.assertIn("may call 'Log::operator()', which is hidden (app.cpp)", self.caveat(HIDDEN + SHARED, files))

    def test_export_lists(self):
        script = "target_link_libraries(log PRIVATE ${CMAKE_SOURCE_DIR}/exports.ld)\n"
        self.assertIn("target 'app'", self.caveat(SHARED + APP + script, {"exports.ld": ""}))
        release = "target_link_options(log PRIVATE $<$<CONFIG:Release>:-Wl,--version-script=exports>)\n"
        self.assertIn("target 'app'", self.caveat(SHARED + APP + release, generator="Ninja Multi-Config"))

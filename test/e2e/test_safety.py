"""The conditions of a safe fix. Each test has a project whose fix is withheld, and a twin whose fix is safe."""
import os

from harness import BUILD, CIRCLE, OVERRIDE, SHAPE, TIDY, TestCase

LEAF = SHAPE + "struct Leaf : Shape { int area() const override { return 2; } };\n"
USE_LEAF = '#include "shape.h"\nint use(Leaf &l) { return l.area(); }\n'


class Safety(TestCase):
    def fix_of(self, name, files, *arguments, flags=""):
        """`unbuilt/` is in no command."""
        self.project = self.new_project()
        self.project.write(files)
        self.project.create({k: v for k, v in files.items() if not k.startswith("unbuilt/")}, flags)
        return self.find_fix(name, *arguments)

    def find_fix(self, name, *arguments, **options):
        report = self.project.report(*arguments, **options)
        self.assertEqual(report["unparsed"], [])
        [fix] = [f["fix"] for f in report["findings"] if f["name"] == name]
        return fix

    def assert_withheld(self, fix, condition, place):
        self.assertFalse(fix["safe"])
        self.assertIn(f"[condition {condition},", fix["caveat"])
        self.assertIn(f"({place}", fix["caveat"])

    def twins(self, name, files, change, condition, place):
        """`change` replaces or adds the files that make the fix unsafe."""
        fix = self.fix_of(name, files)
        self.assertTrue(fix["safe"], fix)
        self.assert_withheld(self.fix_of(name, {**files, **change}), condition, place)

    def test_a_tracked_file_is_missing(self):
        self.shapes().write({"unbuilt/odd.cpp": OVERRIDE})
        self.project.git()
        (self.project.root / "unbuilt/odd.cpp").unlink()
        self.assert_withheld(self.find_fix("Shape::id"), 1, "unbuilt/odd.cpp")
        self.project.run("git", "rm", "-q", "unbuilt/odd.cpp")
        self.assertTrue(self.find_fix("Shape::id")["safe"])

    def test_a_public_header_glob_matches_nothing(self):
        self.shapes().write({"api/api.h": ""})
        self.assertTrue(self.find_fix("Shape::id", "--config={CheckOptions: {vtidy.PublicHeaders: api}}")["safe"])
        fix = self.find_fix("Shape::id", "--config={CheckOptions: {vtidy.PublicHeaders: apis}}")
        self.assertRegex(fix["caveat"], r"'apis'.*matches no file.*condition 1")

    def test_any_text_file_can_hold_an_override(self):
        for name, text in (("odd.inc", OVERRIDE), ("odd", OVERRIDE), ("odd.h.in", OVERRIDE), ("odd.md", OVERRIDE),
                           ("odd.cpp", OVERRIDE.encode("utf-16"))):
            with self.subTest(name):
                self.project = self.new_project()
                self.assertEqual(self.shapes().names(), ["Shape::id"])
                self.project.write({name: text})
                self.assertEqual(self.project.names(), [])

    def test_an_unknown_use_of_the_class(self):
        self.twins("Shape::id",
                   {"shape.h": SHAPE, "a.cpp": CIRCLE, "unbuilt/w.cpp": '#include "shape.h"\nShape *current;\n'},
                   {"unbuilt/w.cpp": '#include "shape.h"\nCOMPONENT Shape WITH HOOKS\n'}, 2, "unbuilt/w.cpp:2")

    def test_a_base_that_has_no_name(self):
        files = {"shape.h": LEAF + "Shape *any();\nLeaf make();\n", "a.cpp": USE_LEAF}
        override = " { int id() const override; };\n"
        for name, code in (("Shape::id", "struct W : decltype(make())" + override),
                           ("Shape::id", "using B = decltype(make()); struct V : B {}; struct W : V" + override),
                           ("Leaf", "using A = decltype(make()); typedef A B; struct W : B {};\n")):
            with self.subTest(code):
                self.twins(name, files, {"unbuilt/w.cpp": '#include "shape.h"\n' + code}, 2, "unbuilt/w.cpp:2")

    def test_a_template_derives_from_the_class_of_an_object(self):
        wrap = "template <class T> struct Spy : T {};\ntemplate <class T> void spy(T &) { Spy<T> s; }\n"
        include = '#include "shape.h"\n#include "spy.h"\n'
        files = {"shape.h": LEAF + "extern Leaf leaf;\n", "spy.h": wrap, "a.cpp": USE_LEAF + '#include "spy.h"\n',
                 "unbuilt/w.cpp": include + "struct Other {} other;\nvoid f() { spy(other); }\n"}
        for use in ("void f() { spy(leaf); }", "using Spied = decltype(spy(leaf));"):
            with self.subTest(use):
                self.twins("Leaf", files, {"unbuilt/w.cpp": include + use}, 2, "unbuilt/w.cpp:3")

    def test_a_base_that_is_a_member_of_another_class(self):
        header = LEAF + ("template <class T> struct Plugin { using Interface = T; };\n"
                         "struct Host : Plugin<Shape> {};\nusing Handle = Plugin<Leaf>;\n")
        for name, code in (("Shape::id", "struct W : Host::Interface { int id() const; };"),
                           ("Shape::id", "Shape typedef B; struct W : B { int id() const; };"),
                           ("Leaf", "struct W : Handle::Interface {};")):
            with self.subTest(code):
                self.twins(name, {"shape.h": header, "a.cpp": USE_LEAF},
                           {"unbuilt/w.cpp": '#include "shape.h"\n' + code}, 2, "unbuilt/w.cpp:2")

    def test_the_build_chooses_a_base(self):
        code = '#include "shape.h"\n#include "base.h"\nstruct W : %s { int id() const; };\n'
        files = {"shape.h": SHAPE, "a.cpp": CIRCLE, "b.cpp": code % "Base",
                 "base.h": "struct Other {};\nusing Base = Other;\n"}
        self.twins("Shape::id", files, {"unbuilt/base.h.in": "using Base = @BASE@;\n"}, 2, "b.cpp:3")
        self.assert_withheld(self.fix_of("Shape::id", {**files, "b.cpp": code % "BASE"}, flags="-DBASE=Other"),
                             2, "b.cpp:3")

    def test_another_definition_of_a_macro_on_the_method(self):
        macro = "#ifdef OTHER\n#define MARK %s\n#else\n#define MARK\n#endif\n"
        before = "struct A { virtual ~A() {} MARK virtual int f(); };\n"
        after = "struct A { virtual ~A() {} virtual int f() MARK; };\n"
        rest = "int A::f() { return 0; }\nvoid use(A &a) { a.f(); }\n"
        for declaration, text, condition, line in ((before, "[[nodiscard]]", 7, 8), (after, "final", 4, 6),
                                                   (after, "= 0", 4, 6)):
            with self.subTest(text):
                self.twins("A::f", {"a.cpp": macro % "__attribute__((cold))" + declaration + rest},
                           {"a.cpp": macro % text + declaration + rest}, condition, f"a.cpp:{line}")

    def test_a_base_is_abstract_in_another_configuration(self):
        def with_member(text):
            return {"shape.h": LEAF.replace("  virtual int id", f"#ifdef OTHER\n{text}\n#endif\n  virtual int id"),
                    "a.cpp": USE_LEAF}
        self.twins("Leaf", with_member("int size;"), with_member("virtual int size() = 0;"), 4, "shape.h:")

    def test_a_submodule_is_not_checked_out(self):
        self.shapes().git()
        for folder, safe in (("third_party/lib", True), ("plugins", False)):
            (self.project.root / folder).mkdir(parents=True)
            self.project.run("git", "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{folder}")
            self.assertEqual(self.find_fix("Shape::id")["safe"], safe)
        self.assert_withheld(self.find_fix("Shape::id"), 1, "plugins")

    def test_a_copy_of_the_header(self):
        self.shapes(b='#include "build/shape.h"\nint f(Shape &s) { return s.id(); }\n')
        self.project.write({"build/shape.h": SHAPE, "build/CMakeCache.txt": ""})
        fixes = [f["fix"] for f in self.project.report()["findings"] if f["file"] == "shape.h"]
        self.assertEqual(len(fixes), 1)
        self.assert_withheld(fixes[0], 3, "build/shape.h")

    def test_the_last_virtual_of_another_configuration(self):
        text = "struct A {\n%s  virtual int f() { return 1; }\n};\n"
        destructor = "  virtual ~A() {}\n"
        self.twins("A::f", {"a.cpp": text % destructor},
                   {"a.cpp": text % f"#ifndef SMALL\n{destructor}#endif\n"}, 4, "a.cpp:1")

    def test_the_address_is_taken_in_unbuilt_code(self):
        self.twins("Shape::id", {"shape.h": SHAPE, "a.cpp": CIRCLE},
                   {"unbuilt/w.cpp": '#include "shape.h"\nauto member = &Shape::id;\n'}, 6, "unbuilt/w.cpp:2")

    def test_a_cast_to_an_unrelated_type(self):
        self.twins("Shape::id", {"shape.h": SHAPE, "a.cpp": CIRCLE},
                   {"a.cpp": CIRCLE + "void **slots(Shape *s) { return *reinterpret_cast<void ***>(s); }\n"},
                   6, "a.cpp:3")

    def test_a_discarded_result(self):
        header = SHAPE.replace("virtual int id", "[[nodiscard]] virtual int id")
        call = '#include "shape.h"\nint f(Shape &s) { %s }\n'
        self.twins("Shape::id", {"shape.h": header, "a.cpp": CIRCLE, "b.cpp": call % "return s.id();"},
                   {"b.cpp": call % "s.id(); return 0;"}, 7, "b.cpp:2")

    def test_recursion_that_must_be_inlined(self):
        code = "struct A { virtual ~A() {} %s virtual int f(int n) { return n ? f(n - 1) : 0; } };\n"
        self.twins("A::f", {"a.cpp": code % ""}, {"a.cpp": code % "__attribute__((always_inline))"}, 7, "a.cpp:1")

    def test_a_comment_invites_overriding(self):
        def commented(words):
            return SHAPE.replace("  virtual int id", f"  // {words}\n  virtual int id")
        self.twins("Shape::id", {"shape.h": commented("The number of the shape."), "a.cpp": CIRCLE},
                   {"shape.h": commented("Override this to number your shapes.")}, 8, "shape.h:5")

    def test_show_lists_the_evidence(self):
        self.shapes().write({"unbuilt/w.cpp": '#include "shape.h"\nauto member = &Shape::id;\n'})
        said = self.project.vtidy("show", "Shape").stdout
        self.assertIn("Fix of vtidy-never-overridden for Shape::id: unsafe", said)
        self.assertRegex(said, r"5\. every new reference links +shown")
        self.assertRegex(said, r"6\. nothing else observes the vtable +not shown: .*\(unbuilt/w.cpp:2\)")

    def test_the_summary_counts_fixes_in_installed_headers(self):
        self.project.write({"shape.h": SHAPE, "a.cpp": CIRCLE, "CMakeLists.txt":
                            "cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\nadd_library(a a.cpp)\n"
                            "install(FILES shape.h DESTINATION include)\n"})
        self.project.run("cmake", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        self.assertIn("1 of the fixes edits installed headers", self.project.vtidy("fix", "--closed-world").stderr)


class Module(TestCase):
    def tidy(self, *arguments):
        return self.project.run(TIDY, f"--load={BUILD}/lib/vtidy.so", "--header-filter=.*",
                                "--checks=-*,vtidy-never-overridden", "a.cpp", *arguments).stdout

    def test_no_fix_is_made_from_a_stale_index(self):
        self.shapes(b="").vtidy("index")
        self.tidy("--export-fixes=fresh.yaml")
        self.assertIn("ReplacementText", self.project.read("fresh.yaml"))
        self.project.write({"b.cpp": OVERRIDE})
        os.utime(self.project.root / "b.cpp", (1, 1))
        self.assertIn("the index is stale", self.tidy("--fix", "--fix-notes", "--export-fixes=stale.yaml"))
        self.assertNotIn("ReplacementText", self.project.read("stale.yaml"))
        self.assertEqual(self.project.read("shape.h"), SHAPE)

    def test_an_unsafe_fix_is_exported_only_on_request(self):
        self.shapes(b='#include "shape.h"\nauto member = &Shape::id;\n').vtidy("index")
        self.assertIn("unsafe fix: the address of 'Shape::id' is taken", self.tidy("--export-fixes=safe.yaml"))
        self.assertNotIn("ReplacementText", self.project.read("safe.yaml"))
        self.tidy("--export-fixes=all.yaml", "--fix-notes")
        self.assertIn("ReplacementText", self.project.read("all.yaml"))

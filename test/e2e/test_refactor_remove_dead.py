"""vtidy refactor remove-dead."""
from test_refactoring import RefactoringCase, before

B = "struct B {\n  virtual ~B() {}\n  virtual int live() { return 0; }\n  virtual int dead() { return 0; }\n};\n"
CUT = B.replace("  virtual int dead", "-  virtual int dead")
MAIN = "int main() { D d; B &b = d; return b.live(); }\n"
HELPER = "static int helper() { return 1; }\n"

STORE = {
    "store.h": """struct Store {
  virtual ~Store() = default;
  /// Counts.
  virtual int size() const;
-  /// Sums,
-  /// and scrambles.
-  virtual int checksum() const;
};
class Cold : public Store {
-private:
-  /** It is private. */
-  int checksum() const override { return 0; }
-
public:
  int size() const override { return 1; }
};
struct Warm : Store {
-  using Store::checksum;
};
""",
    "store.cpp": """#include "store.h"

-static const int salt = 17;
-static int scramble(int n);
static int doubled(int n) { return 2 * n; }

-namespace {
-int fold(int n) { return scramble(n) % 251; }
-}  // namespace
-
int Store::size() const { return doubled(3); }
-
-int Store::checksum() const {
-  return fold(doubled(3));
-}
-
-static int scramble(int n) { return n * salt; }
""",
    "main.cpp": """#include "store.h"
extern "C" int printf(const char *, ...);
static int scramble(const Store &s) { return s.size(); }
int main() { printf("%d %d", scramble(Warm()), scramble(Cold())); }
"""}


def dead_uses(outside, use, live="return 0;", inside=""):
    """D::dead has the body `use`, and stays."""
    return (B + outside + f"class D : public B {{\n{inside}public:\n  int dead() override {{ {use} }}\n"
            f"  int live() override {{ {live} }}\n}};\n" + MAIN)


def goes(outside, use):
    return CUT + outside + f"struct D : B {{\n-  int dead() override {{ {use} }}\n}};\n" + MAIN


CHANGES = {
    "within a line": "struct B { virtual ~B() {} [-virtual void dead() {} -]virtual int live() { return 0; } };\n"
                     "struct D : B { [-void dead() override {} -]};\n" + MAIN,
    "a using that still has an overload": CUT.replace("};", "  int dead(int);\n};")
    + "struct D : B { using B::dead; };\n" + MAIN,
    "a helper that runs by itself": goes("__attribute__((constructor)) static void init() {}\n", "init(); return 0;"),
    "a file-local operator": goes("struct Z {};\n-static int operator+(Z, Z) { return 1; }\n", "return Z() + Z();"),
    "CRLF": goes("", "return 1;").replace("\n", "\r\n"),
    "a licence": {
        "b.h": CUT + "struct D : B {\n-  int dead() override;\n};\n", "a.cpp": '#include "b.h"\n' + MAIN,
        "d.cpp": '// Copyright Acme.\n-static const int k = 3;\n#include "b.h"\n-\n-int D::dead() { return k; }\n'},
    "comments and sections": """struct B {
  virtual ~B() {}
  virtual int live() { return 0; }  // The live one,
                                    // continued.
-
-  /**
-   * Doc.
-   */
-  virtual int dead() { return 0; }  // Trailing,
-                                    // and more.
-
-  // ---- Section: IO ----
-
-  virtual void io() {};

-protected:
-  // Steps
-  virtual void h1() {}
-  virtual void h2() {}
-
private:
  int keep() { return 1; }
-  /// @name Group
-  /// @{
-  virtual void grouped() {}
-  /// @}
};

struct D : B {
  // B overrides:
-  int dead() override;
  int live() override { return 0; }
-
-public:
-#ifndef NO_IO
-  void io() override {}
-#endif
};

-int D::dead() { return 1; }
-
""" + MAIN,
    "a banner that names it": CUT + """struct D : B {
-  int dead() override;
};

-//------------------------
-// D::dead
-//------------------------
-
-int D::dead() { return 1; }
-
""" + MAIN,
    "a group whose name has a backslash": CUT + """struct D : B {
  int n = 0;
-  /// \\name Group
-  /// @{
-  int dead() override { return 1; }
-  /// @}
};
""" + MAIN,
    "comments in pairs, and below": """struct B {
  virtual ~B() {}
  virtual int live() { return 0; }

-  // clang-format off
-  virtual int table() { return 1; }
-  // clang-format on
-
  // NOLINTBEGIN(foo)
-  virtual int quiet() { return 1; }
  int a = 0;
  // NOLINTEND(foo)
-  virtual int below() { return 1; }
-  ///< From below.
-  virtual int block() { return 1; } /* Trailing
-     block. */
  int z = 0;
};
struct D : B {};
""" + MAIN,
}

HERE = HELPER.replace("\n", "  // HERE\n")
DECLINES = [
    ("code that stays names it", B + "struct D : B {};\nint unused(B &b) { return b.dead(); }  // HERE\n" + MAIN),
    ("the private field 'n' would be unused", dead_uses("", "return n;", inside="  int n = 0;  // HERE\n")),
    ("'B' would no longer be abstract", """struct B {  // HERE
  virtual int live() { return 0; }
  virtual int dead() = 0;
};
struct D : B { int dead() override { return 1; } };
""" + MAIN),
    ("'B::Live' may be there to make a misspelt override an error",
     "class B {\n  struct SayLive {};\n  virtual SayLive *Live() { return nullptr; }  // HERE\n"
     "public:\n  virtual int live() { return 0; }\n};\nstruct D : B {};\n" + MAIN),
    ("'B' would stop being polymorphic",
     "struct B { virtual int dead() { return 0; } };  // HERE\nint main() { B b; }\n"),
    ("the comment on 'B::dead' invites overriding",
     B.replace("0; }\n};", "0; }  // HERE\n};").replace("  virtual int dead", "  // A hook.\n  virtual int dead")
     + "struct D : B {};\n" + MAIN),
    ("'a' would have to go, but its text cannot be cut out",
     dead_uses("static int a = 1, b = 2;  // HERE\n", "return a;", "return b;")),
    ("'dead' would have to go, but its text cannot be cut out",
     B + "#define DEAD int dead() override { return 1; }\nstruct D : B { DEAD };  // HERE\n" + MAIN),
    ("'helper' would be unused, but code that was not compiled needs it",
     dead_uses(HELPER, "return helper();", "\n#ifdef X\nreturn helper();  // HERE\n#endif\nreturn 0;")),
    ("in another configuration 'helper' may be left unused",
     dead_uses(HERE, "return helper();", "\n#ifndef X\nreturn helper();\n#endif\nreturn 0;")),
    ("in another configuration 'helper' may be left unused",
     dead_uses("#define CHECK(x) (void)(x)\n" + HERE, "return helper();", "CHECK(helper()); return 0;")),
    ("'helper' would be unused, but code that was not compiled needs it",
     dead_uses("#define CHECK(x)\n" + HELPER, "return helper();", "CHECK(helper()); return 0; /* HERE */")),
    ("the private field 'n' would be unused",
     dead_uses("", "return n;", "\n#ifndef X\nreturn n;\n#endif\nreturn 0;", "  int n = 0;  // HERE\n")),
    ("in another configuration a function may be left unused",
     dead_uses(f"#ifdef X\n{HERE}#endif\n", "\n#ifdef X\nreturn helper();\n#endif\nreturn 0;")),
    ("'D::dead' instantiates 'Entry<D>::id', which runs before main",
     dead_uses("int enrol();\ntemplate <class T> struct Entry { static inline int id = enrol(); };  // HERE\n",
               "return Entry<D>::id;")),
    ("'D::dead' instantiates 'twice<int>(int)' for other units",
     {"b.h": B + "template <class T> T twice(T);\nstruct D : B { int dead() override; };\n",
      "d.cpp": '#include "b.h"\ntemplate <class T> T twice(T t) { return t; }  // HERE\n'
               'int D::dead() { return twice(1); }\n',
      "a.cpp": '#include "b.h"\nint main() { D d; B &b = d; return b.live() + twice(0); }\n'}),
]


class RemoveDead(RefactoringCase):
    def test_a_family_goes_with_all_that_only_it_needs(self):
        self.start(STORE)
        done = self.changes("remove-dead")
        self.assertEqual(done.stdout, "removed 'Store::checksum'\nremoved 'Cold::checksum'\n")
        self.assertIn("2 methods and 20 lines removed; changed 2 files\n", done.stderr)
        self.assertEqual(self.output(), "6 1")

    def test_changes(self):
        self.each_changes(CHANGES, "remove-dead")

    def test_declines(self):
        self.each_declines(DECLINES, "remove-dead")

    def test_verification_stops_a_new_warning(self):
        self.start(dead_uses("static int h(int) { return 1; }\nstatic int h(long) { return 2; }\n"
                             "template <class T> int call(T x) { return h(x); }\n", "return h(1);", "return call(1L);"))
        self.assertRegex(self.refactor("remove-dead", status=1).stdout, "a.cpp:4: .*'B::dead'.*unused function 'h'")
        self.assert_texts(before)

    def test_a_path_selects_methods_but_not_their_definitions(self):
        self.start({"b.h": "struct B {\n  virtual ~B() {}\n-  virtual int dead();\n};\n",
                    "c.h": "struct C {\n  virtual ~C() {}\n  virtual void idle() {}\n};\n",
                    "a.cpp": '#include "b.h"\n#include "c.h"\n-int B::dead() { return 0; }\nint main() { B b; C c; }\n'})
        self.changes("remove-dead", "b.h")

    def test_what_the_check_does_not_report_stays(self):
        for name, text in (("suppressed", B.replace("0; }\n};", "0; }  // NOLINT\n};")),
                           ("named in uncompiled code", B + "#ifdef X\nint use(B &b) { return b.dead(); }\n#endif\n"),
                           ("defined in two branches", B.replace("dead() { return 0; }", "dead();")
                            + "#ifdef X\nint B::dead() { return 1; }\n#else\nint B::dead() { return 2; }\n#endif\n")):
            with self.subTest(name):
                self.start(text + "struct D : B {};\n" + MAIN)
                self.assertIn("nothing to do", self.refactor("remove-dead").stderr)
                self.assert_texts(before)

"""vtidy refactor make-virtual."""
from test_refactoring import RefactoringCase, before

B = "struct B { virtual ~B() {} int f() const { return 0; } };\n"
MADE = B.replace("int f", "{+virtual +}int f")
PLAIN = "struct B { int f() const { return n; } int n = 0; };\nstruct D : B { int f() const { return 1; } };\n"

ANIMALS = {
    "animal.h": "struct Animal {\n  virtual ~Animal() = default;\n  {+virtual +}int legs() const;\n};\n",
    "census.cpp": """#include "animal.h"
int Animal::legs() const { return 0; }
int count(const Animal &a) { return a.legs(); }
""",
    "main.cpp": """#include "animal.h"
extern "C" int printf(const char *, ...);
int count(const Animal &);
struct Bird : Animal { int legs() const{+ override+}; };
int Bird::legs() const { return 2; }
struct Mammal : Animal {};
class Horse : public Mammal { int legs() const{+ override+} { return 4; } };
struct Table { int legs() const { return 3; } };
int main() {
  struct Ant : Animal { int legs() const{+ override+} { return 6; } } ant;
  printf("%d %d %d %d", count(Bird()), count(Horse()), count(ant), Table().legs());
}
"""}

CHANGES = {
    "no hider": MADE,
    "a covariant result": """struct B { virtual ~B() {} {+virtual +}B *f() { return this; } };
struct D : B { D *f(){+ override+} { return this; } };
""",
    "a stricter exception specification, and the same default": """struct B {
  virtual ~B() {}
  {+virtual +}void f(int = 1) {}
};
struct D : B { void f(int = 1) noexcept{+ override+} {} };
""",
    "the hider's class is marked throughout": """struct A { virtual ~A() {} virtual void g() {} };
struct B : A { {+virtual +}void f() {} };
struct D : B { void f(){+ override+} {} [-virtual -]void g(){+ override+} {} };
""",
    "a first vtable": """struct B { {+virtual +}int f() const { return 0; } };
struct D : B { int f() const{+ override+} { return 1; } };
""",
}


def pair(base, hider):
    return f"struct B {{ virtual ~B() {{}} {base} }};\nstruct D : B {{ {hider} }};  // HERE\n"


DECLINES = [
    ("the return type of 'D::f' does not fit", pair("int f();", "long f();")),
    ("the exception specification of 'D::f' does not fit", pair("int f() noexcept;", "int f();")),
    ("'D::f' has another default argument", pair("int f(int = 1);", "int f(int = 2);")),
    ("'D::f' is static", pair("int f();", "static int f();")),
    *((f"'B::f' {reason}", f"struct B {{ virtual ~B() {{}} {method} }};  // HERE\n") for reason, method in (
        ("is static", "static int f();"), ("is a template", "template <class T> int f(T);"),
        ("is constexpr", "constexpr int f() { return 0; }"), ("deduces its result", "auto f() { return 0; }"),
        ("is deleted", "int f() = delete;"))),
    ("its declaration comes from a macro", "#define F int f();\nstruct B { virtual ~B() {} F };  // HERE\n"),
    ("a constructor of 'B' reaches the method", {
        "b.h": "struct B { B(); virtual ~B() {} void init(); void f() {} };\nstruct D : B { void f() {} };\n",
        "a.cpp": '#include "b.h"\nB::B() { init(); }  // HERE\n',
        "b.cpp": '#include "b.h"\nvoid B::init() { f(); }\n'}),
    ("a destructor of 'B' reaches the method",
     "struct B { virtual ~B() { f(); } void f() {} };  // HERE\nstruct D : B { void f() {} };\n"),
    ("'D::f' reaches the base's version, and would then call itself",
     pair("void f() {} void g() { f(); }", "void f() { g(); }")),
    ("compilers would warn that a 'B' is deleted", PLAIN + "void drop(B *b) { delete b; }  // HERE\n"),
    ("code may rely on the layout of 'B'", PLAIN + """void decode(void *, unsigned long);
int receive() { D d; decode(&d, sizeof d); return d.f(); }  // HERE
"""),
    ("which would no longer start where a 'B' does", """struct A { int n; };
struct B : A { void f() {} };
void drop(A *a) { delete a; }  // HERE
"""),
    ("outside code may rely on its layout", {
        "include/b.h": "struct B { int f() const { return 0; } };  // HERE\n", "a.cpp": '#include "include/b.h"\n'}),
    ("code that was not compiled may hide 'B::f'", {
        "b.h": B, "a.cpp": '#include "b.h"\n',
        "unbuilt/w.cpp": '#include "../b.h"\nstruct W : B { void f() const {} };  // HERE\n'}),
    *(("code that was not compiled may hide 'B::f'", B + code) for code in (
        "struct D : B {\n#ifdef X\n  static int f();  // HERE\n#endif\n};\n",
        "struct D : B {\n#ifdef X\n  int f();  // HERE\n#else\n  int f() const;\n#endif\n};\n",
        "#ifdef X\nstruct E : B { long f() const; };  // HERE\n#endif\n")),
]

TRACKS = "".join(f"namespace {name} {{ struct Track {{ virtual ~Track() {{}} {mark}int length(); }}; }}\n"
                 for name, mark in (("audio", "{+virtual +}"), ("video", "")))


class MakeVirtual(RefactoringCase):
    def test_changes(self):
        self.each_changes(CHANGES, "make-virtual", "B::f")

    def test_declines(self):
        self.each_declines(DECLINES, "make-virtual", "B::f")

    def test_calls_change_and_are_listed(self):
        self.start(ANIMALS)
        done = self.changes("make-virtual", "Animal::legs")
        self.assertRegex(done.stdout, r"^census.cpp:3: this call may now run '.*::legs'\n$")
        self.assertIn("'Animal::legs' made virtual, with 3 overrides; 1 call may change; changed 2 files\n", done.stderr)
        self.assertEqual(self.output(), "2 4 6 3")

    def test_a_destructor(self):
        self.start("struct B { {+virtual +}~B() {} };\nstruct D : B { ~D() {} };\nint main() { B *b = new D; delete b; }\n")
        self.changes("make-virtual", "B::~B")

    def test_a_hider_that_cannot_be_marked_is_named(self):
        self.start("""struct A { virtual ~A() {} virtual int g() { return 0; } };
struct B : A { {+virtual +}int f() const { return 0; } };
struct D : B {
  int f() const { return 1; }
#ifdef X
  int g() { return 1; }
#endif
};
""")
        self.assertIn("a.cpp:4: 'D::f' overrides it, but 'override' would not suit every build",
                      self.changes("make-virtual", "B::f").stdout)

    def test_a_signature_picks_an_overload(self):
        overloads = ("int f(int);", "int f(int) const;", "int f(size, const Name &name);", "int f(unsigned n);",
                     "int operator()(int);")
        for name, picked in (("f(int)", 0), ("f(int) const", 1), ("f(size, const Name &)", 2),
                             ("f(unsigned long, const app::Name&)", 2), ("f(unsigned)", 3), ("operator()", 4)):
            with self.subTest(name):
                body = "".join("  " + "{+virtual +}" * (i == picked) + each + "\n" for i, each in enumerate(overloads))
                self.start("typedef unsigned long size;\nnamespace app { struct Name {}; }\nusing app::Name;\n"
                           "struct B {\n  virtual ~B() {}\n" + body + "};\n")
                self.changes("make-virtual", f"B::{name}")

    def test_an_attribute_before_the_method(self):
        self.start("""namespace ns {
struct B {
  virtual ~B() {}
  [[nodiscard]] {+virtual +}inline int f(const char *s, unsigned n);
  int f(int);
};
inline int B::f(const char *, unsigned) { return 0; }
}
struct D : ns::B { int f(const char *, unsigned){+ override+} { return 1; } };
""")
        self.changes("make-virtual", "ns::B::f(const char*, unsigned)")

    def test_an_unknown_or_ambiguous_name_gets_candidates(self):
        self.start(TRACKS + "struct Body { int f(int); int f(long) const; };\n")
        overloads = r"\n  ::Body::f\(int\)  \(a.cpp:3\)\n  ::Body::f\(long\) const  \(a.cpp:3\)\n"
        for name, said in (
                ("Track::length", r"ambiguous.*\n  ::audio::Track::length\(\)  \(a.cpp:1\)\n  ::video::Track::length"),
                ("Body::f", "ambiguous.*" + overloads),
                ("Body::f(char)", "no method is named.*" + overloads),
                ("Body::g", "no method is named 'Body::g'.*" + overloads),
                ("Bodi::f", "no class is named 'Bodi'.*'Body'")):
            with self.subTest(name):
                self.assertRegex(self.refactor("make-virtual", name, status=2).stderr, said)
                self.assert_texts(before)
        self.changes("make-virtual", "audio::Track::length")

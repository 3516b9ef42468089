"""vtidy refactor drop-vtable."""
from test_refactoring import RefactoringCase, after, before

B = "struct B { virtual ~B() = default; virtual int f() const { return 0; } };\n"
DROPPED = B.replace("virtual ", "[-virtual -]")
D = "struct D : B { ~D() override; };\n"
DELETE = "may delete a 'B', test its type or rely on its layout"

POINTS = {
    "point.h": """struct Point {
  [-virtual -]~Point();
-  virtual
  int sum() const;
  int x = 1, y = 2;
};
struct Pixel : Point {
  ~Pixel()[- override-];
  [-virtual -]int shade() const[- final-] { return 7; }
};
struct Marker final : Point {
  [-virtual -]~Marker()[- override-] = default;
};
""",
    "main.cpp": """#include "point.h"
extern "C" int printf(const char *, ...);
Point::~Point() { printf(" point"); }
int Point::sum() const { return x + y; }
Pixel::~Pixel() { printf(" pixel"); }
int main() { Marker m; Pixel p; printf("%d %d", m.sum(), p.shade()); }
"""}

DECLINES = [
    ("'D::f' overrides a method", B + "struct D : B { int f() const override; };  // HERE\n"),
    ("'D::g' is pure", B + "struct D : B { virtual void g() = 0; };  // HERE\n"),
    ("'D' needs a vtable for its virtual base", B + "struct D : virtual B {};  // HERE\n"),
    ("an object may be deleted through its base 'B'", {
        "b.h": B, "d.cpp": '#include "b.h"\n' + D + "B *make() { return new D; }\n",
        "a.cpp": '#include "b.h"\ntemplate <class T> struct Owner { T *p; ~Owner() { delete p; } };  // HERE\n'
                 "B *make();\nint main() { Owner<B> owner{make()}; }\n"}),
    ("the dynamic type of a 'B' is asked for", B + D + "D *down(B *b) { return dynamic_cast<D *>(b); }  // HERE\n"),
    ("the dynamic type of a 'B' is asked for",
     B + "namespace std { class type_info; }\nconst void *type(B &b) { return &typeid(b); }  // HERE\n"),
    ("code may rely on the layout of 'B'", B + "void *table(B *b) { return *reinterpret_cast<void **>(b); }  // HERE\n"),
    (DELETE, B + D + "void drop(B *b) {\n#ifdef X\n  delete b;  // HERE\n#endif\n}\n"),
    (DELETE, {"b.h": B + D + "B *make();\n", "a.cpp": '#include "b.h"\nB *make() { return new D; }\n',
              "unbuilt/w.cpp": '#include "../b.h"\nvoid run() { auto *p = make(); delete p; }  // HERE\n'}),
    ("in another configuration 'B' has a method with 'virtual'",
     "struct B {\n  virtual ~B() {}\n#ifdef X\n  virtual void g();  // HERE\n#endif\n};\n"),
    ("compilers would warn that a variable is unused", B + "void use() {\n  B b;  // HERE\n}\n"),
    *(("GCC would warn that a variable is uninitialized",
       "struct B { virtual ~B() = default; virtual int f() const { return 0; } int x; };\n"
       f"int main() {{ B b; {use} }}  // HERE\n") for use in ("return b.f();", "B c(b); return c.f();")),
]


class DropVtable(RefactoringCase):
    def test_any_class_names_its_whole_hierarchy(self):
        for name in ("Point", "Marker"):
            with self.subTest(name):
                self.start(POINTS)
                done = self.changes("drop-vtable", name)
                self.assertIn("point.h:1: 'Point' shrinks from 16 to 8 bytes\n", done.stdout)
                self.assertIn("3 vtables dropped; changed 1 file\n", done.stderr)
        self.assertEqual(self.output(), "3 7 pixel point point")

    def test_declines(self):
        self.each_declines(DECLINES, "drop-vtable", "B")

    def test_with_no_name_the_others_are_not_declined(self):
        self.start(DROPPED + """namespace { struct Tax { [-virtual -]~Tax() {} int rate = 2; }; }
struct Shape { virtual ~Shape() {} virtual int sides() { return 0; } };
struct Square : Shape { int sides() override { return 4; } };
struct Scope { virtual ~Scope() = default; };
int price() { Scope scope; Tax tax; return tax.rate; }
""")
        self.assertNotIn("declined", self.changes("drop-vtable").stdout)

    def test_the_rest_is_written(self):
        self.start(DROPPED + "struct Pure { virtual void g() = 0; };  // HERE\nstruct Unnamed { virtual void h() {} };\n")
        self.declines("'Pure::g' is pure", "drop-vtable", "Pure", "B")

    def test_a_public_class_needs_a_closed_world(self):
        self.start({"include/b.h": DROPPED, "a.cpp": '#include "include/b.h"\n'})
        self.assertIn("include/b.h:1: declined 'B': 'B' may have unseen subclasses",
                      self.refactor("drop-vtable", "B", status=1).stdout)
        self.assert_texts(before)
        self.refactor("drop-vtable", "B", "--closed-world")
        self.assert_texts(after)

    def test_an_unknown_or_ambiguous_name_gets_candidates(self):
        self.start(DROPPED + f"namespace other {{ {B} }}\nstruct Shape {{}};\n")
        for name, said in (("B", r"ambiguous.*\n  ::B  \(a.cpp:1\)\n  ::other::B  \(a.cpp:2\)"),
                           ("Shapes", "no class is named 'Shapes'.*'Shape'")):
            with self.subTest(name):
                self.assertRegex(self.refactor("drop-vtable", "::B", name, status=2).stderr, said)
                self.assert_texts(before)
        self.changes("drop-vtable", "::B")

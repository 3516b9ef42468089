"""vtidy refactor add-override."""
from test_refactoring import RefactoringCase

B = "struct B { virtual ~B() {} virtual int f() const { return 0; } virtual void g() {} };\n"
NO_PLACE = "no place for 'override' is known to suit every build"
DONE = "struct Done : B { [-virtual -]int f() const{+ override+}; };\n"

CHANGES = {
    "not destructors, new methods or definitions": B + """struct D : B {
  virtual ~D();
  [-virtual -]int f() const{+ override+};
  void g(){+ override+} {}
  virtual void own();
};
int D::f() const { return 1; }
""",
    "already marked": B + "struct D : B { [-virtual -]int f() const override; [-virtual -]void g() final; };\n",
    "after the declarator": B + """struct D : B {
  auto f() const noexcept -> int{+ override+};
  [-virtual -]void g(){+ override+} = 0;
};
""",
    "a template whose base is known": B + """template <class T> requires(sizeof(T) > 1)
struct D : B { [-virtual -]int f() const{+ override+} { return sizeof(T); } };
D<int> d;
""",
    "a local class": B + "void use() { struct L : B { void g(){+ override+} {} } l; l.g(); }\n",
    "a line with only virtual": B + "struct D : B {\n-  virtual\n  int f() const{+ override+} { return 1; }\n};\n",
    "CRLF and odd spacing": (B + """struct D:B{
    int   spare ( )  const{return 0 ;}   // odd
-    virtual
    void g(){+ override+};
    [-virtual -]int f() const{+ override+};
};
""").replace("\n", "\r\n"),
    "the project's macro": """#if __cplusplus >= 201103L
#define KIT_OVERRIDE override
#else
#define KIT_OVERRIDE
#endif
""" + B + """struct C : B { int f() const KIT_OVERRIDE; void g() KIT_OVERRIDE; };
struct D : B { [-virtual -]int f() const{+ KIT_OVERRIDE+}; };
""",
}

DECLINES = [
    ("in 'M<N>' it overrides nothing", B + DONE + """struct N {};
template <class T> struct M : T { void g() {} };  // HERE
M<B> b; M<N> n;
"""),
    ("Clang would warn that 'M::h' does not say 'override' too", B + """struct Full : B { virtual void h() {} };
template <class T> struct M : T {
  void g() {}
  void h() {}  // HERE
};
M<B> b; M<Full> full;
"""),
    ("in another configuration it may override nothing", B + DONE + """struct Sink {
  virtual ~Sink() {}
#ifndef SMALL
  virtual int flush() { return 0; }
#endif
};
struct Buffer : Sink { int flush(); };  // HERE
"""),
    ("may have a method that overrides and does not say so", B + """struct D : B {
  int f() const;
#ifdef X
  void g();  // HERE
#endif
};
"""),
    ("in another configuration it may override nothing", B + """#ifdef X
#define CONST
#else
#define CONST const
#endif
struct D : B { using B::f; int f() CONST; };  // HERE
"""),
    (NO_PLACE, B + "typedef void F();\nstruct D : B { F g; };  // HERE\n"),
    (NO_PLACE, """struct B { virtual ~B() {} virtual int (&j())[2] = 0; };
struct D : B { int (&j())[2]; };  // HERE
"""),
    (NO_PLACE, B + """struct D : B {
#ifdef X
  int h() const
#else
  int f() const  // HERE
#endif
  { return 2; }
};
"""),
    ("a macro declares it", B + "#define METHOD void g();\nstruct D : B { METHOD };  // HERE\n"),
]


class AddOverride(RefactoringCase):
    def test_changes(self):
        self.each_changes(CHANGES, "add-override")

    def test_declines(self):
        self.each_declines(DECLINES, "add-override")

    def test_the_summary(self):
        self.start(CHANGES["not destructors, new methods or definitions"])
        self.assertIn("'override' added to 2 methods, 'virtual' dropped from 1; changed 1 file\n",
                      self.refactor("add-override").stderr)

    def test_a_header_that_a_cxx98_unit_includes(self):
        self.start({"b.h": B + "struct Old : B { virtual void g(); };  // HERE\n",
                    "old.cpp": '#include "b.h"\n', "new.cpp": '#include "b.h"\n' + DONE})
        self.project.commands(("old.cpp", "c++ -std=c++98 -c old.cpp"), ("new.cpp", "c++ -std=c++17 -c new.cpp"))
        self.declines("C++98", "add-override")

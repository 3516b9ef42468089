"""`vtidy linked`, `show` and `interfaces`, against the real linker and Clang's own dumps."""
import json
import re

from harness import CLANG, TestCase

GADGETS = """volatile int sink;
struct BaseGadget { BaseGadget(); virtual void whirr(); };
struct OfficeGadget : BaseGadget { void whirr() override; void buzz(); virtual void pop(); };
struct KitchenGadget : BaseGadget { void whirr() override; };
struct OfficeManager { OfficeGadget *gadget; void instantiateGadget(); virtual void operate(OfficeGadget *g); };
BaseGadget::BaseGadget() { sink = 1; }
void BaseGadget::whirr() { sink = 2; }
void OfficeGadget::whirr() { sink = 3; }
void OfficeGadget::buzz() { sink = 4; }
void OfficeGadget::pop() { sink = 5; }
void KitchenGadget::whirr() { sink = 6; }
void OfficeManager::instantiateGadget() { gadget = new OfficeGadget; }
void OfficeManager::operate(OfficeGadget *g) {
  g->whirr();
#if STEP >= 2
  g->buzz();
#endif
}
int main() {
  KitchenGadget x;
  OfficeManager m;
#if STEP >= 3
  m.instantiateGadget();
#endif
}
"""
GC = ["-O0", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"]


class Linked(TestCase):
    def linked(self, *arguments):
        return json.loads(self.project.vtidy("linked", "--format=json", *arguments, status=0).stdout)

    def test_it_agrees_with_gnu_ld(self):
        for step in (1, 2, 3):
            self.project.create({"a.cpp": GADGETS}, f"-DSTEP={step}")
            self.project.run("g++", "-fuse-ld=bfd", *GC, f"-DSTEP={step}", "a.cpp")
            symbols = self.project.run("nm", "a.out").stdout.split()
            functions = self.linked()["functions"]
            self.assertEqual(len(functions), 9)
            for f in functions:
                self.assertEqual(f["linked"], any(name in symbols for name in f["symbols"]), (step, f))

    def test_rankings_and_chains(self):
        self.project.create({"a.cpp": GADGETS}, "-DSTEP=2")
        self.project.run("g++", *GC, "-DSTEP=2", "a.cpp")
        sizes = {name: int(size, 16) for size, name in re.findall(r"\w+ (\w+) T (.*)", self.project.run(
            "nm", "-CS", "a.out").stdout)}
        result = self.linked("--binary=a.out")
        top = result["deadwood"][0]
        self.assertEqual((top["name"], top["drags"]), ("OfficeManager::operate(OfficeGadget *)", ["OfficeGadget::buzz()"]))
        self.assertEqual(top["bytes"], sizes["OfficeManager::operate(OfficeGadget*)"] + sizes["OfficeGadget::buzz()"])
        self.assertEqual([entry["name"] for entry in result["notVirtual"]], ["OfficeGadget::buzz()"])
        self.assertRegex(self.project.vtidy("linked", "--why=buzz").stdout,
                         r"(?s)main\(\).*vtable of OfficeManager.*operate.*buzz")

    def test_a_finding_says_where_dropping_virtual_pulls_code_in(self):
        self.project.create({"a.cpp": GADGETS.replace("g->buzz", "g->pop")}, "-DSTEP=2")
        pulls = [f["name"] for f in self.project.report("--checks=vtidy-dead-virtual")["findings"]
                 if "make the linker keep it" in f["message"]]
        self.assertEqual(pulls, ["OfficeGadget::pop"])

    def test_only_code_that_is_emitted_pulls_in_a_librarys_object(self):
        def pulled(main):
            self.project.write({"m.cpp": '#include "k.h"\n' + main})
            self.project.run("sh", "-c", "g++ -c k.cpp m.cpp && ar rc lib.a k.o && g++ m.o lib.a -o app")
            linked = "enrol" in self.project.run("nm", "app").stdout
            self.assertEqual(" is linked" in self.project.vtidy("linked", "--entry=m.cpp", "--why=enrol").stdout, linked)
            return linked

        self.project.write({"k.h": "struct K { virtual void key(); virtual void other(); };\n"
                                   "inline void use() { K().other(); }",
                            "k.cpp": '#include "k.h"\nvoid K::other() {}\nint enrol() { return 1; }\n'
                                     'int enrolled = enrol();'})
        self.project.commands(("k.cpp", "g++ -c k.cpp -o lib.dir/k.o"), ("m.cpp", "g++ -c m.cpp -o app.dir/m.o"))
        self.assertFalse(pulled("int main() {}"))
        self.assertTrue(pulled("void K::key() {}\nint main() {}"))

    def test_entry_picks_one_main(self):
        self.project.create({"a.cpp": "void a(); int main() { a(); }", "b.cpp": "void b(); int main() { b(); }",
                             "lib.cpp": "void a() {} void b() {}"})
        self.assertEqual({(f["name"], f["file"]) for f in self.linked("--entry=b.cpp")["functions"] if f["linked"]},
                         {("main()", "b.cpp"), ("b()", "lib.cpp")})


CLASSES = """struct A { virtual ~A() {} virtual void f() {} char a; };
struct B { virtual int g(int) const { return 0; } double b; };
struct Single : A { void f() override {} virtual void h() {} int s; };
struct Multiple : A, B { int g(int) const override { return 1; } short m; };
struct Left : virtual A { void f() override {} int l; };
struct Right : virtual A { virtual void r() {} char x; };
struct Diamond : Left, Right { void r() override {} long d; };
Single one; Multiple two; Diamond three;
"""


class Show(TestCase):
    def test_layouts_and_slots_agree_with_clang(self):
        self.project.create({"a.cpp": CLASSES})
        dump = self.project.run(CLANG, "-c", "a.cpp", "-Xclang", "-fdump-record-layouts", "-Xclang",
                                "-fdump-vtable-layouts").stdout
        for name in ("Single", "Multiple", "Diamond"):
            shown = self.project.vtidy("show", name, status=0).stdout
            layout, *tables = shown.split("Object layout: ")[1].split("Vtable of")
            record, size, align = re.search(rf"(?s) 0 \| struct {name}\n(.*?)\[sizeof=(\d+).*?align=(\d+)", dump).groups()
            self.assertIn(f"size {size}, alignment {align}", layout)
            self.assertEqual(
                [(offset, what.split()[-1]) for offset, what in re.findall(r"(?m)^ +(\d+) +(?:\d+ +)?([a-z].*)", layout)],
                [(offset, re.search(r"(\w+)( vtable pointer\)| \(.*\))?$", what)[1])
                 for offset, what in re.findall(r"(\d+) \| +(.*)", record)])
            vtable = re.search(rf"(?s)Vtable for '{name}'.*?\n\n", dump)[0]
            self.assertEqual(
                [(re.findall(r"by (\w+)", row)[-1], "~" if "destructor" in row else re.search(r"(\w)\(", row)[1])
                 for table in tables for row in table.splitlines()[1:] if row],
                re.findall(r"\| (?:\w+ )?(\w+)::(~|\w)", vtable))

    def test_padding_openness_and_the_graph(self):
        self.project.create({"include/a.h": CLASSES, "a.cpp": '#include "include/a.h"'})
        shown = self.project.vtidy("show", "Single").stdout
        self.assertRegex(shown, r" 9 +3 +\(padding\)")
        self.assertIn("open: in a public header (include/a.h)", shown)
        self.assertIn("closed", self.project.vtidy("show", "Single", "--closed-world").stdout)
        self.assertIn('"Left" -> "A" [style=dashed];', self.project.vtidy("show", "A", "--format=dot").stdout)
        self.assertIn("did you mean 'Single'", self.project.vtidy("show", "Singel", status=2).stderr)


class Interfaces(TestCase):
    # Snapshots as each released format version wrote them. All must stay readable.
    RELEASED = ['{"interfaces": {"Api": [["void a()", "void b(int)", "void c()"]]}, "version": 1}',
                '{"interfaces": {"Api": {"bases": [], "vtables": [{"of": "Api", "slots": ["void a()", "void b(int)", '
                '"void c()"]}]}}, "version": 2}']

    def declare(self, *methods):
        self.project.create({"include/api.h": "struct Api {" + "".join(f"virtual void {m} = 0;" for m in methods) + "};",
                             "a.cpp": '#include "include/api.h"\nstruct Own { virtual void f(); };'})

    def test_version_1_has_a_covariant_slot_under_the_result_of_the_base(self):
        self.project.create({"include/api.h": "struct X { virtual ~X(); long x; }; struct Y { long y; };"
                                              " struct XY : X, Y {};"
                             "struct A { virtual Y *get(); }; struct B : A { XY *get(); };",
                             "a.cpp": '#include "include/api.h"',
                             "abi.json": '{"interfaces": {"B": [["Y * get()", "Y * get()"]]}, "version": 1}'})
        self.assertIn("0 breaking changes", self.project.vtidy("interfaces", "--against=abi.json", status=0).stderr)

    def test_each_change_is_named(self):
        self.declare("a()", "b(int)", "c()")
        self.project.vtidy("interfaces", "--write=abi.json", status=0)
        self.assertEqual(json.loads(self.project.read("abi.json")), json.loads(self.RELEASED[-1]))
        for snapshot in self.RELEASED:
            self.project.write({"abi.json": snapshot})
            for methods, status, said in (
                    ("a() b(int) c()", 0, ""),
                    ("a() b(int)", 1, "'void c()' was removed"),
                    ("b(int) a() c()", 1, "'void a()' moved from slot 0 to slot 1"),
                    ("a() x() b(int) c()", 1, "'void x()' was inserted at slot 1"),
                    ("a() b(long) c()", 1, "from 'void b(int)' to 'void b(long)'"),
                    ("a() b(int) c() d()", 0, "'void d()' was appended at slot 3, which breaks only outside subclasses")):
                self.declare(*methods.split())
                self.assertIn(said, self.project.vtidy("interfaces", "--against=abi.json", status=status).stdout)

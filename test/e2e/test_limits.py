"""Large shapes must work, and those past a limit must be refused."""
from benchmark import measure
from harness import VTIDY, TestCase


def chain(length):
    calls = "".join(f"void f{i}(A *a) {{ f{i - 1}(a); }}\n" for i in range(1, length))
    return ("struct A { A(); virtual void v() = 0; };\nvoid f0(A *a) { a->v(); }\n"
            f"{calls}A::A() {{ f{length - 1}(this); }}\n")


class Limits(TestCase):
    def test_a_chain_of_ten_thousand_calls(self):
        self.project.create({"a.cpp": chain(10_000)})
        [finding] = self.project.report()["findings"]
        self.assertEqual(finding["severity"], "error")
        self.assertLess(len(finding["notes"]), 40)

    def test_thirty_stacked_diamonds_of_calls(self):
        calls = "".join(f"void l{i}(A *a) {{ f{i}(a); }} void r{i}(A *a) {{ f{i}(a); }}\n"
                        f"void f{i + 1}(A *a) {{ l{i}(a); r{i}(a); }}\n" for i in range(30))
        self.project.create({"a.cpp": "struct A { A(); virtual void v() {} };\nvoid f0(A *a) { a->v(); }\n"
                                      + calls + "A::A() { f30(this); }"})
        self.assertEqual(self.project.names("--checks=-*,*ctor"), ["A::A"])

    def test_thirty_stacked_diamonds_of_classes(self):
        levels = "".join(f"struct L{i} : virtual D{i} {{}}; struct R{i} : virtual D{i} {{}};\n"
                         f"struct D{i + 1} : L{i}, R{i} {{}};\n" for i in range(30))
        self.project.create({"a.cpp": "struct D0 { D0() { v(); } virtual void v() {} };\n" + levels})
        self.assertEqual(self.project.names("--time-limit=120", "--strict"), ["D0::D0", "D0::v"])

    def test_too_many_states_are_named_in_the_summary(self):
        calls = " ".join(f"step({i});" for i in range(100))
        self.project.create({"a.cpp": "struct A { A() { all(); } void all() { " + calls + " }\n"
                                      "void step(int n) { if (n == 99) v(); } virtual void v() = 0; };"})
        report = self.project.report()
        self.assertEqual([f["severity"] for f in report["findings"]], ["error"])
        self.assertEqual(report["summary"]["givenUpOn"], ["A::step"])
        self.assertIn("such as 'A::step'", self.project.vtidy("check", status=1).stderr)

    def test_a_hierarchy_past_the_limit(self):
        self.project.create({"a.cpp": "struct C0 { virtual void v(); };\n"
                                      + "".join(f"struct C{i + 1} : C{i} {{}};\n" for i in range(2001))})
        self.assertIn("the limit is 2000", self.project.vtidy("check", status=2).stderr)

    def test_a_file_past_the_limit(self):
        self.shapes(huge="")
        with open(self.project.root / "huge.cpp", "wb") as huge:
            huge.truncate(300 << 20)
        self.assertIn("huge.cpp", self.project.vtidy("check", "--strict", status=2).stderr)

    def test_memory_for_many_findings_does_not_depend_on_the_format(self):
        methods = "".join(f"virtual void m{i}();\n" for i in range(10))
        headers = {f"{i}.h": f"struct C{i} {{\n{methods}virtual void quiet(); // NOLINT\n}};\n" for i in range(1000)}
        self.project.create({**headers, "a.cpp": "".join(f'#include "{name}"\n' for name in headers)})
        self.project.vtidy("index")
        text = self.project.vtidy("check", status=1).stdout
        self.assertEqual((text.count("| virtual void m"), text.count("quiet")), (10_000, 0))
        peaks = {form: measure([VTIDY, "check", f"--format={form}", "--directory", self.project.root]).mebibytes
                 for form in ("github", "text", "json", "sarif")}
        # SARIF holds its text to learn its size, which adds a quarter. A JSON tree of the findings takes ten times.
        self.assertLess(peaks.pop("sarif"), 1.6 * min(peaks.values()), peaks)
        self.assertLess(max(peaks.values()), 1.3 * min(peaks.values()), peaks)

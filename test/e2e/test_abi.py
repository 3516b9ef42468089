"""Random hierarchies with virtual bases and covariant results.

The judges are Clang's dumps, and a caller that is compiled against the old header and run with a new library.
VTIDY_SEEDS=N tries more hierarchies.
"""
import copy
import os
import random
import re
from dataclasses import dataclass, field

from harness import CLANG, TestCase

RESULTS = "struct Pad { virtual ~Pad() {} long pad; }; struct Small { int n = 7; }; struct Wide : Pad, Small {};\n"


@dataclass
class Class:
    name: str
    # From each base's name to whether it is virtual.
    bases: dict
    # Those whose name starts with `get` return a pointer, and their overrides a covariant one.
    introduces: list
    has_data: bool
    overrides: list = field(default_factory=list)


def lineage(classes, name):
    return {name}.union(*(lineage(classes, base) for base in classes[name].bases))


def generate(pick):
    classes = {}
    for name in (f"C{number}" for number in range(pick.randint(4, 7))):
        bases = {}
        for base in pick.sample(list(classes), min(len(classes), pick.choice((0, 1, 2, 2)))):
            # A shared base must be virtual on every path, or a conversion would be ambiguous.
            shared = set().union(*(lineage(classes, other) for other in bases)) & lineage(classes, base)
            if not shared & {base, *bases} and all(int(each[1:]) % 2 == 0 for each in shared):
                bases[base] = int(base[1:]) % 2 == 0
        inherited = [m for base in bases for each in sorted(lineage(classes, base)) for m in classes[each].introduces]
        classes[name] = Class(
            name, bases, [f"{pick.choice(('get', 'run'))}{name}_{k}" for k in range(pick.randint(1, 2))],
            pick.random() < 0.5,
            sorted({m for m in inherited if inherited.count(m) > 1 or pick.random() < 0.3}))
    return classes


def mutate(classes, pick):
    classes = copy.deepcopy(classes)
    victim = pick.choice(list(classes.values()))
    pick.choice((lambda: victim.introduces.append("runNew"), lambda: victim.introduces.insert(0, "runNew"),
                 victim.introduces.reverse, lambda: setattr(victim, "bases", dict(reversed(victim.bases.items()))),
                 lambda: setattr(victim, "has_data", not victim.has_data)))()
    return classes


def header(classes):
    text = RESULTS
    for c in classes.values():
        body = f"long data{c.name} = 0;" * c.has_data
        for method in c.introduces + c.overrides:
            result = "Small *" if method in c.introduces else "Wide *"
            body += f" virtual {result if method.startswith('get') else 'void'} {method}();"
        clause = ", ".join("virtual " * virtual + base for base, virtual in c.bases.items())
        text += f"struct {c.name}{' : ' * bool(clause)}{clause} {{ {body} }};\n{c.name} *make{c.name}();\n"
    return text


def library(classes):
    text = '#include "include/api.h"\nextern "C" int puts(const char *);\n'
    for c in classes.values():
        for method in c.introduces + c.overrides:
            says = f'puts("{c.name}::{method}");'
            text += (f"auto {c.name}::{method}() -> {'Small' if method in c.introduces else 'Wide'} * "
                     f"{{ {says} return new Wide; }}\n"
                     if method.startswith("get") else f"void {c.name}::{method}() {{ {says} }}\n")
        text += f"{c.name} *make{c.name}() {{ return new {c.name}; }}\n"
    return text


def caller(classes):
    """Calls each method of each object, through the class itself and through the base that introduces it."""
    calls = (f"static_cast<{through} *>(make{name}())->{method}()"
             f"{'->n == 7 || (__builtin_trap(), 0)' * method.startswith('get')};"
             for name in classes for base in sorted(lineage(classes, name)) for method in classes[base].introduces
             for through in (name, base))
    return '#include "include/api.h"\nint main() {\n' + "\n".join(calls) + "\n}\n"


class Abi(TestCase):
    def write(self, classes):
        self.project.create({"include/api.h": header(classes), "lib.cpp": library(classes)})

    def compare_with_dump(self, classes):
        dump = self.project.run(CLANG, "-c", "lib.cpp", "-Xclang", "-fdump-vtable-layouts").stdout
        for name in classes:
            shown = self.project.vtidy("show", name, status=0).stdout
            vtable = re.search(rf"(?s)Vtable for '{name}'.*?\n\n", dump)[0]
            self.assertEqual(re.findall(r"(\w+)\(\) +introduced .*?(\w+)$", shown, flags=re.M),
                             [(method, owner) for owner, method in re.findall(r"\| [^(\n]*?(\w+)::(\w+)\(\)", vtable)])
            self.assertEqual(sorted(re.findall(r"(\d+) +8 +vtable pointer", shown)),
                             sorted(set(re.findall(r", (\d+)\) vtable address", vtable))))
            own = re.search(rf"(?s)VTable indices for '{name}'.*?\n\n", dump)[0]
            first = shown.split("Vtable of")[1]
            for index, result, method in re.findall(r"(\d+) \| (\w+) \*?\w+::(\w+)", own):
                if re.search(rf"(?m)^ +{index} .* introduced by {name}$", first):
                    self.assertRegex(first, rf"(?m)^ +{index} +{result} (\* )?{method}\(")

    def output(self):
        self.project.run("g++", "lib.cpp", "../caller.o", "-o", "../program")
        done = self.project.run("../program", status=tuple(range(-64, 1)))
        return done.returncode, done.stdout

    def check(self, seed):
        pick = random.Random(seed)
        classes = generate(pick)
        self.project = self.new_project()
        self.write(classes)
        self.compare_with_dump(classes)
        self.project.write({"../caller.cpp": caller(classes)})
        self.project.run("g++", "-I.", "-c", "../caller.cpp", "-o", "../caller.o")
        before = self.output()
        self.project.vtidy("interfaces", "--write=abi.json", status=0)
        for _ in range(3):
            self.write(mutate(classes, pick))
            done = self.project.vtidy("interfaces", "--against=abi.json")
            self.assertEqual(done.returncode == 1, self.output() != before, self.project.read("include/api.h") + done.stdout)

    def test_random_hierarchies(self):
        for seed in range(int(os.environ.get("VTIDY_SEEDS", 8))):
            with self.subTest(seed=seed):
                self.check(seed)


class Breaks(TestCase):
    def breaks(self, header, old, new, *flags):
        self.project.write({"include/i.h": header, "a.cpp": '#include "include/i.h"'})
        self.project.commands(*(("a.cpp", f"c++ {each} -c a.cpp") for each in ("", *flags)))
        self.project.vtidy("interfaces", "--write=abi.json", status=0)
        self.project.vtidy("interfaces", "--against=abi.json", status=0)
        self.project.write({"include/i.h": header.replace(old, new)})
        return self.project.vtidy("interfaces", "--against=abi.json", status=1).stdout

    def test_in_a_second_configuration(self):
        self.assertIn("'void a()' moved from slot 0 to slot 1", self.breaks(
            "struct I {\n#ifdef DBG\nvirtual void a(); virtual void b();\n#endif\nvirtual void c(); };",
            "a(); virtual void b", "b(); virtual void a", "-DDBG"))

    def test_a_template_base_that_loses_its_vtable(self):
        self.assertIn("'void a()' was removed", self.breaks(
            "template <class T> struct L { virtual void a(); void *x; }; struct P { virtual void p(); };"
            "struct C : P, L<int> {};",
            "virtual void a", "void a"))

    def test_virtual_bases_with_no_virtual_method(self):
        self.assertIn("virtual base 'V' moved", self.breaks(
            "struct V { int v; }; struct W { int w; }; struct A : virtual V, virtual W {};",
            "virtual V, virtual W", "virtual W, virtual V"))

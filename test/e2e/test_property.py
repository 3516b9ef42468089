"""Random hierarchies over several files, with the compiled program as the judge.

The program prints which method each virtual call runs, inside each constructor and on each finished
object. That tells what is overridden, and which constructor calls miss an override.
VTIDY_SEEDS=N tries more programs.
"""
import os
import random
import re

from harness import CLANG, TestCase


class Hierarchy:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lineage, self.visible, self.spelling, self.introduced = {}, {}, {}, {}
        self.files, self.sites, self.main = {}, {}, ""
        for number in range(self.random.randint(6, 10)):
            self.add_class(f"C{number}")
        includes = "".join(f'#include "{name}.h"\n' for name in self.lineage)
        self.files["main.cpp"] = f"{includes}int main() {{\n{self.main}}}\n"

    def add_class(self, name):
        pick = self.random
        bases = []
        for base in pick.sample(list(self.lineage), min(len(self.lineage), pick.choice((0, 1, 1, 2)))):
            if not any(base in self.lineage[other] or other in self.lineage[base] for other in bases):
                bases.append(base)
        self.lineage[name] = {name}.union(*(self.lineage[base] for base in bases))
        inherited = [method for base in bases for method in self.visible[base]]
        # Overloads come in pairs. A method that two bases bring needs one final overrider.
        new = [(f"m{name}_{k}", kind) for k in range(pick.randint(1, 2)) for kind in ("int", "char")]
        own = new + sorted({m for m in inherited if inherited.count(m) > 1 or pick.random() < 0.2})
        self.visible[name] = sorted({*inherited, *new})
        self.introduced.update({method: name for method in new})
        template = pick.random() < 0.25
        self.spelling[name] = name + "<int>" * template

        body = f"  {name}();\n  virtual ~{name}() {{}}\n  void step{name}();\n"
        for method in own:
            lead = "virtual " * (method in new or pick.random() < 0.3)
            body += f'  {lead}const char *{method[0]}({method[1]}) {{ return "{name}"; }}\n'
        self.sites[name] = called = pick.choice(self.visible[name])
        scope = f"template <class T> {name}<T>::" if template else f"{name}::"
        definitions = (
            f"{scope}{name}() {{ step{name}(); }}\n" + scope.replace(name, "void " + name, 1)
            + f'step{name}() {{ std::printf("ctor {name} %s\\n", {self.call(called, "this")}); }}\n')
        clause = ", ".join(f"virtual {self.spelling[base]}" for base in bases)
        self.files[f"{name}.h"] = (
            "#pragma once\n#include <cstdio>\n" + "".join(f'#include "{base}.h"\n' for base in bases)
            + "template <class T> " * template + f"struct {name}{' : ' * bool(bases)}{clause} {{\n{body}}};\n"
            + definitions * template)
        if not template:
            unit = f"u{pick.randrange(3)}.cpp"
            self.files[unit] = self.files.get(unit, "") + f'#include "{name}.h"\n{definitions}'
        self.main += f"  {{ {self.spelling[name]} object, *p = &object;\n" + "".join(
            f'    std::printf("done {name} {m[0]} {m[1]} %s\\n", {self.call(m, "p")});\n'
            for m in self.visible[name]) + "  }\n"

    def call(self, method, pointer):
        return f"static_cast<{self.spelling[self.introduced[method]]} *>({pointer})->{method[0]}({method[1]}())"


class Property(TestCase):
    def build_and_run(self, units):
        warnings = self.project.warnings(CLANG, "-fsyntax-only", *units)
        return warnings | self.project.warnings("g++", *units, "-o", "program"), self.project.run("./program").stdout

    def check(self, seed):
        program = Hierarchy(seed)
        self.project = self.new_project()
        self.project.create(program.files)
        units = [name for name in program.files if name.endswith(".cpp")]
        warnings, output = self.build_and_run(units)
        in_ctor = dict(re.findall(r"ctor (\w+) (\w+)", output))
        runs = {(c, (m, kind)): r for c, m, kind, r in re.findall(r"done (\w+) (\w+) (\w+) (\w+)", output)}

        findings = self.project.report()["findings"]
        lines = {name: text.split("\n") for name, text in program.files.items()}
        claimed = {re.search(r"(m\w+)\((\w+)\)", lines[f["file"]][f["line"] - 1]).groups()
                   for f in findings if f["check"] == "vtidy-never-overridden"}
        self.assertEqual(claimed, {method for method, owner in program.introduced.items()
                                   if all(r == owner for (_, m), r in runs.items() if m == method)})
        severities = {re.match(r"\w+", f["name"])[0]: f["severity"] for f in findings
                      if f["check"] == "vtidy-call-in-ctor"}
        self.assertEqual(severities, {
            name: "warning" if any(name in program.lineage[c] and r != in_ctor[name]
                                   for (c, m), r in runs.items() if m == called) else "remark"
            for name, called in program.sites.items()})

        said = self.project.vtidy("fix", "--config={CheckOptions: {vtidy-could-be-final.EveryLeaf: true}}").stderr
        self.assertRegex(said, r"applied [1-9]")
        self.assertNotIn("dropped", said)
        new_warnings, new_output = self.build_and_run(units)
        self.assertEqual(new_output, output)
        self.assertLessEqual(new_warnings, warnings)

    def test_claims_and_fixes_agree_with_the_program(self):
        for seed in range(int(os.environ.get("VTIDY_SEEDS", 12))):
            with self.subTest(seed=seed):
                self.check(seed)

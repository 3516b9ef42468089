"""Runs test/cases; docs/architecture.md describes their form."""
import re
import shlex

from harness import BUILD, CLANG, TIDY, TOP, TestCase

MARK = re.compile(r"\s*// ((?:WANT|MAY|NOTE|KEEP|BECOMES)\b.*)")


class Cases(TestCase):
    def load(self, path):
        head, *pieces = re.split(r"^//--- (.*)\n", path.read_text(), flags=re.M)
        self.head = dict(re.findall(r"// (\w+): (.*)", head))
        self.files, self.marks = {}, {}
        for name, text in zip(pieces[::2], pieces[1::2]):
            self.files[name] = MARK.sub("", text)
            for number, line in enumerate(text.split("\n"), 1):
                if found := MARK.search(line):
                    self.marks[name, number] = found[1]
        self.units = [n for n in self.files if n.endswith((".cpp", ".cc")) and not n.startswith("unbuilt/")]
        self.flags = ["-std=c++17", "-I.", "-Iinclude", "-isystem", "system", *self.head.get("flags", "").split()]
        self.checks = f"--checks=-*,{self.head['check']}"
        self.arguments = shlex.split(self.head.get("args", ""))
        self.project.write(self.files)
        self.project.commands(*((unit, shlex.join(["c++", *self.flags, "-c", unit])) for unit in self.units))

    def marked(self, word):
        return {place for place, mark in self.marks.items() if word in mark.split("BECOMES:")[0].split()}

    def check_findings(self):
        report = self.project.report(self.checks, *self.arguments)
        self.assertEqual(report["unparsed"], [])
        findings = report["findings"]
        self.assertEqual({(f["file"], f["line"]) for f in findings} - self.marked("MAY"), self.marked("WANT"))
        for f in findings:
            for other in {"error", "warning", "remark"} - {f["severity"]}:
                self.assertNotIn((f["file"], f["line"]), self.marked(other))
        self.assertLessEqual(self.marked("NOTE"), {(n["file"], n["line"]) for f in findings for n in f["notes"]})
        return findings

    def check_module(self, findings):
        output = self.project.run(TIDY, f"--load={BUILD}/lib/vtidy.so", self.checks,
                                  *self.units, "--", *self.flags, "-w").stdout
        self.assertEqual(sorted(re.findall(r":(\d+):(\d+): warning: (.*) \[vtidy", output)),
                         sorted((str(f["line"]), str(f["column"]), f["message"]) for f in findings))

    def build(self):
        """The warnings of both compilers, and what the program does."""
        warnings = self.project.warnings(CLANG, *self.flags, "-fsyntax-only", *self.units)
        warnings |= self.project.warnings("g++", *self.flags, "-c", *self.units)
        objects = sorted(self.project.root.glob("*.o"))
        if self.project.run("g++", *objects, "-o", "program", status=(0, 1)).returncode:
            return warnings, None
        done = self.project.run("./program", status=tuple(range(-64, 256)))
        return warnings, (done.returncode, done.stdout)

    def check_fix(self):
        def fix():
            self.assertNotIn("dropped", self.project.vtidy("fix", self.checks, *self.arguments).stderr)
            return {name: self.project.read(name) for name in self.files}

        fixed = fix()
        for (name, number), mark in self.marks.items():
            if "KEEP" in mark or "BECOMES:" in mark:
                expected = mark.partition("BECOMES:")[2] or self.files[name].split("\n")[number - 1]
                self.assertEqual(fixed[name].split("\n")[number - 1].split(), expected.split())
        if fixed == self.files:
            return
        self.assertEqual(fix(), fixed)
        warnings, behaviour = self.build()
        self.project.write(self.files)
        old_warnings, old_behaviour = self.build()
        self.assertLessEqual(warnings, old_warnings)
        if old_behaviour and "--unsafe-fixes" not in self.arguments:
            self.assertEqual(behaviour, old_behaviour)

    def run_case(self, path):
        self.load(path)
        alone = len(self.files) == 1 and not self.arguments
        findings = self.project.report(self.checks, "--no-shortcuts", *self.arguments)["findings"]
        if alone:
            self.check_module(findings)
        self.assertEqual(self.check_findings(), findings)
        self.check_fix()


for case in sorted((TOP / "test/cases").glob("*/*.case")):
    setattr(Cases, f"test_{case.parent.name}_{case.stem}".replace("-", "_"),
            lambda self, path=case: self.run_case(path))

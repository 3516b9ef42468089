"""Baselines, and the formats of reports."""
import base64
import contextlib
import json
import os
import pty
import re
import shutil
import subprocess
from datetime import datetime
from xml.etree import ElementTree

from harness import CIRCLE, FIXED, OVERRIDE, SHAPE, VTIDY, Project, TestCase

# Baselines as each released format version wrote them. All must stay readable.
RELEASED = ['{"findings": {"vtidy-never-overridden": {"Shape::id": 1}}, "version": 1}',
            '{"findings": {"vtidy-never-overridden": {"Shape::id": [{"code": "virtual int id() const { return 1; }", '
            '"severity": "remark"}]}}, "version": 2}']


class Baselines(TestCase):
    def test_moved_lines_stay_known_and_new_findings_show(self):
        self.shapes().vtidy("check", "--write-baseline=known.json", status=0)
        self.assertEqual(json.loads(self.project.read("known.json")), json.loads(RELEASED[-1]))
        self.project.write({"shape.h": "\n\n" + SHAPE.replace("};", "virtual void more() {}\n};")})
        self.assertEqual(self.project.names("--baseline=known.json"), ["Shape::more"])

    def test_stale_entries_are_reported(self):
        self.shapes().vtidy("fix")
        for text in RELEASED:
            self.project.write({"known.json": "\ufeff" + text})
            self.assertIn("stale baseline entry: Shape::id",
                          self.project.vtidy("check", "--baseline=known.json", status=0).stderr)

    def test_each_released_version_hides_its_findings_and_is_migrated_by_pruning(self):
        for text in RELEASED:
            self.shapes().write({"known.json": text})
            self.assertEqual(self.project.names("--baseline=known.json"), [])
            self.project.vtidy("check", "--baseline=known.json", "--prune-baseline", status=0)
            self.assertEqual(json.loads(self.project.read("known.json")), json.loads(RELEASED[-1]))

    def test_an_escalation_is_new(self):
        self.shapes(b="").write({"shape.h": SHAPE.replace("};", "Shape() { id(); }\n};")})
        self.project.vtidy("check", "--write-baseline=known.json")
        self.project.write({"b.cpp": OVERRIDE})
        self.assertEqual(self.project.names("--baseline=known.json"), ["Shape::Shape"])
        # Version 1 does not say how bad a finding was.
        self.project.write({"known.json": '{"findings": {"vtidy-call-in-ctor": {"Shape::Shape": 1}}, "version": 1}'})
        self.assertEqual(self.project.names("--baseline=known.json"), [])

    def test_of_two_findings_in_a_function_the_new_line_is_shown(self):
        code = "struct A {\n  virtual void f(int);\n  A() {\n%s    f(1);\n  }\n};\n"
        self.project.create({"a.cpp": code % ""})
        self.project.vtidy("check", "--write-baseline=known.json")
        self.project.write({"a.cpp": code % "    f(2);\n"})
        self.assertEqual([f["line"] for f in self.project.report("--baseline=known.json")["findings"]], [4])
        self.project.write({"a.cpp": (code % "").replace("f(1)", "f(3)")})
        self.assertEqual(self.project.names("--baseline=known.json"), [])

    def test_pruning_drops_stale_entries_and_adds_none(self):
        def listed():
            return [name for names in json.loads(self.project.read("known.json"))["findings"].values() for name in names]

        self.shapes(b="struct A { int n; };\nstruct B : A { int n; };").vtidy("check", "--write-baseline=known.json")
        self.project.write({"shape.h": FIXED.replace("};", "virtual void more() {}\n};"), "b.cpp": "nonsense"})
        prune = ["--baseline=known.json", "--prune-baseline"]
        self.assertIn("was not pruned", self.project.vtidy("check", *prune, status=2).stderr)
        self.project.write({"b.cpp": ""})
        self.assertEqual(self.project.names(*prune, "--checks=-vtidy-hidden-member"), ["Shape::more"])
        self.assertEqual(listed(), ["B::n"])
        self.project.vtidy("check", *prune, status=1)
        self.assertEqual(listed(), [])

    def test_writing_with_a_path_keeps_the_other_entries(self):
        self.shapes(b="", c="").vtidy("check", "--write-baseline=known.json")
        self.project.write({f"{name}.cpp": f"struct {name} {{ virtual ~{name}(); virtual void f(); }};" for name in "bc"})
        self.project.vtidy("check", "--write-baseline=known.json", "b.cpp", "shape.h")
        report = self.project.report("--baseline=known.json")
        self.assertEqual(([f["name"] for f in report["findings"]], report["summary"]["staleBaseline"]), (["c::f"], []))

    def test_a_bad_baseline_is_an_error(self):
        self.shapes()
        for text, cause in (("{", "known.json"), ('{"version": 99}', "upgrade"), ("[]", "not a vtidy baseline"),
                            ('{"version": 1, "findings": {"a": {"b": "c"}}}', "findings.a.b"),
                            ('{"version": 2, "findings": {"a": {"b": [{"severity": "bad"}]}}}', "expected remark")):
            self.project.write({"known.json": text})
            self.assertIn(cause, self.project.vtidy("check", "--baseline=known.json", status=2).stderr)


class Noise(TestCase):
    def create(self, remarks):
        """The remarks come first in the file, then a warning, then an error."""
        methods = "".join(f"  virtual void idle{number}() {{}}\n" for number in range(remarks))
        self.project.create({"a.cpp": "struct Idle {\n  virtual ~Idle() = default;\n" + methods + """};
            struct Base { int size; };
            struct Part : Base { int size; };
            void drop() { Base *base = new Part; delete base; }
            """})

    def on_terminal(self, *arguments):
        ours, theirs = pty.openpty()
        with subprocess.Popen([VTIDY, "check", *arguments], cwd=self.project.root, stdout=theirs, stderr=theirs,
                              env={**os.environ, "NO_COLOR": "1"}), open(ours, "rb", buffering=0) as screen:
            os.close(theirs)
            shown = b""
            # Linux ends a terminal's output with an error.
            with contextlib.suppress(OSError):
                while piece := screen.read(4096):
                    shown += piece
        return shown.decode()

    def test_many_remarks_fold_on_a_terminal(self):
        self.create(31)
        folded = self.on_terminal()
        self.assertNotIn("remark: ", folded)
        self.assertRegex(folded, r"(?s)warning: .*error: .*--min-severity=remark.*\b31  vtidy-never-overridden")
        for shown in (self.on_terminal("--min-severity=remark"), self.on_terminal("a.cpp"),
                      self.project.vtidy("check").stdout):
            self.assertEqual(shown.count("remark: "), 31)
        self.create(30)
        self.assertEqual(self.on_terminal().count("remark: "), 30)

    def test_the_summary_says_where_the_errors_are(self):
        self.create(1)
        self.assertIn("the error is at a.cpp:7\n", self.project.vtidy("check").stderr)

    def test_quiet_statistics_and_output(self):
        self.create(2)
        self.assertEqual(self.project.vtidy("check", "--quiet", "--statistics", status=1).stdout.splitlines(), [
            "      2  remark   vtidy-never-overridden (2 with a safe fix)", "      1  error    vtidy-delete-through-base",
            "      1  warning  vtidy-hidden-member"])
        done = self.project.vtidy("check", "--quiet", "--format=json", "--output=report.json", status=1)
        self.assertEqual(done.stdout + done.stderr, "")
        self.assertEqual(json.loads(self.project.read("report.json")), self.project.report())
        self.assertIn("named like a source", self.project.vtidy("check", "--output", "a.cpp", status=2).stderr)
        self.assertIn("no/such", self.project.vtidy("check", "--output=no/such", status=2).stderr)

    def test_sarif_keeps_the_worst_within_the_limit(self):
        self.create(0)
        self.project.write({"a.cpp": self.project.read("a.cpp") + "".join(
            f"struct C{c} {{ " + "".join(f"virtual void f{m}();\n" for m in range(100)) + "};" for c in range(250))})
        done = self.project.vtidy("check", "--format=sarif")
        [run] = json.loads(done.stdout)["runs"]
        self.assertEqual([result["level"] for result in run["results"]], ["error", "warning"] + ["note"] * 24998)
        for said in (done.stderr, run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]):
            self.assertIn("left out the 2 mildest of 25002 findings", said)

    def test_the_page_starts_with_the_worst(self):
        self.create(1)
        articles = self.project.vtidy("check", "--format=html").stdout.split("<article")[1:]
        self.assertEqual([re.search("error|warning|remark", each)[0] for each in articles],
                         ["error", "warning", "remark"])


class Formats(TestCase):
    def test_sarif(self):
        def results():
            [run] = json.loads(self.project.vtidy("check", "--format=sarif", status=1).stdout)["runs"]
            for result in run["results"]:
                rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
                self.assertEqual(rule["id"], result["ruleId"])
                self.assertIn("## Why", rule["help"]["markdown"])
            return {result["ruleId"]: result for result in run["results"]}

        self.project.example()
        before = results()["vtidy-call-in-ctor"]
        self.assertEqual(before["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "src/track.cpp")
        self.assertEqual(len(before["codeFlows"][0]["threadFlows"][0]["locations"]), 2)
        self.project.write({"src/track.cpp": "\n" + self.project.read("src/track.cpp")})
        self.assertEqual(results()["vtidy-call-in-ctor"]["partialFingerprints"], before["partialFingerprints"])

    def test_gitlab(self):
        """The fields are those that GitLab's description of Code Quality reports requires."""
        self.project.create({"a.cpp": b"struct A { A() { f(); f(); } virtual void f(); }; // caf\xe9\n"
                                      b"struct B : A { void f(); };"})
        issues = json.loads(self.project.vtidy("check", "--format=gitlab", status=1).stdout)
        self.assertEqual(len({issue.pop("fingerprint") for issue in issues}), 2)
        self.assertRegex(issues[0].pop("description"), "constructor calls virtual")
        self.assertEqual(issues[0], {"check_name": "vtidy-call-in-ctor", "severity": "major",
                                     "location": {"path": "a.cpp", "lines": {"begin": 1}}})
        self.assertEqual(json.loads(self.project.vtidy("check", "--format=gitlab", "--min-severity=error").stdout), [])

    def test_junit(self):
        """The attributes and the order of the elements are those that the schema of Ant's reports requires."""
        def suite(*arguments):
            [found] = ElementTree.fromstring(self.project.vtidy("check", "--format=junit", *arguments).stdout)
            self.assertEqual(set(found.attrib), {"name", "package", "id", "timestamp", "hostname", "tests", "failures",
                                                 "errors", "skipped", "time"})
            datetime.strptime(found.get("timestamp"), "%Y-%m-%dT%H:%M:%S")
            self.assertEqual([each.tag for each in found],
                             ["properties", *["testcase"] * int(found.get("tests")), "system-out", "system-err"])
            return found

        self.project.create({"a&\x01.cpp": "struct A { virtual ~A(); virtual bool operator<(int); };", "b.cpp": ""})
        self.assertEqual(suite("--min-severity=error").get("failures"), "0")
        self.project.write({"b.cpp": "#error <no>"})
        found = suite()
        self.assertEqual([found.get(name) for name in ("tests", "failures", "skipped")], ["2", "1", "1"])
        self.assertEqual(found.find("testcase").get("classname"), "a&?.cpp")
        self.assertIn("'A::operator<' is virtual", found.find("testcase/failure").get("message"))
        self.assertIn("<no>", found.find("testcase/skipped").get("message"))

    def test_hosts_and_git_get_paths_from_the_top_of_the_checkout(self):
        top = self.project
        self.project = Project(top.root / "cpp")
        self.shapes()
        top.git()
        for form in ("github", "gitlab", "junit", "sarif"):
            self.assertIn("cpp/shape.h", self.project.vtidy("check", "--project-root=.", f"--format={form}").stdout)
        top.run("git", "apply", input=self.project.vtidy("fix", "--project-root=.", "--diff").stdout)
        self.assertEqual(self.project.read("shape.h"), FIXED)

    def test_odd_paths_are_escaped(self):
        self.project.create({"a,b 100%/shape.h": SHAPE, "a.cpp": CIRCLE}, "'-Ia,b 100%'")
        self.assertEqual(self.project.vtidy("check", "--format=github").stdout,
                         "::notice file=a%2Cb 100%25/shape.h,line=4,col=15,title=vtidy-never-overridden::"
                         "'Shape::id' is virtual, but nothing overrides it\n")
        self.assertIn('"a%2Cb%20100%25/shape.h"', self.project.vtidy("check", "--format=sarif").stdout)

    def test_the_page_filters_and_keeps_source_as_text(self):
        self.project.example()
        attack = "</script><script>document.title='run'</script>"
        self.project.write({"src/track.cpp": self.project.read("src/track.cpp").replace(
            "{ reset(); }", f"{{ reset(); }} // {attack}").encode() + b"// caf\xe9\n"})
        page = self.project.vtidy("check", "--format=html").stdout
        self.assertNotRegex(page, r"(src|href)=['\"](?!#)")
        self.project.write({"page.html": page + """<script>
            const shown = () => [...document.querySelectorAll('article')].filter(a => a.offsetParent);
            const counts = [shown().length];
            const form2 = document.getElementById('filter');
            form2.elements.text.value = 'memcpy';
            form2.dispatchEvent(new Event('input'));
            counts.push(shown().length);
            document.querySelector('.totals a[data-check=vtidy-call-in-ctor]').click();
            const text = shown().map(a => a.querySelector('pre').textContent);
            document.body.textContent = 'RESULT' + btoa(JSON.stringify([document.title, counts, text]));
            </script>"""})
        dom = self.project.run(
            shutil.which("chromium"), "--headless", "--disable-gpu", "--no-first-run", "--disable-sync",
            "--disable-background-networking", "--disable-component-update", "--user-data-dir=profile",
            *["--no-sandbox"] * (os.geteuid() == 0), "--dump-dom", (self.project.root / "page.html").as_uri()).stdout
        self.assertEqual(json.loads(base64.b64decode(re.search(r"RESULT([\w+/=]+)", dom)[1])),
                         ["vtidy: project", [5, 1], [f"Track::Track() {{ reset(); }} // {attack}"]])

"""Baselines, SARIF, annotations and the HTML page."""
import base64
import contextlib
import json
import os
import pty
import re
import shutil
import subprocess

from harness import CIRCLE, SHAPE, VTIDY, TestCase

# Baselines as each released format version wrote them. All must stay readable.
RELEASED = ['{"findings": {"vtidy-never-overridden": {"Shape::id": 1}}, "version": 1}']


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

    def test_a_bad_baseline_is_an_error(self):
        self.shapes()
        for text, cause in (("{", "known.json"), ('{"version": 99}', "upgrade"), ("[]", "not a vtidy baseline"),
                            ('{"version": 1, "findings": {"a": {"b": "c"}}}', "findings.a.b")):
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

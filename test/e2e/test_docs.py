"""The output that the manual shows is what vtidy prints."""
import re
import shlex

from harness import TOP, TestCase


class Docs(TestCase):
    def prepare(self, text):
        """A page brings its own files, or else speaks of the example project."""
        files = re.findall(r"^```cpp\n(// (\S+)\n.*?)^```", text, flags=re.M | re.S)
        if files:
            self.project.write({name: code for code, name in files})
        else:
            self.project.example()

    def check_page(self, page):
        text = page.read_text()
        sessions = re.findall(r"^```console\n(.*?)^```", text, flags=re.M | re.S)
        self.assertTrue(sessions, "the page shows no command")
        self.prepare(text)
        for step in re.split(r"^\$ vtidy ", "".join(sessions), flags=re.M)[1:]:
            command, *shown = step.splitlines()
            self.assertTrue(shown, command)
            done = self.project.vtidy(*shlex.split(command), status=(0, 1))
            # Lines may be left out, and `...` ends one early.
            printed = iter((done.stdout + done.stderr).splitlines())
            for line in shown:
                start, cut, _ = line.partition("...")
                if start and not any(each == start or (cut and each.startswith(start)) for each in printed):
                    self.fail(f"no line {line!r} in:\n{done.stdout}{done.stderr}")

    def test_every_check_has_a_page_and_cases(self):
        names = {line.split()[0].removeprefix("vtidy-") for line in self.project.vtidy("explain").stdout.splitlines()}
        self.assertEqual(names, {page.stem for page in (TOP / "docs/checks").glob("*.md")})
        self.assertEqual(names, {folder.name for folder in (TOP / "test/cases").iterdir()})


for path in [TOP / "README.md", *sorted((TOP / "docs").rglob("*.md"))]:
    setattr(Docs, f"test_{path.stem}".replace("-", "_"), lambda self, page=path: self.check_page(page))

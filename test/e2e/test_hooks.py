"""The hooks, under the real pre-commit."""
import os

from harness import BUILD, CIRCLE, FIXED, OVERRIDE, SHAPE, TOP, TestCase


class Hooks(TestCase):
    def install(self, hook):
        hooks = self.new_project("hooks")
        hooks.write({".pre-commit-hooks.yaml": (TOP / ".pre-commit-hooks.yaml").read_text()})
        hooks.git()
        revision = hooks.run("git", "rev-parse", "HEAD").stdout.strip()
        self.project.write({".pre-commit-config.yaml":
                            f"repos:\n- repo: {hooks.root}\n  rev: '{revision}'\n  hooks:\n  - id: {hook}\n"})
        self.environment = {**os.environ, "PATH": f"{BUILD}/bin:{os.environ['PATH']}",
                            "PRE_COMMIT_HOME": str(hooks.root.parent / "home")}
        self.project.run("/usr/bin/pre-commit", "install", env=self.environment)

    def commit(self, status):
        self.project.run("git", "add", ".")
        return self.project.run("git", "commit", "-m", "change", env=self.environment, status=status).stderr

    def test_a_header_only_change_is_blocked_then_fixed_then_passes(self):
        self.shapes().write({"shape.h": FIXED})
        self.project.git()
        self.install("vtidy")
        self.project.write({"shape.h": "// new\n" + SHAPE})
        self.assertIn("'Shape::id' is virtual", self.commit(1))
        self.install("vtidy-fix")
        self.assertIn("files were modified by this hook", self.commit(1))
        self.assertEqual(self.project.read("shape.h"), "// new\n" + FIXED)
        self.install("vtidy")
        self.commit(0)

    def test_a_new_file_borrows_flags_and_shows_what_it_makes_wrong(self):
        self.project.create({"inc/shape.h": FIXED.replace("};", "Shape() { area(); }\n};"),
                             "a.cpp": "#include <shape.h>\n"}, "-Iinc")
        self.project.git()
        self.install("vtidy")
        self.project.write({"new.cpp": CIRCLE})
        self.assertRegex(self.commit(1), "inc/shape.h:5:.*warning: .* the override in 'Circle' will not run")

    def test_only_what_a_commit_adds_blocks_it(self):
        self.shapes(b=OVERRIDE).write({"shape.h": SHAPE.replace("};", "virtual void old() {}\n};")})
        self.project.git()
        self.install("vtidy-new")
        self.project.write({"shape.h": "// moved\n" + self.project.read("shape.h")})
        self.commit(0)
        self.project.run("git", "rm", "b.cpp")
        said = self.commit(1)
        self.assertIn("'Shape::id' is virtual", said)
        self.assertNotIn("Shape::old", said)
        self.project.run("git", "rm", "compile_commands.json")
        self.commit(0)

"""The archive and the wheel in dist/. `./dev release` makes them, and runs this."""
import json
import os

from harness import SHAPE, TOP, TestCase

[ARCHIVE], [WHEEL] = (TOP / "dist").glob("*.tar.gz"), (TOP / "dist").glob("*.whl")


class Released(TestCase):
    def works(self, prefix):
        vtidy = prefix / "bin/vtidy"
        self.assertIn("no dynamic section", self.project.run("readelf", "-d", vtidy).stdout)
        self.assertIn("LLVM Exceptions", next((prefix / "share/doc/vtidy/licences").glob("llvm*")).read_text())
        self.project.example()
        self.assertIn("applied 2 fixes", self.project.run(vtidy, "fix", "--strict", status=1).stderr)
        self.project.run("cmake", "--build", "build")
        # It has brought its own headers, and uses no others.
        (prefix / "lib/vtidy/include/stddef.h").write_text("#error its own\n")
        self.assertIn("its own", self.project.run(vtidy, "check", "--strict", status=2).stderr)

    def test_the_archive(self):
        self.assertLess(ARCHIVE.stat().st_size, 25_000_000)
        folder = self.new_project("any where")
        folder.run("tar", "xf", ARCHIVE, "--strip-components=1")
        self.works(folder.root)

    def test_the_wheel(self):
        folder = self.new_project("environment")
        folder.run("python3", "-m", "venv", ".")
        folder.run("bin/pip", "install", "--no-index", WHEEL)
        self.works(folder.root)

    def test_pre_commit_installs_it(self):
        hook = {"id": "vtidy-new", "name": "vtidy", "entry": "vtidy check --since=HEAD --if-configured",
                "language": "python", "additional_dependencies": [str(WHEEL)], "pass_filenames": False, "always_run": True}
        self.shapes().write({".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})})
        self.project.git()
        environment = {**os.environ, "PATH": "/usr/bin:/bin", "PRE_COMMIT_HOME": str(self.new_project("home").root),
                       # pre-commit builds an empty package too, for which the environment's own setuptools will do.
                       "PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}
        self.project.run("sh", "-c", "! command -v vtidy", env=environment)
        self.project.run("/usr/bin/pre-commit", "run", env=environment)
        self.project.write({"shape.h": SHAPE.replace("};", "virtual void more() {}\n};")})
        self.project.run("git", "add", "shape.h")
        self.assertIn("Shape::more", self.project.run("/usr/bin/pre-commit", "run", env=environment, status=1).stdout)

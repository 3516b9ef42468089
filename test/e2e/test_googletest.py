"""A clean-up of real code: Debian's GoogleTest source, with its samples."""
import shutil

from harness import TestCase


class GoogleTest(TestCase):
    def test_it_builds_and_passes_after_the_fixes(self):
        project = self.project
        shutil.copytree("/usr/src/googletest", project.root, dirs_exist_ok=True)
        project.run("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                    "-Dgtest_build_samples=ON", "-DBUILD_GMOCK=OFF")
        said = project.vtidy("fix", "--closed-world", "--strict").stderr
        self.assertNotIn("dropped the fix", said)
        self.assertIn("class OnTheFlyPrimeTable final", project.read("googletest/samples/prime_tables.h"))
        self.assertNotIn("warning:", project.run("ninja", "-C", "build", "-j2").stdout)
        samples = sorted(project.root.glob("build/googletest/sample*_unittest"))
        self.assertEqual(len(samples), 10)
        for sample in samples:
            project.run(sample)

"""The installed programs, from any prefix and from the Debian package."""
from harness import BUILD, LLVM, TestCase


class Install(TestCase):
    def works(self, prefix):
        project, vtidy = self.project, prefix / "bin/vtidy"
        project.example()
        self.assertNotIn(str(BUILD), project.run("readelf", "-d", vtidy, prefix / "lib/vtidy-checks.so").stdout)
        module = project.run(vtidy, "--module").stdout.strip()
        self.assertEqual(module, str(prefix / "lib/vtidy.so"))
        self.assertIn("vtidy-raw-memory", project.run(LLVM / "clang-tidy", "--load", module, "--checks=-*,vtidy-*",
                                                      "-p", "build", "src/track.cpp").stdout)
        self.assertIn("applied 2 fixes", project.run(vtidy, "fix", status=1).stderr)
        project.run("cmake", "--build", "build")

    def test_another_prefix(self):
        prefix = self.new_project("some prefix").root
        self.project.run("cmake", "--install", BUILD, "--prefix", prefix)
        self.works(prefix)
        self.assertIn("\\-\\-closed\\-world", (prefix / "share/man/man1/vtidy.1").read_text())
        completed = self.project.run("bash", "-c", '. "$1"; COMP_WORDS=(vtidy fix --no-v); COMP_CWORD=2; _vtidy "$2"; '
                                     'echo "${COMPREPLY[@]}"', "-", prefix / "share/bash-completion/completions/vtidy",
                                     prefix / "bin/vtidy")
        self.assertEqual(completed.stdout, "--no-verify\n")

        user = self.new_project()
        user.write({"a.cpp": "struct A { virtual ~A() {} virtual void f() {} };", "CMakeLists.txt": (
            "cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\nfind_package(vtidy 0.1 REQUIRED)\n"
            "vtidy_add_targets(--closed-world)\nadd_library(p a.cpp)\n")})
        user.run("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertIn("'A::f' is virtual", user.run("ninja", "-C", "build", "vtidy-check", status=1).stdout)
        user.run("ninja", "-C", "build", "vtidy-fix")
        user.run("ninja", "-C", "build", "vtidy-check")

    def test_the_debian_package(self):
        out = self.new_project("package")
        out.run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", out.root)
        [package] = out.root.glob("*.deb")
        needs = out.run("dpkg-deb", "--field", package, "Depends").stdout
        for name in ("libclang-common-", "libclang-cpp"):
            self.assertIn(name, needs)
        out.run("dpkg-deb", "--extract", package, "root")
        self.works(out.root / "root/usr")

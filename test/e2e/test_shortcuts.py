"""Speed may never change an answer: not the cache, shared preambles or shards."""
import json
import os
import re
import subprocess

from harness import CIRCLE, CLANG, OVERRIDE, SHAPE, VTIDY, TestCase

# Large enough to be worth a preamble.
BULK = "".join(f"inline int filler{i}(int n) {{ return n * {i}; }}\n" for i in range(1500))
BASE = "#pragma once\n" + BULK + "struct Base { virtual ~Base() {} virtual int f() { return 0; } };\n"
# Whether the constructor reaches a virtual call depends on which `pick` is visible.
PICKER = "struct Picker : Base { Picker() { pick(this, 0); } int f() override { return 1; } };\n"
GENERAL = "inline void pick(Base *, long) {}\n"
EXACT = "inline void pick(Base *b, int) { b->f(); }\n"


class Preambles(TestCase):
    def same(self, odd, headers=None, common=""):
        """Four plain units include base.h and common.h. So does `odd`, in its own way."""
        files = {f"u{i}.cpp": '#include "base.h"\n#include "common.h"\n' for i in range(4)}
        self.project.create({"base.h": BASE, "common.h": "#pragma once\n" + common, **files, "z.cpp": odd,
                             **(headers or {})})
        said = self.project.vtidy("check", "--no-cache").stderr
        shared = int(re.search(r"(\d+) on shared preambles", said)[1])
        plain = self.project.report("--no-shortcuts")
        self.assertEqual(self.project.report("--no-cache"), plain)
        return shared, [f["name"] for f in plain["findings"]]

    def test_an_innocent_unit_shares(self):
        self.assertEqual(self.same('struct Own {};\n#include "common.h"\n#include "base.h"\n'), (5, ["Base::f"]))

    def test_a_macro_defined_before_an_include(self):
        shared, _ = self.same('#define WHICH f\n#include "base.h"\n#include "common.h"\n',
                              common="struct Sub : Base { int WHICH() { return 1; } };\n")
        self.assertEqual(shared, 4)

    def test_verbose_names_the_conflict(self):
        self.same('#define WHICH f\n#include "base.h"\n#include "common.h"\n', common="int WHICH();\n")
        self.assertRegex(self.project.vtidy("check", "--verbose").stderr, "z.cpp: .* shared preamble: a macro .*common.h")

    def test_a_macro_tested_before_an_include(self):
        shared, _ = self.same('#include "base.h"\n#if !LATE\nstruct Sub : Base { int f() override; };\n#endif\n'
                              '#include "common.h"\n', common="#define LATE 1\n")
        self.assertEqual(shared, 4)

    def test_a_macro_that_a_library_reads(self):
        self.project.create({f"u{i}.cpp": "#define NDEBUG\n" * (i == 0) + '#include <string>\n#include "a.h"\n'
                             f"struct S{i} : Base {{ S{i}() {{ assert(f()); }} }};" for i in range(4)})
        self.project.write({"a.h": BASE + "#include <cassert>\n"})
        self.assertEqual(self.project.names("--checks=-*,*ctor"), ["S1::S1", "S2::S2", "S3::S3"])

    def test_an_overload_that_would_become_visible(self):
        self.assertEqual(self.same('#include "base.h"\n' + GENERAL + PICKER + '#include "common.h"\n', common=EXACT),
                         (4, []))

    def test_an_overload_that_would_become_invisible(self):
        shared, names = self.same('#include "base.h"\n' + EXACT + '#include "common.h"\n', common=GENERAL + PICKER)
        self.assertEqual(shared, 4)
        self.assertIn("Picker::Picker", names)

    def test_two_shared_headers_in_another_order(self):
        shared, names = self.same('#include "base.h"\n#include "exact.h"\n#include "common.h"\n',
                                  {"exact.h": "#pragma once\n" + EXACT, "picker.h": "#pragma once\n" + GENERAL + PICKER},
                                  common='#include "picker.h"\n#include "exact.h"\n')
        self.assertEqual(shared, 4)
        self.assertIn("Picker::Picker", names)

    def test_an_include_inside_a_scope(self):
        for before, after in (("namespace inner {\n", "}\n"),
                              ("#pragma GCC visibility push(default)\n", "#pragma GCC visibility pop\n")):
            shared, _ = self.same(f'{before}#include "base.h"\n{after}#include "common.h"\n')
            self.assertEqual(shared, 4)

    def test_a_type_that_would_become_complete(self):
        owner = ("template <class T> struct Ptr { ~Ptr() { delete p; } T *p; };\nstruct Impl;\n"
                 "struct Owner : Base { Ptr<Impl> impl; virtual void key(); };\n")
        shared, _ = self.same('#include "base.h"\n' + owner + '#include "common.h"\nvoid Owner::key() { f(); }\n',
                              common="struct Impl {};\n")
        self.assertEqual(shared, 4)

    def test_a_counter_that_would_count_in_another_order(self):
        shared, _ = self.same('const int first = __COUNTER__;\n#include "base.h"\n#include "common.h"\n',
                              common="const int slot = __COUNTER__;\n")
        self.assertEqual(shared, 4)

    def test_a_default_argument_that_would_come_too_late(self):
        shared, names = self.same('#include "base.h"\n#include "pick.h"\nvoid pick(Base *b, int, int = 0) { b->f(); }\n'
                                  '#include "common.h"\n', {"pick.h": "#pragma once\nvoid pick(Base *, int, int);\n"},
                                  common='#include "pick.h"\n' + GENERAL + PICKER)
        self.assertEqual(shared, 4)
        self.assertIn("Picker::Picker", names)

    def test_a_specialization_that_is_reached_through_an_alias(self):
        trait = ("#pragma once\nstruct Plain {};\ntemplate <class> struct Pick { using type = Plain; };\n"
                 "template <class T> using BaseOf = typename Pick<T *>::type;\n")
        self.assertEqual(self.same('#include "base.h"\n#include "trait.h"\n'
                                   'template <class T> struct Pick<T *> { using type = Base; };\n#include "common.h"\n',
                                   {"trait.h": trait}, '#include "trait.h"\nstruct S : BaseOf<int> { int f(); };\n'),
                         (4, ["S"]))

    def test_a_header_under_a_second_name(self):
        self.project.write({"base.h": BASE})
        os.link(self.project.root / "base.h", self.project.root / "hard.h")
        self.assertEqual(self.same('#include "hard.h"\n#include "common.h"\n')[0], 4)

    def test_a_preamble_is_kept_for_the_next_edit_while_its_headers_stay(self):
        def shared():
            done = self.project.vtidy("check", "--format=json")
            self.assertEqual(json.loads(done.stdout), self.project.report("--no-shortcuts"))
            return int(re.search(r"(\d+) on shared preambles|$", done.stderr)[1] or 0)

        self.project.create({"base.h": BASE, **{f"u{i}.cpp": '#include "base.h"\n' for i in range(4)}})
        self.assertEqual(shared(), 4)
        self.project.write({"u0.cpp": '#include "base.h"\n' + EXACT + PICKER})
        self.assertEqual(shared(), 1)
        self.project.write({"u0.cpp": '#define f g\n#include "base.h"\n'})
        self.assertEqual(shared(), 0)
        self.project.write({"base.h": BASE.replace("virtual int f", "virtual int h")})
        self.assertEqual(shared(), 4)
        for kept in (self.project.root / ".cache/vtidy").glob("llvmcache-*"):
            kept.write_bytes(kept.read_bytes()[:-100] + bytes(100))
        self.project.write({"u1.cpp": '#include "base.h"\nint n;'})
        self.assertEqual(shared(), 0)

    def test_a_library_template_still_derives(self):
        self.project.create({f"u{i}.cpp": f"#include <exception>\n#include <string>\nstruct E{i} : std::exception {{}};\n"
                             f"const char *f(E{i} &e) {{ {'std::throw_with_nested(e);' * (i > 0)} return e.what(); }}"
                             for i in range(4)})
        self.assertEqual(self.project.names("--checks=-*,*final"), ["E0"])


class Cache(TestCase):
    def parsed(self, *arguments):
        return int(re.search(r"\((\d+) parsed", self.project.vtidy("index", *arguments, status=0).stderr)[1])

    def test_only_what_changed_is_parsed(self):
        self.shapes(b="int b;")
        self.assertEqual([self.parsed(), self.parsed()], [2, 0])
        self.project.write({"b.cpp": "int c;"})
        self.assertEqual(self.parsed(), 1)
        self.assertEqual(self.parsed("--extra-arg=-DX"), 2)
        self.assertEqual([self.parsed(), self.parsed("--extra-arg=-DX")], [0, 0])

    def test_a_header_that_moves_behind_a_link(self):
        self.assertEqual(self.shapes().names(), ["Shape::id"])
        (self.project.root / "include").mkdir()
        (self.project.root / "shape.h").rename(self.project.root / "include/shape.h")
        (self.project.root / "shape.h").symlink_to("include/shape.h")
        self.assertEqual(self.project.names(), [])

    def test_a_newer_gcc_beside_the_old_one(self):
        gcc, machine = self.new_project("gcc"), self.project.run(CLANG, "-dumpmachine").stdout.strip()
        self.project.create({"a.cpp": "#include <chosen>\nstruct A { virtual ~A(); virtual void NAME(); };"},
                            f"--gcc-toolchain={gcc.root}")
        for version in (12, 13):
            gcc.write({f"lib/gcc/{machine}/{version}/crtbegin.o": "",
                       f"include/c++/{version}/chosen": f"#define NAME v{version}\n"})
            self.assertEqual(self.project.names(), [f"A::v{version}"])

    def test_a_change_that_keeps_size_and_time(self):
        self.shapes(b=OVERRIDE.replace("id() const override", "xx() const /*    */"))
        self.assertEqual(self.project.names(), ["Shape::id"])
        old = (self.project.root / "b.cpp").stat()
        self.project.write({"b.cpp": OVERRIDE})
        os.utime(self.project.root / "b.cpp", ns=(old.st_atime_ns, old.st_mtime_ns))
        self.assertEqual(self.project.names(), [])

    def test_a_new_header_that_shadows_an_old_one(self):
        self.project.create({"shape.h": SHAPE, "second/x.h": "", "a.cpp": CIRCLE + "#include <x.h>\n"},
                            "-Ifirst -Isecond")
        self.assertEqual(self.project.names(), ["Shape::id"])
        self.project.write({"first/x.h": "struct Extra { virtual ~Extra(); virtual void g(); };"})
        self.assertEqual(self.project.names(), ["Extra::g", "Shape::id"])

    def test_a_new_uncompiled_file_and_a_new_option(self):
        self.assertEqual(self.shapes().names(), ["Shape::id"])
        self.assertEqual(self.project.names("--config={CheckOptions: {vtidy.PublicHeaders: '*.h'}}"), [])
        self.project.write({"win/odd.cpp": OVERRIDE})
        self.assertEqual(self.project.names(), [])

    def test_a_damaged_index_is_rebuilt(self):
        expected = self.shapes().report()
        index = self.project.root / ".cache/vtidy/index"
        whole = index.read_bytes()
        for damaged in (b"", whole[:len(whole) // 2], whole[:-40] + bytes(40), whole.replace(b"LLVM", b"llvm", 1)):
            index.write_bytes(damaged)
            self.assertEqual(self.project.report(), expected)
            self.assertEqual(self.parsed(), 0)

    def test_processes_share_an_index(self):
        self.shapes(b="int b;")
        runs = [subprocess.Popen([VTIDY, "check", f"--extra-arg=-DN={i % 2}"], cwd=self.project.root, text=True,
                                 stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) for i in range(6)]
        self.assertEqual({run.communicate()[0] for run in runs}, {self.project.vtidy("check").stdout})


class Shards(TestCase):
    def test_shards_from_other_checkouts_merge(self):
        checkouts = [self.new_project(name) for name in ("one", "another one", "third")]
        for each in [self.project, *checkouts]:
            each.example()
        shards = [self.project.root.parent / f"{k}.shard" for k in (1, 2, 3)]
        self.project.run("parallel", "--will-cite", "--link", VTIDY, "index", "--directory={1}", "--shard={#}/3",
                         "--output={2}", ":::", *(each.root for each in checkouts), ":::", *shards)

        self.assertIn("shard 2/3 is missing", self.project.vtidy("index", "--merge", shards[0], shards[2], status=2).stderr)
        self.assertIn("(0 parsed)", self.project.vtidy("index", "--merge", *shards, status=0).stderr)
        self.assertEqual(self.project.report(), self.project.report("--no-shortcuts", "-j1"))
        self.assertIn("other compile commands",
                      self.project.vtidy("index", "--extra-arg=-DX", "--merge", *shards, status=2).stderr)
        self.project.write({"src/track.h": "// changed\n" + self.project.read("src/track.h")})
        self.assertIn("'src/track.h' differs", self.project.vtidy("index", "--merge", *shards, status=2).stderr)

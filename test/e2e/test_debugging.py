"""--verbose and --time-trace, which show what a run did."""
import json
import re

from harness import CIRCLE, SHAPE, TOP, VTIDY, TestCase

INDEX = ".cache/vtidy/index"


class Verbose(TestCase):
    def reasons(self, *arguments):
        said = self.project.vtidy(*(arguments or ["check"]), "--verbose").stderr
        return re.findall(r"^vtidy: parsing (.*)", said, flags=re.M)

    def test_it_is_off_by_default(self):
        self.assertNotIn("parsing", self.shapes().vtidy("check").stderr)

    def test_an_index_that_is_missing_foreign_or_unused(self):
        self.shapes()
        self.assertEqual(self.reasons(), ["a.cpp: there is no index"])
        self.assertEqual(self.reasons(), [])
        self.assertEqual(self.reasons("check", "--no-cache"), ["a.cpp: this run does not use the index"])
        self.project.write({INDEX: "vtidy index 0.0.0 older\n"})
        [reason] = self.reasons()
        self.assertRegex(reason, "^a.cpp: the index cannot be used: .* another version of vtidy")

    def test_a_new_unit_and_changed_flags(self):
        self.shapes().vtidy("index")
        self.project.write({"b.cpp": ""})
        self.project.commands(("a.cpp", "c++ -DNEW -c a.cpp"), ("b.cpp", "c++ -c b.cpp"))
        self.assertCountEqual(self.reasons(), ["a.cpp: its compile command is not the one in the index",
                                               "b.cpp: it is not in the index"])

    def test_an_input_that_changes_appears_or_goes(self):
        self.project.create({"lib/shape.h": SHAPE, "a.cpp": CIRCLE, "b.cpp": ""}, flags="-Ilib")
        self.project.vtidy("index")
        self.project.write({"lib/shape.h": SHAPE + "extern int one;\n"})
        self.assertEqual(self.reasons(), ["a.cpp: 'lib/shape.h' changed"])
        self.project.write({"shape.h": SHAPE})
        self.assertEqual(self.reasons(), ["a.cpp: 'shape.h' appeared"])
        (self.project.root / "shape.h").unlink()
        self.project.write({"lib/shape.h": SHAPE + "\n\n"})
        self.assertEqual(self.reasons(), ["a.cpp: 'shape.h' is gone"])

    def test_more_detail(self):
        self.shapes().vtidy("index")
        self.assertEqual(self.reasons("show", "Shape"), ["a.cpp: this run needs more detail than the index has"])

    def test_a_crash_is_not_repeated_until_an_input_changes(self):
        self.shapes(b='#include "shape.h"\n#pragma clang __debug crash\n').vtidy("index")
        self.assertEqual(self.reasons(), [])
        self.assertIn("crashed", self.project.report()["unparsed"][0]["reason"])
        self.project.write({"shape.h": SHAPE + "\n"})
        self.assertIn("b.cpp: 'shape.h' changed", self.reasons())

    def test_a_unit_that_ran_out_of_time_waits_for_more(self):
        self.project.create({"a.cpp": "", "b.cpp": "constexpr int f() { for (;;) {} return 0; }\nconstexpr int n = f();"},
                            "-fconstexpr-steps=2000000000")
        self.project.vtidy("index", "--time-limit=1")
        self.assertEqual(self.reasons("check", "--time-limit=1"), [])
        self.assertEqual(self.reasons("check", "--time-limit=2"), ["b.cpp: it passed a shorter time limit before"])

    def test_the_verification_of_a_fix(self):
        self.shapes(b="").vtidy("index")
        self.assertEqual(self.reasons("fix"), ["a.cpp: it reads a file that a fix edits"])
        self.assertEqual(self.reasons(), [])


class TimeTrace(TestCase):
    def events(self, *arguments, **options):
        self.project.vtidy("check", "--time-trace=trace.json", *arguments, **options)
        return json.loads(self.project.read("trace.json"))["traceEvents"]

    def test_it_has_a_span_for_each_stage_and_job(self):
        self.shapes(b="", c="#pragma clang __debug crash\n")
        events = self.events("-j2")
        self.assertLessEqual({"opening", "loading the index", "updating units", "lexing", "saving the index",
                              "merging", "checking", "reporting"}, {e["name"] for e in events if e["ph"] == "X"})
        starts = [e for e in events if e["ph"] == "b"]
        self.assertEqual(len(starts), sum(e["ph"] == "e" for e in events))
        jobs = {(e["name"].partition(" (worker ")[0], e["args"]["detail"]) for e in starts}
        self.assertLessEqual({("parsing", "a.cpp"), ("parsing", "b.cpp"), ("parsing", "c.cpp"),
                              ("lexing", "shape.h")}, jobs)

    def test_a_run_that_fails_leaves_a_trace(self):
        self.shapes()
        self.assertIn("opening", [e["name"] for e in self.events("missing.cpp", status=2)])

    def test_it_replaces_only_a_trace(self):
        source = self.shapes().read("a.cpp")
        self.assertIn("not a trace", self.project.vtidy("check", "--time-trace", "a.cpp", status=2).stderr)
        self.assertEqual(self.project.read("a.cpp"), source)
        self.assertTrue(self.events() and self.events())

    def test_a_trace_that_cannot_be_written(self):
        self.assertIn("a.cpp/trace.json", self.shapes().vtidy("check", "--time-trace=a.cpp/trace.json", status=2).stderr)


class Completion(TestCase):
    def test_bash_offers_both_options(self):
        script = '. "$1"; COMP_WORDS=(vtidy check --); COMP_CWORD=2; _vtidy "$2"; echo "${COMPREPLY[@]}"'
        words = self.project.run("bash", "-c", script, "-", TOP / "tool/completion.bash", VTIDY).stdout.split()
        self.assertLessEqual({"--verbose", "--time-trace="}, set(words))

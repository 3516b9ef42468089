"""A quick share of the random projects in test/projects. `./dev projects` tries many more."""
from collections import Counter

from harness import CLANG, VTIDY, TestCase
from projects.edits import judge_shortcuts
from projects.oracle import Tools, judge
from projects.refactor import REFACTORINGS, judge_refactorings
from projects.toolchain import Linker

SEEDS = range(25)
# The ordinary code in these projects has more safe fixes than this.
MINIMUM_FIXES = 90
REFACTOR_SEEDS = range(12)
EDIT_SEEDS = range(8)


class Projects(TestCase):
    def test_fixes_are_applied_and_break_nothing(self):
        tools = Tools(str(VTIDY), str(CLANG), Linker.create(self.project.root))
        fixes = 0
        for seed in SEEDS:
            with self.subTest(seed=seed):
                result = judge(seed, tools)
                fixes += result.fixes
                if result.failure:
                    self.fail(str(result))
        self.assertGreaterEqual(fixes, MINIMUM_FIXES)

    def test_each_refactoring_changes_files_and_breaks_nothing(self):
        tools = Tools(str(VTIDY), str(CLANG), Linker.create(self.project.root))
        changed = Counter()
        for seed in REFACTOR_SEEDS:
            with self.subTest(seed=seed):
                result = judge(seed, tools, trial=judge_refactorings)
                changed += result.changed
                if result.failure:
                    self.fail(str(result))
        self.assertEqual([name for name in REFACTORINGS if not changed[name]], [])

    def test_no_edit_makes_a_shortcut_change_the_report(self):
        tools = Tools(str(VTIDY), str(CLANG), Linker.create(self.project.root))
        results = [judge(seed, tools, trial=judge_shortcuts) for seed in EDIT_SEEDS]
        self.assertEqual([str(result) for result in results if result.failure], [])
        self.assertGreater(sum(result.new_answers for result in results), len(results))

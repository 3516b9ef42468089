"""A quick share of the random projects in test/projects. `./dev projects` tries many more."""
from harness import CLANG, VTIDY, TestCase
from projects.oracle import Tools, judge
from projects.toolchain import Linker

SEEDS = range(25)
# The ordinary code in these projects has more safe fixes than this.
MINIMUM_FIXES = 90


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

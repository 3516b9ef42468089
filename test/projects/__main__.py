"""Tries vtidy on random projects, and lists the seeds on which it goes wrong."""
import argparse
import functools
import multiprocessing
import os
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from .edits import judge_shortcuts
from .oracle import Tools, judge, judge_fixes
from .refactor import REFACTORINGS, judge_refactorings
from .toolchain import Linker


def program(name: str) -> str:
    if path := shutil.which(name):
        return os.path.abspath(path)
    raise argparse.ArgumentTypeError(f"{name} is not a program")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m projects", description=__doc__)
    parser.add_argument("first", nargs="?", type=int, default=0, help="the first seed (default: 0)")
    parser.add_argument("count", nargs="?", type=positive, default=1000, help="the number of seeds (default: 1000)")
    parser.set_defaults(trial=judge_fixes)
    trials = parser.add_mutually_exclusive_group()
    trials.add_argument("--refactor", action="store_const", dest="trial", const=judge_refactorings,
                        help="try the four refactorings in place of the fixes")
    trials.add_argument("--edits", action="store_const", dest="trial", const=judge_shortcuts,
                        help="make random edits, and compare each warm run with --no-shortcuts")
    parser.add_argument("--vtidy", type=program, default="vtidy", metavar="PATH")
    parser.add_argument("--clang", type=program, default="clang++", metavar="PATH")
    parser.add_argument("--jobs", type=positive, default=len(os.sched_getaffinity(0)), metavar="N",
                        help="seeds to try at a time (default: one per core)")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="leave each project in DIR/SEED/project, where `git diff` shows the changes")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    keep = options.keep and options.keep.resolve()
    for seed in seeds:
        if keep and (keep / str(seed)).exists():
            parser.error(f"{keep / str(seed)} is already there")

    trial = options.trial
    failures = fixes = new_answers = 0
    changed: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch, multiprocessing.Pool(options.jobs) as pool:
        tools = Tools(options.vtidy, options.clang, Linker.create(Path(scratch)))
        for result in pool.imap(functools.partial(judge, tools=tools, keep=keep, trial=trial), seeds):
            fixes += result.fixes
            new_answers += result.new_answers
            changed += result.changed
            if result.failure:
                failures += 1
                print(result, flush=True)
    files = ", ".join(f"{name} {changed[name]}" for name in REFACTORINGS)
    work = {judge_fixes: f"fixes applied: {fixes}", judge_refactorings: f"files changed: {files}",
            judge_shortcuts: f"edits that changed the report: {new_answers}"}[trial]
    print(f"seeds: {len(seeds)}, failures: {failures}, {work}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

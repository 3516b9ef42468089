#!/usr/bin/env python3
"""Times vtidy beside its peers on any compile database, and prints ratios.

It rebuilds the project's index, and briefly adds a line to one source file and to one header.
"""
import argparse
import json
import os
import re
import statistics
import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import Callable, NamedTuple, Sequence, Union

from lsp import Editor

MATCHERS = ("-*,bugprone-undefined-memory-manipulation,bugprone-raw-memory-call-on-non-trivial-type,"
            "bugprone-derived-method-shadowing-base-method,bugprone-virtual-near-miss")
ANALYZER = ",clang-analyzer-cplusplus.PureVirtualCall,clang-analyzer-optin.cplusplus.VirtualCall"
NEW_CODE = b"%(text)s\nstruct VtidyBenchmark%(number)d;\n"
NEW_COMMENT = b"// Benchmark %(number)d\n%(text)s"
Command = Sequence[Union[str, Path]]


class Cost(NamedTuple):
    seconds: float
    # Of the largest process.
    mebibytes: int


def measure(command: Command) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{command} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss // 1024)


def median(run: Callable[[], Cost], times: int) -> Cost:
    return sorted(run() for _ in range(times))[times // 2]


def show(label: str, cost: Cost, remark: str = "") -> None:
    print(f"{label:34}{cost.seconds:9.3f} s{cost.mebibytes:6} MiB  {remark}", flush=True)


def after_edit(source: Path, command: Command, form: bytes = NEW_CODE) -> Cost:
    """`form` makes the new text from the old one and a fresh number."""
    text, status = source.read_bytes(), source.stat()
    try:
        source.write_bytes(form % {b"text": text, b"number": time.time_ns()})
        return measure(command)
    finally:
        source.write_bytes(text)
        os.utime(source, ns=(status.st_atime_ns, status.st_mtime_ns))


def most_included(sources: list[Path]) -> Path:
    """The project's header that the most sources name."""
    headers = [path for path in sorted(Path.cwd().rglob("*.h")) if "third_party" not in path.parts]
    spelt = Counter(name for source in sources
                    for name in re.findall(r'^#include ["<](.*)[">]', source.read_text(errors="replace"), re.M))
    named = Counter(Path(name).name for name in spelt.elements())
    most = max(headers, key=lambda path: named[path.name]).name
    # The folders in a directive tell namesakes apart.
    return max((path for path in headers if path.name == most),
               key=lambda path: sum(path.as_posix().endswith("/" + name) for name in spelt.elements()))


def overhead(stock: Callable[[Path], float], ours: Callable[[Path], float], sources: list[Path], times: int) -> str:
    """The two take turns on each file, so that a change in the machine's speed meets both."""
    before = after = 0.0
    for source in sources:
        pairs = [(stock(source), ours(source)) for _ in range(times)]
        before += statistics.median(pair[0] for pair in pairs)
        after += statistics.median(pair[1] for pair in pairs)
    return f"{after / before - 1:.1%} of {before / len(sources):.3f} s"


def editing(editor: Editor, opens: bool, at_once: bool) -> Callable[[Path], float]:
    """The time to diagnostics after opening a file, or after an edit to it."""
    def seconds(source: Path) -> float:
        text = source.read_text(errors="replace") + f"\nextern int edit{editor.count};\n" * (not opens)
        if opens:
            editor.hide(source)
        start = time.perf_counter()
        editor.show(source, text, opens, at_once)
        return time.perf_counter() - start
    return seconds


def compare_editors(programs: list[str], database: Path, sources: list[Path]) -> None:
    stock, ours = (Editor([program, f"--compile-commands-dir={database}"], Path.cwd()) for program in programs)
    for label, opens, at_once, times in (("on opening a file", True, False, 7), ("after an edit", False, False, 21),
                                         ("to the reparse alone", False, True, 21)):
        print("vtidy-clangd adds",
              overhead(editing(stock, opens, at_once), editing(ours, opens, at_once), sources, times), label)
    stock.close()
    ours.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, help="the folder of compile_commands.json")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--llvm", default="22")
    parser.add_argument("-j", default=str(os.cpu_count()))
    parser.add_argument("--no-analyzer", action="store_true", help="leave out the slowest peer")
    parser.add_argument("--turns", type=int, default=3, help="how often to time a run over the whole project")
    given = parser.parse_args()
    database = given.database.resolve()
    entries = json.loads((database / "compile_commands.json").read_text())
    sources = sorted({Path(e["directory"], e["file"]) for e in entries if not e["file"].endswith(".c")},
                     key=lambda path: path.stat().st_size)
    typical, sample = sources[len(sources) // 2], sources[len(sources) // 10::max(1, len(sources) // 5)]
    vtidy = [given.build / "bin/vtidy", "check", "-p", database, "-j", given.j]
    tidy = [f"clang-tidy-{given.llvm}", "-p", database]
    peer = [f"run-clang-tidy-{given.llvm}", "-quiet", "-p", database, "-j", given.j]

    turns = [(measure([*peer, f"-checks={MATCHERS}"]), measure([*vtidy, "--no-cache"])) for _ in range(given.turns)]
    matchers, cold = (sorted(costs)[given.turns // 2] for costs in zip(*turns))
    show("four matcher checks", matchers)
    show("vtidy, cold", cold, f"{matchers.seconds / cold.seconds:.1f}x faster than the matchers")
    if not given.no_analyzer:
        analyzer = measure([*peer, f"-checks={MATCHERS}{ANALYZER}"])
        show("matchers and analyzer", analyzer, f"vtidy, cold, is {analyzer.seconds / cold.seconds:.1f}x faster")
    measure(vtidy)
    warm = median(lambda: measure(vtidy), 5)
    show("vtidy, nothing changed", warm, f"{matchers.seconds / warm.seconds:.0f}x faster than the matchers")
    turns = [(measure([*tidy, f"-checks={MATCHERS}", typical]), after_edit(typical, vtidy)) for _ in range(9)]
    single, edited = (sorted(costs)[4] for costs in zip(*turns))
    show(f"clang-tidy on {typical.name}"[:33], single)
    show("vtidy, after an edit to it", edited, f"{single.seconds / edited.seconds:.1f}x faster than clang-tidy")

    header = most_included(sources)
    measure(vtidy)
    commented = median(lambda: after_edit(header, vtidy, NEW_COMMENT), 5)
    reparsed = after_edit(header, vtidy)
    show(f"after new code in {header.name}"[:33], reparsed)
    show("after a new comment there", commented, f"{commented.seconds / reparsed.seconds:.1%} of that")

    measure(vtidy)
    module = [f"--load={given.build}/lib/vtidy.so", f"-checks={MATCHERS},vtidy-*,-vtidy-dead-virtual,-vtidy-partial-wrapper"]
    print("the module adds", overhead(lambda source: measure([*tidy, f"-checks={MATCHERS}", source]).seconds,
                                      lambda source: measure([*tidy, *module, source]).seconds, sample, 7),
          f"to clang-tidy, on {len(sample)} units")
    compare_editors([f"clangd-{given.llvm}", f"{given.build}/bin/vtidy-clangd"], database, sample)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Generates projects of the given numbers of units, ten classes each, and measures vtidy on them."""
import argparse
import json
import os
import tempfile
from pathlib import Path

from benchmark import Cost, after_edit, compare_editors, measure, median, show


def generate(root: Path, units: int) -> None:
    (root / "base.h").write_text("#pragma once\nstruct Base { virtual ~Base() {} virtual int run() { return 0; } };\n")
    for unit in range(units):
        # Each header builds on the first of its group of twenty, so hierarchies span units.
        first = unit - unit % 20
        header = f'#pragma once\n#include "{f"u{first}" if unit != first else "base"}.h"\n'
        source = f'#include "u{unit}.h"\n'
        for number in range(10):
            name = f"C{unit}_{number}"
            base = f"C{unit}_{number // 2}" if number else f"C{first}_0" if unit != first else "Base"
            header += (f"struct {name} : {base} {{ {name}(); int run() override; "
                       f"virtual int own{name}(); void init{name}(); }};\n")
            source += (f"{name}::{name}() {{ init{name}(); }}\nvoid {name}::init{name}() {{ run(); }}\n"
                       f"int {name}::run() {{ return own{name}(); }}\nint {name}::own{name}() {{ return 1; }}\n")
        (root / f"u{unit}.h").write_text(header)
        (root / f"u{unit}.cpp").write_text(source)
    (root / "compile_commands.json").write_text(json.dumps(
        [{"directory": str(root), "file": f"u{n}.cpp", "command": f"c++ -c u{n}.cpp"} for n in range(units)]))


def measure_rows(build: Path, source: Path) -> dict[str, Cost]:
    check = [f"{build}/bin/vtidy", "check", "--strict"]
    everything, one = [*check, "--format=json"], [*check, str(source)]
    rows = {"cold": measure(everything), "nothing changed": median(lambda: measure(everything), 3)}
    measure(one)
    rows["one file, no change"] = median(lambda: measure(one), 5)
    rows["one file, edited"] = median(lambda: after_edit(source, one), 3)
    rows["HTML"] = measure([*check, "--format=html"])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("units", type=int, nargs="*", default=[1000, 10000])
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--llvm", default="22")
    given = parser.parse_args()
    build = given.build.resolve()
    smallest: dict[str, Cost] = {}
    for units in given.units:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch).resolve()
            os.chdir(root)
            generate(root, units)
            source = root / f"u{units // 2}.cpp"
            rows = measure_rows(build, source)
            print(f"{units} units: an index of {(root / '.cache/vtidy/index').stat().st_size >> 20} MiB")
            compare_editors([f"clangd-{given.llvm}", f"{build}/bin/vtidy-clangd"], root, [source])
            rows["dead-virtual"] = measure([build / "bin/vtidy", "check", "--closed-world", "--checks=vtidy-dead-virtual"])
            smallest = smallest or rows
            for label, cost in rows.items():
                show(f"{units} units, {label}", cost,
                     f"{cost.seconds / smallest[label].seconds:.1f}x that at {given.units[0]} units")


if __name__ == "__main__":
    main()

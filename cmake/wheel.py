#!/usr/bin/env python3
"""Makes a wheel of a release archive, beside it. pip installs its files into the environment's prefix."""
import argparse
import base64
import csv
import hashlib
import io
import tarfile
import zipfile
from pathlib import Path


def make_wheel(archive: Path) -> Path:
    name, version, _, machine = archive.name.removesuffix(".tar.gz").split("-", 3)
    # A static program runs with any C library.
    tags = [f"manylinux_2_17_{machine}", f"musllinux_1_1_{machine}"]
    info, data = f"{name}-{version}.dist-info", f"{name}-{version}.data"
    files: dict[str, bytes] = {}
    with tarfile.open(archive) as tar:
        for member in tar:
            if content := tar.extractfile(member):
                path = member.name.partition("/")[2]
                place = f"scripts/{path.removeprefix('bin/')}" if path.startswith("bin/") else f"data/{path}"
                files[f"{data}/{place}"] = content.read()
    files[f"{info}/METADATA"] = (
        f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        "Summary: Whole-program lint and refactoring for C++ virtual dispatch\n"
        "License: Apache-2.0 WITH LLVM-exception\n").encode()
    files[f"{info}/WHEEL"] = (f"Wheel-Version: 1.0\nGenerator: {name}\nRoot-Is-Purelib: false\n"
                              + "".join(f"Tag: py3-none-{tag}\n" for tag in tags)).encode()
    record = io.StringIO()
    csv.writer(record).writerows(
        [*((path, "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("="),
            len(content)) for path, content in files.items()), (f"{info}/RECORD", "", "")])
    files[f"{info}/RECORD"] = record.getvalue().encode()

    wheel = archive.with_name(f"{name}-{version}-py3-none-{'.'.join(tags)}.whl")
    with zipfile.ZipFile(wheel, "w") as out:
        for path, content_bytes in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if path.startswith(f"{data}/scripts/") else 0o100644) << 16
            out.writestr(entry, content_bytes, zipfile.ZIP_DEFLATED)
    return wheel


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    print(make_wheel(parser.parse_args().archive))

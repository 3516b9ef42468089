"""Runs other programs, in an environment that does not depend on the caller's settings."""
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

TIME_LIMIT = 300
ENVIRONMENT = {
    # Inside a git hook, the GIT_ variables would point git at the caller's repository.
    **{name: value for name, value in os.environ.items()
       if not name.startswith("GIT_") and name not in ("CXXFLAGS", "LDFLAGS", "CMAKE_BUILD_TYPE")},
    "GIT_CONFIG_GLOBAL": os.devnull,
    "LC_ALL": "C",
}


class Failure(Exception):
    """A step that went wrong. The message says how."""


def run(command: Sequence[str], folder: Path, **environment: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, cwd=folder, env=ENVIRONMENT | environment, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace", timeout=TIME_LIMIT)
    except subprocess.TimeoutExpired:
        raise Failure(f"{command[0]} ran for more than {TIME_LIMIT} seconds") from None


def require(command: Sequence[str], folder: Path, failure: str = "") -> str:
    """Runs a command that must succeed, and returns its diagnostics."""
    done = run(command, folder)
    if done.returncode:
        lines = done.stderr.splitlines()
        errors = [line for line in lines if "error:" in line or "undefined" in line] or lines
        raise Failure("\n".join([failure or f"{command[0]} failed", *errors[:3]]))
    return done.stderr

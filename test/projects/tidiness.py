"""Finds what a person would have to tidy after a refactoring."""
import re

from .process import Failure

BLEMISHES = {
    "a doubled blank line": re.compile(r"\n[ \t]*\n[ \t]*\n"),
    "a blank at the end of a line": re.compile(r"[ \t]\n"),
    "an empty access section": re.compile(r"(?:public|protected|private):\s*(?:\}|public:|protected:|private:)"),
    # A comment is about something that its own line names, or else the next line of code.
    "an orphaned comment": re.compile(r"^[ /*]*About (\w+)\.(?!\s*(?:\*/)?\n.*\b\1\b)", re.MULTILINE),
}


def require_tidy(before: dict[str, str], after: dict[str, str]) -> None:
    for path, text in after.items():
        for blemish, pattern in BLEMISHES.items():
            if len(pattern.findall(text)) > len(pattern.findall(before[path])):
                raise Failure(f"leaves {blemish} in {path}")

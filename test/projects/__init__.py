"""Random C++ projects, with their own binaries as the judge of `vtidy fix` and `vtidy refactor`.

`generate` writes a project from a seed, `describe` tells vtidy how it is built, and `oracle` compares the
project before and after the fix. `refactor` does the same for the refactorings.
`python3 -m projects --help` lists the options of a long run.
"""

# Each runs the installed vtidy, once for the whole commit.
- id: vtidy-new
  name: vtidy
  description: Report the faults in C++ virtual dispatch that this commit adds.
  entry: vtidy check --since=HEAD --if-configured
  language: system
  pass_filenames: false
  # pre-commit does not count a deleted file as changed.
  always_run: true
- id: vtidy
  name: vtidy
  description: Check C++ virtual dispatch across the whole program.
  entry: vtidy check --related
  language: system
  types_or: [c++, header]
  require_serial: true
- id: vtidy-fix
  name: vtidy fix
  description: Apply vtidy's safe fixes.
  entry: vtidy fix --related
  language: system
  types_or: [c++, header]
  require_serial: true

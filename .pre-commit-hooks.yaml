# Both run the installed vtidy, once for all changed files.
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

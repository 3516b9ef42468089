# With VTIDY_FUZZ each file here is a libFuzzer program, and the code under test
# is built into it with sanitizers. Otherwise they are only compiled.
option(VTIDY_FUZZ "Build the fuzzers; needs Clang and libclang-rt-N-dev" OFF)

set(checks ${PROJECT_SOURCE_DIR}/checks)
file(GLOB facts ${checks}/facts/*.cpp)
list(FILTER facts EXCLUDE REGEX "/Version.cpp$")
set(Index_under_test ${facts})
file(GLOB WordIndex_under_test ${checks}/collect/Word*.cpp
  ${checks}/collect/Token*.cpp ${checks}/collect/Invitations.cpp
  ${checks}/facts/TextKinds.cpp)
set(LinkCommands_under_test ${PROJECT_SOURCE_DIR}/tool/build/LinkCommand.cpp
  ${PROJECT_SOURCE_DIR}/tool/build/Ninja.cpp)
set(InstallScript_under_test ${PROJECT_SOURCE_DIR}/tool/build/BuildFolder.cpp)
set(Removals_under_test ${checks}/collect/Tokens.cpp
  ${PROJECT_SOURCE_DIR}/tool/change/Leftovers.cpp
  ${PROJECT_SOURCE_DIR}/tool/change/Patch.cpp
  ${PROJECT_SOURCE_DIR}/tool/change/TextLines.cpp
  ${PROJECT_SOURCE_DIR}/tool/refactor/Extents.cpp)

set(CodeLines_under_test ${checks}/collect/CodeLines.cpp)
set(Framing_under_test ${PROJECT_SOURCE_DIR}/tool/clangd/Framing.cpp)

foreach(name CodeLines Framing Index InstallScript LinkCommands Removals WordIndex)
  if(VTIDY_FUZZ)
    add_executable(fuzz${name} ${name}.cpp ${${name}_under_test})
    set(flags -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    target_compile_options(fuzz${name} PRIVATE ${flags} -UNDEBUG)
    target_link_options(fuzz${name} PRIVATE ${flags})
  else()
    add_library(fuzz${name} OBJECT ${name}.cpp)
    target_compile_options(fuzz${name} PRIVATE -O0)
  endif()
  target_link_libraries(fuzz${name} PRIVATE vtidyToolBase)
endforeach()

# Files that the program prints are built into it.
file(GLOB resources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/docs/checks/*.md report/page.* init.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${resources})
set(entries "")
foreach(path IN LISTS resources)
  file(READ ${path} text)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${path})
  string(APPEND entries "{\"${name}\", R\"resource(${text})resource\"},\n")
endforeach()
file(CONFIGURE OUTPUT Resources.inc CONTENT "@entries@" @ONLY)

add_library(vtidyToolParts INTERFACE)
target_include_directories(vtidyToolParts INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(vtidyToolParts INTERFACE
  VTIDY_RESOURCE_DIR="${VTIDY_RESOURCE_DIR}")
target_link_libraries(vtidyToolParts INTERFACE vtidyCollect vtidyRules)

file(GLOB sources CONFIGURE_DEPENDS
  *.cpp build/*.cpp change/*.cpp config/*.cpp report/*.cpp scan/*.cpp
  scan/preamble/*.cpp session/*.cpp)
list(FILTER sources EXCLUDE REGEX "/Main.cpp$")
add_library(vtidyTool STATIC ${sources})
target_link_libraries(vtidyTool PUBLIC
  vtidyToolParts ${VTIDY_TIDY_LIBRARY} vtidy::Clang)
target_precompile_headers(vtidyTool PRIVATE
  <llvm/ADT/DenseSet.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h>
  <llvm/ADT/StringSet.h> <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>
  <llvm/Support/VirtualFileSystem.h> <deque> <map> <set>)

add_executable(vtidy Main.cpp)
target_link_libraries(vtidy PRIVATE vtidyTool)

add_subdirectory(clangd)

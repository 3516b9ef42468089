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

add_library(vtidyToolBase INTERFACE)
target_include_directories(vtidyToolBase INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
# A relative path starts at the program's folder.
target_compile_definitions(vtidyToolBase INTERFACE
  VTIDY_RESOURCE_DIR="$<IF:$<BOOL:${VTIDY_STATIC}>,../lib/vtidy,${VTIDY_RESOURCE_DIR}>")
target_link_libraries(vtidyToolBase INTERFACE vtidyCollect vtidyRules)

file(GLOB sources CONFIGURE_DEPENDS
  *.cpp build/*.cpp change/*.cpp config/*.cpp refactor/*.cpp report/*.cpp
  scan/*.cpp scan/preamble/*.cpp session/*.cpp)
list(FILTER sources EXCLUDE REGEX "/Main.cpp$")
add_library(vtidyTool STATIC ${sources})
set_target_properties(vtidyTool PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${folder})
endforeach()
# Its options have the names of types, such as Config.
set_property(SOURCE Options.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(vtidyTool PUBLIC
  vtidyToolBase ${VTIDY_TIDY_LIBRARY} vtidy::Clang)
target_precompile_headers(vtidyTool PRIVATE
  <llvm/ADT/DenseSet.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h>
  <llvm/ADT/StringSet.h> <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>
  <llvm/Support/VirtualFileSystem.h> <deque> <map> <set>
  ${PROJECT_SOURCE_DIR}/checks/facts/Facts.h)

add_executable(vtidy Main.cpp)
target_link_libraries(vtidy PRIVATE vtidyTool)

if(NOT VTIDY_STATIC)
  add_subdirectory(clangd)
endif()

# A library of all the sources in a folder.
function(vtidy_library name type folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/loader/[^/]*$")
  add_library(${name} ${type} ${sources})
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

vtidy_library(vtidyFacts STATIC facts vtidy::LLVM vtidySanitizers)
vtidy_library(vtidyCollect STATIC collect vtidyFacts vtidy::Clang)
vtidy_library(vtidyProgram STATIC program vtidyFacts)
vtidy_library(vtidyEdit STATIC edit vtidyProgram)
vtidy_library(vtidyRules STATIC rules vtidyEdit)

# Facts.h is worth precompiling for the tuples that VTIDY_FIELDS instantiates.
target_precompile_headers(vtidyCollect PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
  <clang/Basic/SourceManager.h> facts/Facts.h)
target_precompile_headers(vtidyProgram PRIVATE
  <llvm/ADT/DenseSet.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringSet.h>
  <llvm/Support/Error.h> <llvm/Support/FormatVariadic.h> <deque> <map>
  facts/Facts.h)
target_precompile_headers(vtidyEdit REUSE_FROM vtidyProgram)
target_precompile_headers(vtidyRules REUSE_FROM vtidyProgram)

# Gives Version.cpp a macro with the hash of all files in some folders.
function(vtidy_digest macro)
  list(TRANSFORM ARGN APPEND "/*")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
  set(digest "")
  foreach(source IN LISTS sources)
    file(SHA1 ${source} sum)
    string(SHA1 digest "${digest}${sum}")
  endforeach()
  set_property(SOURCE facts/Version.cpp APPEND PROPERTY COMPILE_DEFINITIONS
    ${macro}="${digest}")
endfunction()

vtidy_digest(VTIDY_FACTS_DIGEST facts collect ${PROJECT_SOURCE_DIR}/tool/scan)
vtidy_digest(VTIDY_RULES_DIGEST program edit rules)
set_property(SOURCE facts/Version.cpp APPEND PROPERTY COMPILE_DEFINITIONS
  VTIDY_VERSION="${PROJECT_VERSION}")

if(VTIDY_STATIC)
  return()
endif()

vtidy_library(vtidyTidy OBJECT tidy vtidyCollect vtidyRules)
# The module's registry must be the host's.
set_target_properties(vtidyTidy PROPERTIES CXX_VISIBILITY_PRESET default)
add_library(vtidy-checks MODULE)
target_link_libraries(vtidy-checks PRIVATE vtidyTidy)

add_library(vtidy-module MODULE tidy/loader/Loader.cpp)
target_include_directories(vtidy-module SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(vtidy-module PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(vtidy-module PRIVATE
  VTIDY_CHECKS_FILE="$<TARGET_FILE_NAME:vtidy-checks>")
add_dependencies(vtidy-module vtidy-checks)
set_target_properties(vtidy-module PROPERTIES OUTPUT_NAME vtidy)
set_target_properties(vtidy-module vtidy-checks PROPERTIES PREFIX "")

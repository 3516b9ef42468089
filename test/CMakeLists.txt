find_package(GTest QUIET)
find_package(Python3 COMPONENTS Interpreter QUIET)
if(NOT GTest_FOUND OR NOT Python3_FOUND)
  message(STATUS "Leaving out the tests, which need libgtest-dev and python3")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(vtidy-units ${sources})
target_include_directories(vtidy-units PRIVATE unit)
target_link_libraries(vtidy-units PRIVATE vtidyTool GTest::gtest_main)
set_target_properties(vtidy-units PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# Their speed does not matter, and the optimizer doubles their build time.
target_compile_options(vtidy-units PRIVATE -O0)
include(GoogleTest)
gtest_discover_tests(vtidy-units DISCOVERY_MODE PRE_TEST)

add_subdirectory(fuzz)

set(environment VTIDY_BUILD=${PROJECT_BINARY_DIR}
  VTIDY_LLVM_BIN=${LLVM_TOOLS_BINARY_DIR} PYTHONDONTWRITEBYTECODE=1
  PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/benchmark:${CMAKE_CURRENT_SOURCE_DIR})

find_program(VTIDY_LIT NAMES lit lit.py NAMES_PER_DIR
  HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/build/utils/lit)
add_test(NAME lit
  COMMAND Python3::Interpreter ${VTIDY_LIT} -v -j1 ${CMAKE_CURRENT_SOURCE_DIR}/lit)
set_tests_properties(lit PROPERTIES ENVIRONMENT "${environment}")

file(GLOB suites CONFIGURE_DEPENDS e2e/test_*.py)
foreach(suite IN LISTS suites)
  get_filename_component(module ${suite} NAME_WE)
  string(REPLACE test_ e2e. name ${module})
  if(module STREQUAL test_editor AND NOT TARGET vtidy-clangd)
    continue()
  endif()
  add_test(NAME ${name} COMMAND Python3::Interpreter -m unittest -v ${module}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
set_tests_properties(e2e.abi e2e.build_tools e2e.googletest e2e.install e2e.limits
  e2e.projects e2e.shortcuts PROPERTIES LABELS slow)
set_tests_properties(e2e.googletest e2e.cases PROPERTIES COST 100)

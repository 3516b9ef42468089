cmake_minimum_required(VERSION 3.24)
# LLVM's CMake package needs C enabled.
project(vtidy VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Whole-program lint and refactoring for C++ virtual dispatch")

option(VTIDY_WERROR "Treat compiler warnings as errors" OFF)
option(VTIDY_TESTS "Build the tests" ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# With CMAKE_UNITY_BUILD, each folder is compiled as one file, so a name that is
# local to a file must still be unique in its folder.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# Facts are built with designated initializers that leave most members empty.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
  $<$<BOOL:${VTIDY_WERROR}>:-Werror>)

include(cmake/FindLLVMParts.cmake)
include(cmake/Sanitizers.cmake)

add_subdirectory(checks)
add_subdirectory(tool)
include(cmake/Install.cmake)
if(VTIDY_TESTS AND NOT VTIDY_STATIC)
  enable_testing()
  add_subdirectory(test)
endif()

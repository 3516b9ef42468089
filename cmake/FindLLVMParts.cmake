# Finds LLVM and Clang, and offers them as vtidy::LLVM and vtidy::Clang.

set(VTIDY_LLVM "" CACHE STRING "The LLVM major to build against: 19 to 22")
option(VTIDY_STATIC "Build only vtidy, as one program that needs no LLVM" OFF)
set(majors ${VTIDY_LLVM})
if(NOT majors)
  set(majors 22 21 20 19)
endif()
list(GET majors 0 wanted)

function(vtidy_missing what)
  message(FATAL_ERROR "vtidy needs ${what}. On Debian or Ubuntu, "
    "`./dev build` installs it, or run:\n"
    "  apt-get install ${ARGN}\n"
    "Elsewhere, set LLVM_DIR to the folder that holds LLVMConfig.cmake.")
endfunction()

# A failed version match would load the wrong package, so look for the file.
list(TRANSFORM majors REPLACE "(.+)" "/usr/lib/llvm-\\1/lib/cmake/llvm"
  OUTPUT_VARIABLE hints)
find_path(LLVM_DIR LLVMConfig.cmake HINTS ${hints}
  PATH_SUFFIXES lib/cmake/llvm NO_CMAKE_SYSTEM_PATH)
if(LLVM_DIR)
  find_package(LLVM CONFIG QUIET)
endif()
if(NOT LLVM_FOUND OR NOT LLVM_VERSION_MAJOR IN_LIST majors)
  unset(LLVM_DIR CACHE)
  vtidy_missing("LLVM ${wanted}" "llvm-${wanted}-dev")
endif()
set(major ${LLVM_VERSION_MAJOR})
message(STATUS "Building against LLVM ${LLVM_PACKAGE_VERSION}")

find_library(VTIDY_CLANG_LIBRARY clang-cpp
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
if(NOT VTIDY_CLANG_LIBRARY)
  vtidy_missing("libclang-cpp" "libclang-cpp${major}-dev")
endif()
find_library(VTIDY_TIDY_LIBRARY clangTidy
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
if(NOT VTIDY_TIDY_LIBRARY OR NOT EXISTS ${LLVM_INCLUDE_DIR}/clang-tidy)
  vtidy_missing("clang-tidy's headers and library" "libclang-${major}-dev")
endif()
set(VTIDY_RESOURCE_DIR ${LLVM_LIBRARY_DIR}/clang/${major} CACHE PATH
  "Clang's resource folder, which holds stddef.h")
if(NOT EXISTS ${VTIDY_RESOURCE_DIR}/include/stddef.h)
  vtidy_missing("Clang's own headers" "libclang-common-${major}-dev")
endif()

separate_arguments(definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
add_library(vtidy::LLVM INTERFACE IMPORTED GLOBAL)
target_include_directories(vtidy::LLVM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(vtidy::LLVM INTERFACE ${definitions}
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

add_library(vtidy::Clang INTERFACE IMPORTED GLOBAL)
if(VTIDY_STATIC)
  # LLVM's CMake targets lead to its shared library, so the linker gets all the
  # archives to choose from.
  file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  list(FILTER archives EXCLUDE REGEX "libclang(Daemon|Tidy[A-Z])")
  target_link_libraries(vtidy::LLVM INTERFACE "$<LINK_GROUP:RESCAN,${archives};z;zstd>")
  # Z3 has no static library. All that is left of its use is a dump() for debuggers.
  target_link_options(vtidy::LLVM INTERFACE -static LINKER:--gc-sections
    LINKER:--defsym=Z3_model_to_string=0)
  set(VTIDY_TIDY_LIBRARY "")
else()
  # The shared libraries, as stock clang-tidy uses them: a module that brought
  # its own copy of Clang would not share clang-tidy's registries.
  target_link_libraries(vtidy::LLVM INTERFACE LLVM)
  target_link_libraries(vtidy::Clang INTERFACE ${VTIDY_CLANG_LIBRARY})
endif()
target_link_libraries(vtidy::Clang INTERFACE vtidy::LLVM)

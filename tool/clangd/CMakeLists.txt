option(VTIDY_CLANGD "Build vtidy-clangd, if clangd's libraries are there" ON)

# Clang's package knows what clangd's libraries depend on, gRPC included.
set(lacks "")
if(NOT VTIDY_CLANGD)
  set(lacks "VTIDY_CLANGD=ON")
elseif(NOT EXISTS ${LLVM_LIBRARY_DIR}/libclangdMain.a)
  set(lacks "clangd's libraries (libclang-${LLVM_VERSION_MAJOR}-dev)")
else()
  find_package(Clang CONFIG QUIET PATHS ${LLVM_LIBRARY_DIR}/cmake/clang
    NO_DEFAULT_PATH)
  find_package(Protobuf QUIET)
  find_package(gRPC CONFIG QUIET)
  if(NOT TARGET clangdMain)
    set(lacks "Clang's CMake package (clang-${LLVM_VERSION_MAJOR})")
  elseif(NOT Protobuf_FOUND OR NOT gRPC_FOUND)
    set(lacks "libgrpc++-dev libprotobuf-dev protobuf-compiler-grpc")
  endif()
endif()
if(lacks)
  message(STATUS "Leaving out vtidy-clangd, which needs ${lacks}")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(vtidy-clangd ${sources})
# Diagnostics link to the checks' pages, which lie here once it is installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/doc)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${PROJECT_BINARY_DIR}/share/doc/vtidy
  SYMBOLIC)
add_dependencies(vtidy-clangd vtidy)
# The tweaks register themselves, so nothing names them.
target_link_libraries(vtidy-clangd PRIVATE vtidyTidy vtidyTool
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,clangDaemonTweaks>" clangdMain clangDaemon)

include(CheckLinkerFlag)
check_linker_flag(CXX LINKER:--wrap=unused VTIDY_LINKER_WRAPS)
if(VTIDY_LINKER_WRAPS)
  set(fast _ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE)
  set(last _ZN5clang6clangd21disableUnusableChecksEN4llvm8ArrayRefINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEEE)
  target_compile_definitions(vtidy-clangd PRIVATE
    VTIDY_FAST_CHECK="${fast}" VTIDY_LAST_PROVIDER="${last}")
  target_link_options(vtidy-clangd PRIVATE
    LINKER:--wrap=${fast} LINKER:--wrap=${last})
endif()

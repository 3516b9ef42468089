# With VTIDY_SANITIZE, whatever links vtidySanitizers is built with
# AddressSanitizer and UndefinedBehaviorSanitizer.
option(VTIDY_SANITIZE "Build with ASan and UBSan; needs GCC" OFF)
add_library(vtidySanitizers INTERFACE)
if(NOT VTIDY_SANITIZE)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  message(FATAL_ERROR "VTIDY_SANITIZE needs GCC, whose shared runtime "
    "clang-tidy can preload for the module")
endif()

# The vptr check needs type information that LLVM's libraries do not export.
set(flags -fsanitize=address,undefined -fno-sanitize=vptr
  -fno-sanitize-recover=all)
# ASan's checks compile faster as calls than inline.
target_compile_options(vtidySanitizers INTERFACE ${flags} -g1 -UNDEBUG
  -D_GLIBCXX_ASSERTIONS --param=asan-instrumentation-with-call-threshold=0)
target_link_options(vtidySanitizers INTERFACE ${flags})

# LLVM's libraries are not instrumented, so they do not unpoison what they take
# from a BumpPtrAllocator that our code has grown. A report must abort, because
# the usual exit status of 1 would pass for findings. LLVM gives a thread its own
# signal stack, which ASan would try to unmap.
set(options allow_user_poisoning=0:abort_on_error=1:use_sigaltstack=0)
file(CONFIGURE OUTPUT SanitizerOptions.c CONTENT [[
const char *__asan_default_options(void) { return "@options@"; }
const char *__ubsan_default_options(void) {
  return "abort_on_error=1:print_stacktrace=1";
}
]] @ONLY)
add_library(vtidySanitizerOptions OBJECT ${PROJECT_BINARY_DIR}/SanitizerOptions.c)
target_link_libraries(vtidySanitizers INTERFACE
  $<TARGET_OBJECTS:vtidySanitizerOptions>)

# ASan's runtime must be the first library of a process, so the tests load the
# module through this script. clang-tidy leaks on purpose.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libasan.so
  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
file(GENERATE OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/clang-tidy
  CONTENT "#!/bin/sh
LD_PRELOAD='${runtime}' ASAN_OPTIONS=${options}:detect_leaks=0 \\
  exec '${LLVM_TOOLS_BINARY_DIR}/clang-tidy' \"$@\"
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

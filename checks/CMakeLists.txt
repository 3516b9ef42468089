# A library of all the sources in a folder.
function(vtidy_library name type folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} ${type} ${sources})
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

vtidy_library(vtidyFacts STATIC facts vtidy::LLVM)
vtidy_library(vtidyCollect STATIC collect vtidyFacts vtidy::Clang)
target_precompile_headers(vtidyCollect PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
  <clang/Basic/SourceManager.h>)

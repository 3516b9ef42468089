# `cmake --install`, and a Debian package with `cpack`.

# `vtidy --module` expects lib/ beside bin/, so those two names are fixed.
install(TARGETS vtidy RUNTIME DESTINATION bin)
if(TARGET vtidy-clangd)
  install(TARGETS vtidy-clangd RUNTIME DESTINATION bin)
endif()
install(TARGETS vtidy-module vtidy-checks LIBRARY DESTINATION lib)

add_custom_command(OUTPUT vtidy.1
  COMMAND ${CMAKE_COMMAND} -DVTIDY=$<TARGET_FILE:vtidy> -DOUTPUT=vtidy.1
    -P ${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake
  DEPENDS vtidy ${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake)
add_custom_target(vtidy-man ALL DEPENDS vtidy.1)
install(FILES ${PROJECT_BINARY_DIR}/vtidy.1 DESTINATION share/man/man1)
install(FILES tool/completion.bash RENAME vtidy
  DESTINATION share/bash-completion/completions)
install(DIRECTORY docs/ DESTINATION share/doc/vtidy)
install(FILES LICENSE RENAME copyright DESTINATION share/doc/vtidy)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(vtidyConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/vtidyConfig.cmake
  ${PROJECT_BINARY_DIR}/vtidyConfigVersion.cmake DESTINATION lib/cmake/vtidy)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The vtidy project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Clang's own headers are no library, so dpkg-shlibdeps cannot know of them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libclang-common-${LLVM_VERSION_MAJOR}-dev)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS clang-tidy-${LLVM_VERSION_MAJOR})
include(CPack)

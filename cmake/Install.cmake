# `cmake --install`, and with `cpack` a Debian package or, of a static build, an
# archive.

# `vtidy --module` expects lib/ beside bin/, so those two names are fixed.
install(TARGETS vtidy RUNTIME DESTINATION bin)
if(TARGET vtidy-clangd)
  install(TARGETS vtidy-clangd RUNTIME DESTINATION bin)
endif()
if(TARGET vtidy-module)
  install(TARGETS vtidy-module vtidy-checks LIBRARY DESTINATION lib)
endif()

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

if(VTIDY_STATIC)
  install(DIRECTORY ${VTIDY_RESOURCE_DIR}/include/ DESTINATION lib/vtidy/include)
  # The licences of what is linked in, as Debian ships them.
  foreach(package llvm-${LLVM_VERSION_MAJOR}-dev libc6-dev libstdc++6 zlib1g-dev libzstd-dev)
    file(REAL_PATH /usr/share/doc/${package}/copyright licence)
    install(FILES ${licence} RENAME ${package} DESTINATION share/doc/vtidy/licences)
  endforeach()
  install(FILES /usr/share/common-licenses/LGPL-2.1 /usr/share/common-licenses/GPL-3
    DESTINATION share/doc/vtidy/licences)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
else()
  set(CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The vtidy project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Clang's own headers are no library, so dpkg-shlibdeps cannot know of them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libclang-common-${LLVM_VERSION_MAJOR}-dev)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS clang-tidy-${LLVM_VERSION_MAJOR})
include(CPack)

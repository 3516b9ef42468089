# find_package(vtidy) offers vtidy::vtidy, vtidy_MODULE (for clang-tidy --load)
# and vtidy_add_targets().

get_filename_component(_vtidy_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(vtidy_MODULE "${_vtidy_prefix}/lib/vtidy.so")
if(NOT TARGET vtidy::vtidy)
  add_executable(vtidy::vtidy IMPORTED)
  set_target_properties(vtidy::vtidy PROPERTIES
    IMPORTED_LOCATION "${_vtidy_prefix}/bin/vtidy")
endif()
unset(_vtidy_prefix)

function(_vtidy_export_commands folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(each IN LISTS folders)
    _vtidy_export_commands("${each}")
  endforeach()
endfunction()

# vtidy_add_targets([OPTION...]) adds the targets vtidy-check and vtidy-fix,
# which pass the options on.
function(vtidy_add_targets)
  # At the end, so that the database holds the targets that come later too.
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
    CALL _vtidy_export_commands "${CMAKE_SOURCE_DIR}")
  foreach(command check fix)
    add_custom_target(vtidy-${command}
      COMMAND vtidy::vtidy ${command} -p "${CMAKE_BINARY_DIR}" ${ARGN}
      WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}" USES_TERMINAL VERBATIM)
  endforeach()
endfunction()

# Writes the man page OUTPUT from what the program VTIDY says of itself.

function(ask result)
  execute_process(COMMAND ${VTIDY} ${ARGN} OUTPUT_VARIABLE text
    COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

ask(version --version)
ask(usage --help)
ask(checks explain)
string(STRIP "${version}" version)
set(page ".TH VTIDY 1 \"\" \"${version}\"\n.SH NAME\n"
  "vtidy \\- whole-program lint and refactoring for C++ virtual dispatch\n"
  ".SH DESCRIPTION\n.nf\n${usage}.fi\n.SH CHECKS\n.nf\n${checks}.fi\n")
string(CONCAT page ${page})

string(REGEX MATCHALL "\n  [a-z]+ " commands "${usage}")
foreach(command IN LISTS commands)
  string(STRIP "${command}" command)
  ask(help ${command} --help)
  string(REGEX REPLACE "\nGeneric Options:.*\nvtidy options:\n" "" help "${help}")
  string(REGEX REPLACE "^.*USAGE: " "" help "${help}")
  string(APPEND page ".SH \"vtidy ${command}\"\n.nf\n${help}.fi\n")
endforeach()
file(WRITE ${OUTPUT} "${page}.SH SEE ALSO\n.BR clang\\-tidy (1),\n.BR clangd (1)\n")

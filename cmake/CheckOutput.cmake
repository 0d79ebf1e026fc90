# A script: runs PROGRAM with ARGUMENT, and fails unless it prints the comment lines after "// Output:" in SOURCE.
# EMULATOR is the command that runs a cross-compiled program.

file(READ "${SOURCE}" source)
string(REPLACE "\r" "" source "${source}")
if(NOT source MATCHES "\n// Output:(\n.*)$")
    message(FATAL_ERROR "${SOURCE} must end with a comment that starts with \"// Output:\" and shows what it prints")
endif()
string(REGEX REPLACE "\n// ?" "\n" expected "${CMAKE_MATCH_1}")

execute_process(COMMAND ${EMULATOR} "${PROGRAM}" ${ARGUMENT} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
if(NOT "\n${printed}" STREQUAL expected)
    message(NOTICE "Expected:${expected}\nPrinted:\n${printed}")
    message(FATAL_ERROR "${PROGRAM} does not print what ${SOURCE} says")
endif()

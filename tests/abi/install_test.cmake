# Installs the tree in a scratch prefix, then builds and runs the dlopen host with what was installed and nothing else.

function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE "${PREFIX}")
foreach(component runtime development)
    run("${CMAKE_COMMAND}" --install "${TREE}" --prefix "${PREFIX}" --component ${component})
endforeach()
run("${COMPILER}" -std=c99 "-I${PREFIX}/${INCLUDE}" "${HOST}" -ldl -o "${PREFIX}/host")
run("${PREFIX}/host" "${PREFIX}/${LIBRARY}")

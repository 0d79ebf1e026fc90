# Installs the tree in a scratch prefix, builds a copy of the side module example against that alone, and runs it.

function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE "${SCRATCH}")
file(COPY "${ROOT}/examples/side_module/" DESTINATION "${SCRATCH}/source")
foreach(component runtime development)
    run("${CMAKE_COMMAND}" --install "${TREE}" --prefix "${SCRATCH}/prefix" --component ${component})
endforeach()
run("${CMAKE_COMMAND}" -S "${SCRATCH}/source" -B "${SCRATCH}/build" -G "${GENERATOR}"
    "-DCMAKE_C_COMPILER=${COMPILER}" "-DCMAKE_PREFIX_PATH=${SCRATCH}/prefix")
run("${CMAKE_COMMAND}" --build "${SCRATCH}/build")
run("${CMAKE_COMMAND}" "-DPROGRAM=${SCRATCH}/build/table" "-DARGUMENT=${SCRATCH}/build/worldbit_dice${SUFFIX}"
    "-DSOURCE=${SCRATCH}/source/table.c" -P "${ROOT}/cmake/CheckOutput.cmake")

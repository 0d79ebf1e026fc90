# The tables of api.hpp come from the public headers, so that a new function is tested as soon as it is declared.
set(tables "${CMAKE_CURRENT_BINARY_DIR}/faults/api_tables.inc")
set(generator "${PROJECT_SOURCE_DIR}/tools/generate_api_tables.py")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/faults")
add_custom_command(OUTPUT "${tables}"
    COMMAND Python3::Interpreter -B "${generator}" "${tables}"
    DEPENDS ${WB_PUBLIC_HEADERS} "${generator}" "${PROJECT_SOURCE_DIR}/tools/public_api.py"
    VERBATIM)
target_sources(test_faults PRIVATE "${tables}")
target_include_directories(test_faults PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/faults")

# The library's calls into libc find disk.cpp first.
set_target_properties(test_faults PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(test_faults PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(test_faults worldbit_physics)

# A few calls make a thousand allocations, and a sanitizer makes each trial several times slower.
if(WB_SANITIZE)
    set(faults_environment "WB_FAULT_POINTS=12,97;ASAN_OPTIONS=quarantine_size_mb=32:malloc_context_size=4")
    cmake_language(DEFER CALL set_tests_properties core.faults PROPERTIES ENVIRONMENT "${faults_environment}")
endif()

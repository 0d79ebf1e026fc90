# Each C file here is a program, example_<name>, and a test that it prints what its closing comment says.

file(GLOB sources CONFIGURE_DEPENDS "*.c")
if(NOT WB_SHARED)
    list(FILTER sources EXCLUDE REGEX "/host\\.c$")
endif()
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    set(program example_${name})
    add_executable(${program} "${source}")
    wb_warnings(${program})

    if(name STREQUAL "host")
        target_link_libraries(${program} PRIVATE worldbit::loader)
        add_dependencies(${program} worldbit)
        set(argument "$<TARGET_FILE:worldbit>")
    else()
        target_link_libraries(${program} PRIVATE worldbit::worldbit)
        set(argument "")
    endif()

    if(WB_TESTS)
        add_test(NAME example.${name} COMMAND "${CMAKE_COMMAND}"
            "-DPROGRAM=$<TARGET_FILE:${program}>" "-DARGUMENT=${argument}" "-DSOURCE=${source}"
            "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}" -P "${PROJECT_SOURCE_DIR}/cmake/CheckOutput.cmake")
    endif()
endforeach()

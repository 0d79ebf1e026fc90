# Each sub-folder is one GoogleTest program, test_<folder>, and one CTest test, core.<folder>.

find_package(GTest QUIET)
if(NOT GTest_FOUND)
    message(FATAL_ERROR "The tests need GoogleTest: install libgtest-dev (Debian, Ubuntu), gtest-devel (Fedora) or "
                        "googletest (Homebrew), or configure with -DWB_TESTS=OFF.")
endif()

# Test code is compiled far more often than it is run. The library that it calls stays optimised, and keeps UBSan.
if(NOT MSVC)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O0;-fno-exceptions;-fno-sanitize=undefined>")
endif()

# The headers that the suites share are compiled once.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(test_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
wb_warnings(test_headers)
target_link_libraries(test_headers PRIVATE GTest::gtest Threads::Threads)
target_precompile_headers(test_headers PRIVATE <gtest/gtest.h> <cmath> <filesystem> <fstream> <random>)

# The kernels are internal and chosen at run time, so their test compiles them itself to reach every variant.
file(GLOB kernel_sources CONFIGURE_DEPENDS
    "${PROJECT_SOURCE_DIR}/src/base/cpu.c" "${PROJECT_SOURCE_DIR}/src/query/kernels*.c")

# A whole build is then far quicker, as GoogleTest's templates are instantiated once a suite; one after an edit is slower.
option(WB_UNITY_TESTS "Compile each suite as one translation unit" OFF)

file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*")
set(WB_TEST_SUITES "" CACHE STRING "The folders of tests/core to build; all of them if empty")
if(WB_TEST_SUITES)
    set(suites ${WB_TEST_SUITES})
endif()
foreach(suite IN LISTS suites)
    file(GLOB sources CONFIGURE_DEPENDS "${suite}/*.cpp")
    if(NOT sources OR (suite STREQUAL "physics" AND NOT TARGET worldbit_physics))
        continue()
    endif()
    if(suite STREQUAL "faults" AND (CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR
                                    NOT (WB_SPARK AND WB_EFFEKSEER AND TARGET worldbit_physics)))
        message(STATUS "test_faults is not built: it stands in for parts of glibc, is too slow for an emulator, and needs "
                       "WB_SPARK, WB_EFFEKSEER and WB_PHYSICS")
        continue()
    endif()
    set(program test_${suite})
    add_executable(${program} ${sources})
    wb_warnings(${program})
    target_include_directories(${program} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
    target_compile_definitions(${program} PRIVATE WB_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(${program} PRIVATE worldbit GTest::gtest_main Threads::Threads)

    if(suite STREQUAL "model" AND CMAKE_CROSSCOMPILING_EMULATOR)
        # The naive model does half of its suite's work, which an emulator makes long enough to be worth optimising.
        target_compile_options(${program} PRIVATE -O1)
    elseif(suite MATCHES "^(faults|particles)$" AND NOT MSVC)
        # Their helpers throw, so the headers that were compiled without exceptions do not fit.
        target_compile_options(${program} PRIVATE -fexceptions)
    else()
        target_precompile_headers(${program} REUSE_FROM test_headers)
    endif()

    if(suite STREQUAL "kernels")
        target_sources(${program} PRIVATE ${kernel_sources})
        set_source_files_properties(${kernel_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
        target_include_directories(${program} PRIVATE "${PROJECT_SOURCE_DIR}/src")
    elseif(WB_UNITY_TESTS)
        set_target_properties(${program} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
        # GCC takes every included file for a header, where a fixture in an anonymous namespace would be a mistake.
        target_compile_options(${program} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
    endif()

    # These forge files whose checksums are right.
    if(suite MATCHES "^(snapshot|particles)$")
        target_link_libraries(${program} PRIVATE worldbit_deps::xxhash)
    endif()

    # What else a suite needs, such as libraries to load.
    include("${CMAKE_CURRENT_SOURCE_DIR}/${suite}/suite.cmake" OPTIONAL)

    add_test(NAME core.${suite} COMMAND ${program} --gtest_brief=1)
    set_tests_properties(core.${suite} PROPERTIES LABELS core TIMEOUT 600)
endforeach()

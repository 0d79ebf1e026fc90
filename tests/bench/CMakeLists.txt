# The benchmark program. EnTT and flecs take part if they are installed where CMake finds them.

set(WB_BENCH_FLAGS "" CACHE STRING "Compiler flags, such as -mavx2, for the benchmark's loops over every library")

file(GLOB worldbit_sources CONFIGURE_DEPENDS "worldbit_*.cpp")
add_executable(worldbit_bench plain.cpp ${worldbit_sources})
target_include_directories(worldbit_bench PRIVATE "${PROJECT_SOURCE_DIR}/tests/core") # The counting allocator.
wb_warnings(worldbit_bench)
target_link_libraries(worldbit_bench PRIVATE worldbit)
# Without the alignment, where a short loop happens to land decides a close row.
separate_arguments(extra_flags NATIVE_COMMAND "${WB_BENCH_FLAGS}")
target_compile_options(worldbit_bench PRIVATE -fno-plt -falign-loops=64 ${extra_flags})
# The peers' code gets whatever helps the library's.
if(WB_CAN_ALIGN_JUMPS)
    target_compile_options(worldbit_bench PRIVATE -Wa,-mbranches-within-32B-boundaries)
endif()
string(STRIP "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, $<CONFIG> ${WB_BENCH_FLAGS}" build_text)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS WB_BENCH_BUILD="${build_text}")

if(TARGET worldbit_physics)
    target_sources(worldbit_bench PRIVATE physics.cpp)
    target_link_libraries(worldbit_bench PRIVATE worldbit_deps::chipmunk)
    add_dependencies(worldbit_bench worldbit_physics)
    set_property(SOURCE main.cpp APPEND PROPERTY COMPILE_DEFINITIONS WB_BENCH_PHYSICS)
endif()

find_package(EnTT CONFIG QUIET)
if(EnTT_FOUND)
    target_sources(worldbit_bench PRIVATE entt.cpp)
    target_link_libraries(worldbit_bench PRIVATE EnTT::EnTT)
    set_property(SOURCE main.cpp APPEND PROPERTY COMPILE_DEFINITIONS WB_BENCH_ENTT)
endif()

find_package(flecs CONFIG QUIET)
if(flecs_FOUND)
    target_sources(worldbit_bench PRIVATE flecs.cpp)
    target_link_libraries(worldbit_bench PRIVATE $<IF:$<TARGET_EXISTS:flecs::flecs_static>,flecs::flecs_static,flecs::flecs>)
    set_property(SOURCE main.cpp APPEND PROPERTY COMPILE_DEFINITIONS WB_BENCH_FLECS)
endif()

# Nothing in these is timed. They come last, so that the linker keeps the optimised copy of a template that both use.
set(untimed_sources machine.cpp main.cpp report.cpp rows.cpp)
target_sources(worldbit_bench PRIVATE ${untimed_sources})
set_source_files_properties(${untimed_sources} PROPERTIES COMPILE_OPTIONS -O0)

if(WB_TESTS)
    # Only the checksums decide this test, never a time.
    add_test(NAME bench.checksums COMMAND worldbit_bench --quick)

    find_package(GTest REQUIRED)
    add_executable(test_report report_test.cpp report.cpp)
    wb_warnings(test_report)
    target_compile_options(test_report PRIVATE -O0)
    target_link_libraries(test_report PRIVATE GTest::gtest_main)
    add_test(NAME bench.report COMMAND test_report --gtest_brief=1)
endif()

# The fuzz targets, as one program: under libFuzzer, or else with a short seeded run that CTest makes under ASan. Other
# trees only tell the linter how its files compile.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(WB_SANITIZE MATCHES "fuzzer-no-link")
    list(FILTER sources EXCLUDE REGEX "/seeded.cpp$")
    add_executable(worldbit_fuzz ${sources})
    target_link_options(worldbit_fuzz PRIVATE -fsanitize=fuzzer)
    # Only the library's coverage is to guide the search.
    target_compile_options(worldbit_fuzz PRIVATE -fno-sanitize=fuzzer-no-link)
    # Tracing comparisons finds a parser's magic values. In the loops of a simulation it only takes most of the time.
    set(loops ${WB_SOURCES})
    list(FILTER loops INCLUDE REGEX "/src/(storage|query|world|plugins)/|/src/snapshot/(hash|checksum|image)")
    list(FILTER loops EXCLUDE REGEX "/src/plugins/particles/(.*/)?(read|xml|document|source)[^/]*$")
    set_property(SOURCE ${loops} TARGET_DIRECTORY worldbit APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
elseif(WB_SANITIZE MATCHES "address" AND WB_SPARK AND WB_EFFEKSEER)
    list(FILTER sources EXCLUDE REGEX "/libfuzzer.cpp$")
    add_executable(worldbit_fuzz ${sources})
    # Each is a target and its number of mutations: about a second's worth.
    foreach(run IN ITEMS "snapshot;1000" "delta;1000" "descriptors;1000" "url;2000" "spark;100" "efkproj;30" "baked;4000"
                         "calls;200" "methods;50")
        list(GET run 0 target)
        add_test(NAME fuzz.${target} COMMAND worldbit_fuzz --${run})
        set_tests_properties(fuzz.${target} PROPERTIES LABELS fuzz TIMEOUT 600)
    endforeach()
else()
    add_library(worldbit_fuzz OBJECT EXCLUDE_FROM_ALL ${sources})
endif()
if(TARGET worldbit_physics)
    add_dependencies(worldbit_fuzz worldbit_physics)
endif()
wb_warnings(worldbit_fuzz)
set_target_properties(worldbit_fuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(worldbit_fuzz PRIVATE "${PROJECT_SOURCE_DIR}/tests/core")
target_compile_definitions(worldbit_fuzz PRIVATE WB_PROJECT_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(worldbit_fuzz PRIVATE worldbit worldbit_deps::xxhash)

# The fuzz targets, as one libFuzzer program. Other trees only tell the linter how its files compile.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(WB_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(worldbit_fuzz ${sources})
    target_link_options(worldbit_fuzz PRIVATE -fsanitize=fuzzer)
    # Only the library's coverage is to guide the search.
    target_compile_options(worldbit_fuzz PRIVATE -fno-sanitize=fuzzer-no-link)
    if(TARGET worldbit_physics)
        add_dependencies(worldbit_fuzz worldbit_physics)
    endif()
else()
    add_library(worldbit_fuzz OBJECT EXCLUDE_FROM_ALL ${sources})
endif()
wb_warnings(worldbit_fuzz)
set_target_properties(worldbit_fuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(worldbit_fuzz PRIVATE "${PROJECT_SOURCE_DIR}/tests/core")
target_compile_definitions(worldbit_fuzz PRIVATE WB_PROJECT_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(worldbit_fuzz PRIVATE worldbit worldbit_deps::xxhash)

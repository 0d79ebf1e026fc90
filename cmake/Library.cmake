# The library, as the target worldbit::worldbit.

file(GLOB_RECURSE WB_SOURCES CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/*.c" "${PROJECT_SOURCE_DIR}/capi/*.c")
list(FILTER WB_SOURCES EXCLUDE REGEX "/src/plugins/physics/[^/]+$") # A side module: see Physics.cmake.
file(GLOB WB_PUBLIC_HEADERS CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/capi/include/worldbit/*.h")

if(WB_SHARED)
    add_library(worldbit SHARED ${WB_SOURCES})
    # The system gives a process one library of each soname, so the host, its bindings and its side modules share one.
    set_target_properties(worldbit PROPERTIES SOVERSION ${WB_ABI_VERSION})
else()
    add_library(worldbit STATIC ${WB_SOURCES})
endif()
add_library(worldbit::worldbit ALIAS worldbit)
wb_warnings(worldbit)
set_target_properties(worldbit PROPERTIES C_VISIBILITY_PRESET hidden)
target_compile_definitions(worldbit PRIVATE WB_BUILDING WB_VERSION_TEXT="${PROJECT_VERSION}")
target_include_directories(worldbit
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/capi/include>"
    PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(worldbit PRIVATE
    worldbit_deps::msgpack worldbit_deps::lz4 worldbit_deps::xxhash worldbit_deps::ffi Threads::Threads ${CMAKE_DL_LIBS})

# The library calls into this file only on a processor that has AVX2.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT CMAKE_OSX_ARCHITECTURES MATCHES "arm64")
    set_source_files_properties("${PROJECT_SOURCE_DIR}/src/snapshot/checksum_avx2.c" PROPERTIES
        COMPILE_OPTIONS "$<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2>")
endif()

if(UNIX AND NOT APPLE)
    set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
    # A call from one public function to another, or into libc, goes straight there and not through a stub.
    target_compile_options(worldbit PRIVATE -fno-plt -fno-semantic-interposition)
    # Intel's Skylake family decodes a jump that touches a 32-byte boundary slowly, and a checked call is mostly jumps.
    include(CheckCCompilerFlag)
    check_c_compiler_flag(-Wa,-mbranches-within-32B-boundaries WB_CAN_ALIGN_JUMPS)
    if(WB_CAN_ALIGN_JUMPS)
        target_compile_options(worldbit PRIVATE -Wa,-mbranches-within-32B-boundaries)
    endif()
    target_link_options(worldbit PRIVATE "LINKER:-Bsymbolic-functions" "LINKER:--version-script=${exports}")
    set_property(TARGET worldbit APPEND PROPERTY LINK_DEPENDS "${exports}")
    target_link_libraries(worldbit PRIVATE m)
    # Clang leaves a sanitizer's symbols for the program to supply.
    if(NOT WB_SANITIZE)
        target_link_options(worldbit PRIVATE "LINKER:-z,defs")
    endif()
endif()

# Builds the dependencies as static libraries for any toolchain, and installs them in CMAKE_INSTALL_PREFIX.
#
# SOURCES holds what fetch-sources.sh unpacked. GOOGLETEST, if it is set, is the folder of GoogleTest's sources.
cmake_minimum_required(VERSION 3.22)
project(worldbit_dependencies LANGUAGES C)

if(NOT IS_DIRECTORY "${SOURCES}/libffi")
    message(FATAL_ERROR "Run `make dependency-sources`, and name its folder with -DSOURCES=<absolute path>.")
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_MESSAGE NEVER)
set(generated "${PROJECT_BINARY_DIR}/generated")
# As in the library: a fused multiply-add would make a simulation differ between processors.
add_compile_options(-ffp-contract=off -fvisibility=hidden -w)
# Chipmunk's assertions name their files, and a package is to hold no path of the machine that built it.
add_compile_options("-ffile-prefix-map=${SOURCES}/=")

function(static_library name folder)
    list(TRANSFORM ARGN PREPEND "${folder}/")
    add_library(${name} STATIC ${ARGN})
    install(TARGETS ${name} DESTINATION lib)
endfunction()

static_library(lz4 "${SOURCES}/lz4/lib" lz4.c)
target_compile_definitions(lz4 PRIVATE LZ4LIB_VISIBILITY=)
install(FILES "${SOURCES}/lz4/lib/lz4.h" DESTINATION include)

static_library(xxhash "${SOURCES}/xxhash" xxhash.c)
install(FILES "${SOURCES}/xxhash/xxhash.h" DESTINATION include)

set(msgpack "${SOURCES}/msgpack-c")
set(MSGPACK_ENDIAN_BIG_BYTE 0)
set(MSGPACK_ENDIAN_LITTLE_BYTE 1)
foreach(header pack_template.h sysdep.h)
    configure_file("${msgpack}/cmake/${header}.in" "${generated}/msgpack/${header}" @ONLY)
endforeach()
static_library(msgpack-c "${msgpack}/src" objectc.c unpack.c zone.c)
target_include_directories(msgpack-c PRIVATE "${msgpack}/include" "${generated}" "${generated}/msgpack")
install(DIRECTORY "${msgpack}/include/" "${generated}/msgpack" DESTINATION include)

set(expat "${SOURCES}/expat/expat/lib")
file(CONFIGURE OUTPUT "${generated}/expat_config.h" CONTENT [[
#define BYTEORDER 1234
#define XML_CONTEXT_BYTES 1024
#define XML_DTD 1
#define XML_GE 1
#define XML_NS 1
#ifndef _WIN32
#define XML_DEV_URANDOM 1
#endif
]])
static_library(expat "${expat}" xmlparse.c xmlrole.c xmltok.c)
target_include_directories(expat PRIVATE "${generated}")
install(FILES "${expat}/expat.h" "${expat}/expat_external.h" DESTINATION include)

set(chipmunk "${SOURCES}/chipmunk")
file(GLOB sources RELATIVE "${chipmunk}/src" "${chipmunk}/src/*.c")
list(REMOVE_ITEM sources cpHastySpace.c cpMarch.c cpPolyline.c cpSpaceDebug.c)
static_library(chipmunk "${chipmunk}/src" ${sources})
target_include_directories(chipmunk PRIVATE "${chipmunk}/include")
install(DIRECTORY "${chipmunk}/include/chipmunk" DESTINATION include)

# Which of libffi's sources a processor needs, and how its assembler is driven, is best left to its own script.
include(ExternalProject)
set(compiler "${CMAKE_C_COMPILER} ${CMAKE_C_FLAGS}")
if(CMAKE_SYSROOT)
    string(APPEND compiler " --sysroot=${CMAKE_SYSROOT}")
endif()
if(CMAKE_C_COMPILER_TARGET)
    string(APPEND compiler " --target=${CMAKE_C_COMPILER_TARGET}")
endif()
execute_process(COMMAND sh -c "${compiler} -dumpmachine"
    OUTPUT_VARIABLE machine OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(ffi "${PROJECT_BINARY_DIR}/libffi")
ExternalProject_Add(ffi
    SOURCE_DIR "${SOURCES}/libffi" BINARY_DIR "${ffi}"
    CONFIGURE_COMMAND "${SOURCES}/libffi/configure" --host=${machine} "CC=${compiler}" CFLAGS=-O2 CXX=no
        "AR=${CMAKE_AR}" "RANLIB=${CMAKE_RANLIB}" --with-pic --disable-shared --disable-docs --disable-builddir
        --disable-multi-os-directory --disable-dependency-tracking --disable-raw-api --disable-exec-static-tramp
    BUILD_COMMAND env -u MAKEFLAGS make libffi.la
    # This header is a link into the sources.
    INSTALL_COMMAND "${CMAKE_COMMAND}" -E copy include/ffitarget.h ffitarget.h
    LOG_CONFIGURE ON LOG_BUILD ON LOG_OUTPUT_ON_FAILURE ON)
install(FILES "${ffi}/.libs/libffi.a" DESTINATION lib)
install(FILES "${ffi}/include/ffi.h" "${ffi}/ffitarget.h" DESTINATION include)

if(GOOGLETEST)
    enable_language(CXX)
    static_library(gtest "${GOOGLETEST}/src" gtest-all.cc)
    static_library(gtest_main "${GOOGLETEST}/src" gtest_main.cc)
    foreach(target gtest gtest_main)
        target_include_directories(${target} PRIVATE "${GOOGLETEST}" "${GOOGLETEST}/include")
        target_compile_options(${target} PRIVATE -O0)
    endforeach()
    install(DIRECTORY "${GOOGLETEST}/include/gtest" DESTINATION include)
endif()

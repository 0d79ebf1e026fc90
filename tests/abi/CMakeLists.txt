# Tests of the library as a file: what it exports, how it is loaded, and what is installed.

find_package(GTest REQUIRED)

# Libraries that a host might be given by mistake.
foreach(fault OTHER_LIBRARY OTHER_ABI OLDER_RELEASE)
    string(TOLOWER "fake_${fault}" fake)
    add_library(${fake} MODULE fake_library.c)
    wb_warnings(${fake})
    target_compile_definitions(${fake} PRIVATE WB_BUILDING ${fault})
    target_link_libraries(${fake} PRIVATE worldbit::loader)
    list(APPEND fakes ${fake})
    list(APPEND fake_paths ${fault}="$<TARGET_FILE:${fake}>")
endforeach()

add_executable(test_loader loader_test.cpp)
wb_warnings(test_loader)
add_dependencies(test_loader worldbit ${fakes})
target_compile_definitions(test_loader PRIVATE
    ${fake_paths} WORLDBIT="$<TARGET_FILE:worldbit>" EXPECTED_VERSION="${PROJECT_VERSION}")
target_link_libraries(test_loader PRIVATE worldbit::loader GTest::gtest_main)
add_test(NAME abi.loader COMMAND test_loader --gtest_brief=1)

if(UNIX AND NOT WB_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME abi.exports COMMAND Python3::Interpreter -B
        "${PROJECT_SOURCE_DIR}/tools/check_exports.py" "${CMAKE_NM}" "$<TARGET_FILE:worldbit>")
    add_test(NAME abi.install COMMAND "${CMAKE_COMMAND}"
        "-DTREE=${PROJECT_BINARY_DIR}" "-DPREFIX=${CMAKE_CURRENT_BINARY_DIR}/prefix" "-DCOMPILER=${CMAKE_C_COMPILER}"
        "-DINCLUDE=${CMAKE_INSTALL_INCLUDEDIR}" "-DLIBRARY=${CMAKE_INSTALL_LIBDIR}/$<TARGET_FILE_NAME:worldbit>"
        "-DHOST=${PROJECT_SOURCE_DIR}/examples/c/host.c" -P "${CMAKE_CURRENT_SOURCE_DIR}/install_test.cmake")
    add_test(NAME example.side_module COMMAND "${CMAKE_COMMAND}"
        "-DTREE=${PROJECT_BINARY_DIR}" "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/side_module" "-DGENERATOR=${CMAKE_GENERATOR}"
        "-DCOMPILER=${CMAKE_C_COMPILER}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DSUFFIX=${CMAKE_SHARED_LIBRARY_SUFFIX}"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/side_module_test.cmake")
endif()

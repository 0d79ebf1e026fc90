# Tests of the library as a file: what it exports, how it is loaded, what it accepts from other releases' headers, and
# what is installed.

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

# The names of the structs that start with their size, for the test that tries each.
set(sized_structs "")
foreach(header IN LISTS WB_PUBLIC_HEADERS)
    file(READ "${header}" text)
    string(REGEX REPLACE "//[^\n]*" "" text "${text}")
    string(REGEX MATCHALL "wb_[a-z0-9_]+ {[ \r\n]*uint32_t struct_size" openings "${text}")
    list(TRANSFORM openings REPLACE "^([a-z0-9_]+) .*$" "\"\\1\",\n")
    string(APPEND sized_structs ${openings})
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${WB_PUBLIC_HEADERS})
file(CONFIGURE OUTPUT sized_structs.inc CONTENT "${sized_structs}")

add_library(offering_module SHARED offering_module.c)
wb_warnings(offering_module)
target_link_libraries(offering_module PRIVATE worldbit)

add_executable(test_descriptors descriptor_test.cpp)
wb_warnings(test_descriptors)
target_compile_options(test_descriptors PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
target_include_directories(test_descriptors PRIVATE ../core "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(test_descriptors PRIVATE
    WB_EFFECTS="${PROJECT_SOURCE_DIR}/examples/effects" WB_OFFERING_MODULE="$<TARGET_FILE:offering_module>")
target_link_libraries(test_descriptors PRIVATE worldbit offering_module GTest::gtest_main)
add_test(NAME abi.descriptors COMMAND test_descriptors --gtest_brief=1)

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

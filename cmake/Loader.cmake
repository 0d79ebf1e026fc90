# The target worldbit::loader: the public headers and the generated worldbit/loader.h, without the library.

find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_Interpreter_FOUND)
    if(WB_TESTS OR WB_EXAMPLES)
        message(FATAL_ERROR "The tests and examples need Python 3.9 or later to generate worldbit/loader.h: install "
                            "python3, or configure with -DWB_TESTS=OFF -DWB_EXAMPLES=OFF.")
    endif()
    message(STATUS "Python 3 was not found, so worldbit/loader.h is not generated")
    return()
endif()

set(tools "${PROJECT_SOURCE_DIR}/tools")
set(WB_LOADER_HEADER "${PROJECT_BINARY_DIR}/include/worldbit/loader.h")
add_custom_command(OUTPUT "${WB_LOADER_HEADER}"
    COMMAND Python3::Interpreter -B "${tools}/generate_loader.py" "${WB_LOADER_HEADER}"
    DEPENDS ${WB_PUBLIC_HEADERS} "${tools}/generate_loader.py" "${tools}/public_api.py" "${tools}/loader.h.in"
    VERBATIM)
add_custom_target(worldbit_loader_header ALL DEPENDS "${WB_LOADER_HEADER}")

add_library(worldbit_loader INTERFACE)
add_library(worldbit::loader ALIAS worldbit_loader)
add_dependencies(worldbit_loader worldbit_loader_header)
target_include_directories(worldbit_loader INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>" "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/capi/include>")
set_target_properties(worldbit_loader PROPERTIES EXPORT_NAME loader)
target_link_libraries(worldbit_loader INTERFACE ${CMAKE_DL_LIBS})

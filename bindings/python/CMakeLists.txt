# The Python package: SWIG's wrappers and the hand-written C in one abi3 extension, beside the library that it loads.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
set(WB_WINDOWS_PYTHON "" CACHE PATH "When cross-compiling for Windows: the folder of a Python for Windows")
if(WB_WINDOWS_PYTHON)
    add_library(Python::Module INTERFACE IMPORTED)
    target_include_directories(Python::Module INTERFACE "${WB_WINDOWS_PYTHON}/include")
    target_compile_definitions(Python::Module INTERFACE MS_WIN64=)
    target_link_libraries(Python::Module INTERFACE "${WB_WINDOWS_PYTHON}/libs/python3.lib")
else()
    execute_process(COMMAND "${Python_EXECUTABLE}" -c "import sysconfig; print(sysconfig.get_path('include'), end='')"
        OUTPUT_VARIABLE python_headers)
    if(NOT Python_INCLUDE_DIR AND NOT EXISTS "${python_headers}/Python.h")
        message(FATAL_ERROR
            "Worldbit's Python binding needs Python's headers.\n"
            "  Debian, Ubuntu:  sudo apt-get install python3-dev\n"
            "  Fedora:          sudo dnf install python3-devel")
    endif()
    find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
endif()

get_filename_component(beside_python "${Python_EXECUTABLE}" DIRECTORY)
find_program(WB_SWIG swig HINTS "${beside_python}" NO_CMAKE_SYSTEM_PATH)
execute_process(COMMAND "${WB_SWIG}" -version OUTPUT_VARIABLE swig_banner ERROR_QUIET)
string(REGEX MATCH "[0-9]+\\.[0-9]+" swig_version "${swig_banner}")
if(NOT swig_version VERSION_GREATER_EQUAL 4.5)
    message(FATAL_ERROR "Worldbit's Python binding needs SWIG 4.5 or later: run `pip install 'swig>=4.5'`, and name it "
                        "with -DWB_SWIG=path if it is not found.")
endif()

set(interface "${PROJECT_SOURCE_DIR}/bindings/swig")
set(wrappers "${CMAKE_CURRENT_BINARY_DIR}/wrappers.c")
add_custom_command(OUTPUT "${wrappers}"
    COMMAND "${WB_SWIG}" -python -noproxy -threads -module _native -includeall -ignoremissing -w201
            "-I${PROJECT_SOURCE_DIR}/capi/include" -o "${wrappers}" "${interface}/worldbit.i"
    DEPENDS ${WB_PUBLIC_HEADERS} "${interface}/worldbit.i" "${interface}/python.i"
    VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
add_library(worldbit_python_native OBJECT ${sources})
wb_warnings(worldbit_python_native)
add_library(worldbit_python MODULE "${wrappers}" $<TARGET_OBJECTS:worldbit_python_native>)
foreach(target worldbit_python_native worldbit_python)
    target_compile_definitions(${target} PRIVATE Py_LIMITED_API=0x030B0000)
    target_include_directories(${target} PRIVATE native)
    target_link_libraries(${target} PRIVATE worldbit Python::Module)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endforeach()
if(NOT MSVC)
    # SWIG spells uint64_t as unsigned long long, and some systems as unsigned long.
    target_compile_options(worldbit_python PRIVATE -Wno-incompatible-pointer-types)
    if(WB_SANITIZE)
        # Optimising the instrumented wrappers takes longer than it saves.
        target_compile_options(worldbit_python PRIVATE -O0)
    endif()
endif()
if(UNIX AND NOT APPLE)
    target_compile_options(worldbit_python_native PRIVATE -fno-plt)
endif()

# In the build tree the package is python/worldbit, with links to the sources, so PYTHONPATH=<tree>/python imports it.
if(WIN32)
    set(suffix .pyd)
else()
    set(suffix .abi3.so)
endif()
set(package "${PROJECT_BINARY_DIR}/python/worldbit")
set_target_properties(worldbit_python PROPERTIES
    PREFIX "" OUTPUT_NAME _native SUFFIX ${suffix}
    LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>"
    INSTALL_RPATH "${WB_ORIGIN}")
if(NOT SKBUILD)
    file(GLOB stale "${package}/*.py")
    file(REMOVE ${stale} "${package}/py.typed")
    file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/worldbit"
        worldbit/*.py worldbit/*.pyi worldbit/py.typed)
    foreach(module ${modules})
        get_filename_component(folder "${package}/${module}" DIRECTORY)
        file(MAKE_DIRECTORY "${folder}")
        file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/worldbit/${module}" "${package}/${module}" SYMBOLIC COPY_ON_ERROR)
    endforeach()
endif()

install(TARGETS worldbit_python LIBRARY DESTINATION worldbit COMPONENT python EXCLUDE_FROM_ALL)
wb_install_beside_binding(worldbit_python python worldbit)
wb_install_development(python worldbit/include worldbit/cmake EXCLUDE_FROM_ALL)
install(FILES "${WB_NOTICES}" DESTINATION worldbit COMPONENT python EXCLUDE_FROM_ALL)

# The side module worldbit_physics. It lies beside the library, where wb_plugin_load(app, "physics") finds it.

set(WB_PHYSICS OFF CACHE STRING "Build the physics module on Chipmunk2D: ON, OFF, or AUTO for where that is found")
set_property(CACHE WB_PHYSICS PROPERTY STRINGS ON OFF AUTO)
if(NOT WB_PHYSICS)
    return()
endif()
if(NOT WB_SHARED)
    if(NOT WB_PHYSICS STREQUAL "AUTO")
        message(FATAL_ERROR "The physics module links to the shared library: with WB_SHARED=OFF, set WB_PHYSICS=OFF.")
    endif()
    return()
endif()

wb_find_library(chipmunk HEADER chipmunk/chipmunk_private.h LIBRARY chipmunk)
if(NOT TARGET worldbit_deps::chipmunk)
    if(NOT WB_PHYSICS STREQUAL "AUTO")
        message(FATAL_ERROR "The physics module needs Chipmunk2D 7 and its headers: install what Debian calls "
                            "libchipmunk-dev, name its folder in CMAKE_PREFIX_PATH, or configure with -DWB_PHYSICS=OFF.")
    endif()
    message(STATUS "Chipmunk2D was not found, so the physics module is not built")
    return()
endif()

# The last three hold no process-wide state, so the module may have copies of its own.
file(GLOB physics_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/plugins/physics/*.c")
worldbit_add_module(physics ${physics_sources}
    "${PROJECT_SOURCE_DIR}/src/base/memory.c" "${PROJECT_SOURCE_DIR}/src/base/trig.c"
    "${PROJECT_SOURCE_DIR}/src/plugins/service.c")
wb_warnings(worldbit_physics)
set_target_properties(worldbit_physics PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:worldbit>"
    INSTALL_RPATH "$<IF:$<BOOL:${APPLE}>,@loader_path,$ORIGIN>")
target_compile_definitions(worldbit_physics PRIVATE WB_VERSION_TEXT="${PROJECT_VERSION}")
target_include_directories(worldbit_physics PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(worldbit_physics PRIVATE worldbit_deps::chipmunk)

# A binding's tree is not whole without it.
foreach(binding PYTHON LUA)
    string(TOLOWER worldbit_${binding} target)
    if(WB_${binding})
        cmake_language(EVAL CODE "cmake_language(DEFER CALL add_dependencies ${target} worldbit_physics)")
    endif()
endforeach()

if(UNIX AND NOT APPLE)
    target_compile_options(worldbit_physics PRIVATE -fno-plt -fno-math-errno)
    target_link_libraries(worldbit_physics PRIVATE m)
    # A static Chipmunk stays apart from any that the host has.
    target_link_options(worldbit_physics PRIVATE "LINKER:--exclude-libs,ALL")
    if(NOT WB_SANITIZE)
        target_link_options(worldbit_physics PRIVATE "LINKER:-z,defs")
    endif()
endif()

# The static library, as the target worldbit::static. WB_STATIC_TARGET is its plain name, or empty if it is not built.

if(NOT WB_SHARED)
    set(WB_STATIC_TARGET worldbit)
elseif(WB_STATIC)
    set(WB_STATIC_TARGET worldbit_static)
    # It takes the shared library's objects, but for the one that loads side modules.
    add_library(worldbit_static STATIC "${PROJECT_SOURCE_DIR}/src/base/module.c"
        "$<FILTER:$<TARGET_OBJECTS:worldbit>,EXCLUDE,/base/module\\.(c\\.)?o(bj)?$>")
    wb_warnings(worldbit_static)
    set_target_properties(worldbit_static PROPERTIES
        EXPORT_NAME static C_VISIBILITY_PRESET hidden OUTPUT_NAME "worldbit$<$<BOOL:${MSVC}>:_static>")
    target_include_directories(worldbit_static
        PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/capi/include>"
        PRIVATE "${PROJECT_SOURCE_DIR}/src")
    get_target_property(libraries worldbit LINK_LIBRARIES)
    target_link_libraries(worldbit_static PRIVATE ${libraries})
else()
    set(WB_STATIC_TARGET "")
    return()
endif()

add_library(worldbit::static ALIAS ${WB_STATIC_TARGET})
target_compile_definitions(${WB_STATIC_TARGET} PUBLIC WB_STATIC)
set_target_properties(${WB_STATIC_TARGET} PROPERTIES POSITION_INDEPENDENT_CODE ON)

# The programs that test_platforms.py runs on each platform.

add_executable(platform_scenario scenario.c)
target_link_libraries(platform_scenario PRIVATE worldbit)
add_executable(platform_host host.c)
target_link_libraries(platform_host PRIVATE worldbit::loader)
foreach(program platform_scenario platform_host)
    wb_warnings(${program})
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endforeach()

# What the C# suite loads as a side module.
if(WIN32)
    worldbit_add_module(relay ../csharp/relay.c)
endif()

# The Lua suites and examples, once per interpreter. Their CTest label is "lua".

find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB suites CONFIGURE_DEPENDS "test_*.lua")
file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/lua/*.lua")

add_library(lua_other_abi MODULE other_abi.c)
target_include_directories(lua_other_abi PRIVATE "${PROJECT_SOURCE_DIR}/capi/include")
wb_warnings(lua_other_abi)

# An interpreter is not instrumented, so it must load the sanitizer's runtime first.
set(preload "")
if(WB_SANITIZE MATCHES "address")
    execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libasan.so
        OUTPUT_VARIABLE preload OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

function(wb_lua_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "PRELOAD;PRINTS" "")
    set(name lua.${version}.${name})
    set(package "${PROJECT_BINARY_DIR}/lua/${version}")
    add_test(NAME ${name} COMMAND ${test_UNPARSED_ARGUMENTS})
    set_tests_properties(${name} PROPERTIES LABELS lua TIMEOUT 600 PASS_REGULAR_EXPRESSION "${test_PRINTS}")
    set_property(TEST ${name} PROPERTY ENVIRONMENT
        "LUA_PATH=${package}/?.lua\;${CMAKE_CURRENT_SOURCE_DIR}/?.lua" "LUA_CPATH=${package}/?.so"
        "LD_PRELOAD=${preload} ${test_PRELOAD}" "WB_ABACUS=$<TARGET_FILE:abacus>")
endfunction()

function(wb_lua_host target source)
    add_executable(${target} "${source}")
    wb_warnings(${target})
    target_include_directories(${target} SYSTEM PRIVATE "${WB_LUA_${version}_INCLUDE_DIR}")
    target_link_libraries(${target} PRIVATE worldbit::loader "${WB_LUA_${version}_LIBRARY}")
    add_dependencies(worldbit_lua_tests ${target})
endfunction()

add_custom_target(worldbit_lua_tests)
add_dependencies(worldbit_lua_tests worldbit_lua abacus lua_other_abi)

foreach(version IN LISTS WB_LUA_VERSIONS)
    set(lua "${WB_LUA_${version}_PROGRAM}")
    if(NOT lua OR NOT WB_LUA_${version}_LIBRARY)
        message(FATAL_ERROR "The tests need the interpreter and the library of Lua ${version}: install them, leave it "
                            "out of WB_LUA_VERSIONS, or configure with -DWB_TESTS=OFF.")
    endif()
    set(here "${CMAKE_CURRENT_SOURCE_DIR}")

    wb_lua_test(suite "${lua}" "${here}/run.lua" ${suites})
    wb_lua_test(suite.stressed "${lua}" "${here}/run.lua" --stress ${suites})
    foreach(example IN LISTS examples)
        cmake_path(GET example STEM name)
        wb_lua_test(example.${name} "${lua}" "${here}/check_example.lua" "${example}")
    endforeach()

    if(UNIX)
        set(check "\"${lua}\" \"${here}/check_generated.lua\"")
        wb_lua_test(generated sh -c "\"${Python3_EXECUTABLE}\" -B \"${PROJECT_SOURCE_DIR}/tools/public_api.py\" --names | ${check}")
        wb_lua_test(generated.can_fail sh -c "echo wb_absent | ${check}" PRINTS "lacks wb_absent")

        wb_lua_host(lua_host_${version} host.c)
        wb_lua_test(host lua_host_${version} "$<TARGET_FILE:worldbit>" "${here}/hosted.lua")
        wb_lua_host(example_lua_host_${version} "${PROJECT_SOURCE_DIR}/examples/lua/host/host.c")
        wb_lua_test(example.host example_lua_host_${version} "$<TARGET_FILE:worldbit>"
            "${PROJECT_SOURCE_DIR}/examples/lua/host/game.lua" 30 PRINTS "^after 30 frames the ship is at 5\\.0\n$")
    endif()
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        wb_lua_test(other_abi "${lua}" -e "require 'worldbit'" PRELOAD "$<TARGET_FILE:lua_other_abi>"
            PRINTS "built for version [0-9]+ of Worldbit's ABI, but the library")
    endif()
endforeach()

# Builds the Lua binding for each interpreter in WB_LUA_VERSIONS. Each gets a folder, lua/<version>, that holds the
# whole package: worldbit.lua, worldbit/*.lua and worldbit/native.so.

set(WB_LUA_VERSIONS "5.4;jit" CACHE STRING "The interpreters to build for: 5.4, jit or both")

# LuaRocks names one interpreter, by its headers. It counts LuaJIT as Lua 5.1, and may name the headers of either.
if(WB_ROCK_INCLUDE_DIR)
    file(STRINGS "${WB_ROCK_INCLUDE_DIR}/lua.h" is_5.4 REGEX "LUA_VERSION_NUM[ \t]+504")
    if(is_5.4)
        set(WB_LUA_VERSIONS 5.4)
    else()
        set(WB_LUA_VERSIONS jit)
    endif()
    if(is_5.4 OR EXISTS "${WB_ROCK_INCLUDE_DIR}/luajit.h")
        set(WB_LUA_${WB_LUA_VERSIONS}_INCLUDE_DIR "${WB_ROCK_INCLUDE_DIR}")
    endif()
endif()

find_program(WB_SWIG NAMES swig DOC "SWIG 4.5 or later")
if(NOT WB_SWIG)
    message(FATAL_ERROR "The Lua binding needs SWIG 4.5 or later: `pip install swig`, or name it in WB_SWIG.")
endif()

# SWIG's casts must spell uint64_t as the system's headers do.
if(CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT WIN32 AND NOT APPLE)
    set(word_size -DSWIGWORDSIZE64)
endif()
set(interface "${PROJECT_SOURCE_DIR}/bindings/swig")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/worldbit_abi.c")
add_custom_command(OUTPUT "${generated}"
    COMMAND "${WB_SWIG}" -lua -nomoduleglobal -includeall -ignoremissing -w201,314 -Werror -module worldbit_abi ${word_size}
        "-I${PROJECT_SOURCE_DIR}/capi/include" -o "${generated}" "${interface}/worldbit.i"
    DEPENDS ${WB_PUBLIC_HEADERS} "${interface}/worldbit.i" "${interface}/lua.i"
    VERBATIM)
add_custom_target(worldbit_lua_swig DEPENDS "${generated}")
add_custom_target(worldbit_lua ALL)

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
file(GLOB_RECURSE lua_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.lua)

# The generated layer is long and only passes arguments on, so optimising it would cost minutes and gain little.
# Its types stay apart from a host's SWIG modules.
set(generated_options "$<IF:$<BOOL:${MSVC}>,/Od,-O0>" "$<$<NOT:$<BOOL:${MSVC}>>:-fno-sanitize=undefined>")
set_source_files_properties("${generated}" PROPERTIES
    COMPILE_OPTIONS "${generated_options}"
    COMPILE_DEFINITIONS "SWIG_TYPE_TABLE=worldbit;SWIGEXPORT=")

function(wb_find_lua version)
    if(version STREQUAL "5.4")
        find_path(WB_LUA_5.4_INCLUDE_DIR lua.h PATH_SUFFIXES lua5.4 lua54 lua-5.4 lua)
        find_library(WB_LUA_5.4_LIBRARY NAMES lua5.4 lua54 lua-5.4 lua)
        find_program(WB_LUA_5.4_PROGRAM NAMES lua5.4 lua54 lua)
        set(package liblua5.4-dev)
    elseif(version STREQUAL "jit")
        find_path(WB_LUA_jit_INCLUDE_DIR luajit.h PATH_SUFFIXES luajit-2.1)
        find_library(WB_LUA_jit_LIBRARY NAMES luajit-5.1 lua51)
        find_program(WB_LUA_jit_PROGRAM NAMES luajit)
        set(package libluajit-5.1-dev)
    else()
        message(FATAL_ERROR "WB_LUA_VERSIONS lists '${version}': it takes 5.4 and jit.")
    endif()
    if(NOT WB_LUA_${version}_INCLUDE_DIR)
        message(FATAL_ERROR "The headers of Lua ${version} were not found: install what Debian calls ${package}, name "
                            "their folder in WB_LUA_${version}_INCLUDE_DIR, or leave it out of WB_LUA_VERSIONS.")
    endif()
endfunction()

function(wb_add_lua_module version folder)
    set(module worldbit_lua_${version})
    add_library(${module}_abi OBJECT "${generated}")
    add_library(${module} MODULE ${native_sources})
    add_dependencies(${module}_abi worldbit_lua_swig)
    add_dependencies(worldbit_lua ${module})
    wb_warnings(${module})
    foreach(target ${module}_abi ${module})
        target_include_directories(${target} PRIVATE native "${PROJECT_SOURCE_DIR}/capi/include")
        target_include_directories(${target} SYSTEM PRIVATE "${WB_LUA_${version}_INCLUDE_DIR}")
        set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    endforeach()
    set_target_properties(${module} PROPERTIES PREFIX "" OUTPUT_NAME native LIBRARY_OUTPUT_DIRECTORY "${folder}/worldbit")
    target_link_libraries(${module} PRIVATE ${module}_abi worldbit)

    # Lua's own functions come from the interpreter or the host, except where every symbol must be bound at link time.
    if(WIN32)
        target_link_libraries(${module} PRIVATE "${WB_LUA_${version}_LIBRARY}")
    elseif(APPLE)
        target_link_options(${module} PRIVATE "LINKER:-undefined,dynamic_lookup")
    else()
        target_compile_options(${module} PRIVATE -fno-plt)
        # A frozen world may hold a callback beyond lua_close, so the code stays.
        target_link_options(${module} PRIVATE "LINKER:-z,nodelete")
    endif()

    set(copies "")
    foreach(source IN LISTS lua_sources)
        add_custom_command(OUTPUT "${folder}/${source}"
            COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/${source}" "${folder}/${source}"
            DEPENDS "${source}"
            COMMENT ""
            VERBATIM)
        list(APPEND copies "${folder}/${source}")
    endforeach()
    add_custom_target(${module}_sources DEPENDS ${copies})
    add_dependencies(worldbit_lua ${module}_sources)
endfunction()

foreach(version IN LISTS WB_LUA_VERSIONS)
    set(folder "${PROJECT_BINARY_DIR}/lua/${version}")
    wb_find_lua(${version})
    wb_add_lua_module(${version} "${folder}")

    # A rock holds the library beside the module. Any other installation has it in the prefix's own folder.
    if(WB_ROCK_INCLUDE_DIR)
        set(native_folder lib/worldbit)
        set(source_folder lua)
        set(to_library "")
        wb_install_beside_binding(worldbit_lua lua ${native_folder})
        install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" "${WB_NOTICES}" DESTINATION doc COMPONENT lua)
    else()
        string(REPLACE "jit" "5.1" lua_abi "${version}")
        set(native_folder "lib/lua/${lua_abi}/worldbit")
        set(source_folder "share/lua/${lua_abi}")
        file(RELATIVE_PATH to_library "${CMAKE_INSTALL_PREFIX}/${native_folder}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    endif()
    set_target_properties(worldbit_lua_${version} PROPERTIES INSTALL_RPATH "${WB_ORIGIN}/${to_library}")
    install(TARGETS worldbit_lua_${version} LIBRARY DESTINATION "${native_folder}" COMPONENT lua)
    install(DIRECTORY worldbit DESTINATION "${source_folder}" COMPONENT lua)
    install(FILES worldbit.lua DESTINATION "${source_folder}" COMPONENT lua)
endforeach()

if(WB_TESTS)
    add_subdirectory("${PROJECT_SOURCE_DIR}/tests/lua" "${PROJECT_BINARY_DIR}/tests/lua")
endif()

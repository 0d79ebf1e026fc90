# What `cmake --install` installs, in the components runtime and development; and the parts that bindings repeat.

include(CMakePackageConfigHelpers)

# In a run-time search path, the folder of the file that holds it.
if(APPLE)
    set(WB_ORIGIN "@loader_path")
else()
    set(WB_ORIGIN "$ORIGIN")
endif()

set(WB_SIDE_MODULES "")
if(TARGET worldbit_physics)
    list(APPEND WB_SIDE_MODULES worldbit_physics)
endif()
set_property(TARGET ${WB_SIDE_MODULES} PROPERTY INSTALL_RPATH "${WB_ORIGIN}")

# Builds what the two components hold, and no test or example.
add_custom_target(worldbit_installable)
add_dependencies(worldbit_installable worldbit ${WB_STATIC_TARGET} ${WB_SIDE_MODULES})
if(TARGET worldbit_loader_header)
    add_dependencies(worldbit_installable worldbit_loader_header)
endif()

# Puts the library and the side modules in the folder of a binding's native module. A package cannot hold links, so the
# library is there once, under its soname.
function(wb_install_beside_binding binding component folder)
    set(rule DESTINATION "${folder}" COMPONENT ${component} EXCLUDE_FROM_ALL)
    install(TARGETS worldbit EXPORT worldbit_${component} LIBRARY ${rule} NAMELINK_SKIP RUNTIME ${rule} ARCHIVE ${rule}
        INCLUDES DESTINATION "${folder}/include")
    add_dependencies(${binding} worldbit_installable)
    foreach(module IN LISTS WB_SIDE_MODULES)
        install(TARGETS ${module} LIBRARY ${rule})
    endforeach()
endfunction()

# Installs the headers, and a CMake package of the export set worldbit_<component>. Further arguments go to install().
function(wb_install_development component include_folder cmake_folder)
    set(rule COMPONENT ${component} ${ARGN})
    install(DIRECTORY "${PROJECT_SOURCE_DIR}/capi/include/worldbit" DESTINATION "${include_folder}" ${rule})
    if(TARGET worldbit_loader)
        install(FILES "${WB_LOADER_HEADER}" DESTINATION "${include_folder}/worldbit" ${rule})
        install(TARGETS worldbit_loader EXPORT worldbit_${component} INCLUDES DESTINATION "${include_folder}")
    endif()

    set(written "${PROJECT_BINARY_DIR}/package/${component}")
    configure_package_config_file("${PROJECT_SOURCE_DIR}/cmake/worldbitConfig.cmake.in" "${written}/worldbitConfig.cmake"
        INSTALL_DESTINATION "${cmake_folder}" NO_SET_AND_CHECK_MACRO)
    write_basic_package_version_file("${written}/worldbitConfigVersion.cmake" COMPATIBILITY AnyNewerVersion)
    install(FILES "${written}/worldbitConfig.cmake" "${written}/worldbitConfigVersion.cmake"
        "${PROJECT_SOURCE_DIR}/cmake/worldbitAddModule.cmake" DESTINATION "${cmake_folder}" ${rule})
    install(EXPORT worldbit_${component} NAMESPACE worldbit:: FILE worldbitTargets.cmake DESTINATION "${cmake_folder}"
        ${rule})
endfunction()

function(wb_install_pkg_config name cflags libs)
    file(RELATIVE_PATH to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
    string(REGEX REPLACE "/$" "" to_prefix "${to_prefix}")
    file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    file(RELATIVE_PATH to_libraries "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set(written "${PROJECT_BINARY_DIR}/package/${name}.pc")
    configure_file("${PROJECT_SOURCE_DIR}/cmake/worldbit.pc.in" "${written}" @ONLY)
    install(FILES "${written}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" COMPONENT development)
endfunction()

# A program that links the static library links its dependencies too. Those that are archives are installed with it.
# Sets `static_dependencies` for worldbitConfig.cmake.in, and `static_libs` for pkg-config.
function(wb_install_static_dependencies)
    set(folder "${CMAKE_INSTALL_LIBDIR}/worldbit")
    get_target_property(libraries worldbit LINK_LIBRARIES)
    foreach(library IN LISTS libraries)
        if(library STREQUAL "Threads::Threads")
            string(APPEND libs " ${CMAKE_THREAD_LIBS_INIT}")
            if(UNIX AND NOT CMAKE_THREAD_LIBS_INIT)
                string(APPEND libs "-pthread")
            endif()
        elseif(library MATCHES "^worldbit_deps::(.*)")
            set(name ${CMAKE_MATCH_1})
            file(REAL_PATH "${WB_${name}_LIBRARY}" real)
            cmake_path(GET real FILENAME file)
            if(file MATCHES "\\.(a|lib)$")
                install(FILES "${real}" DESTINATION "${folder}" COMPONENT development)
                cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "\${PACKAGE_PREFIX_DIR}" OUTPUT_VARIABLE installed)
                list(APPEND found ${name} "${installed}/${file}")
                string(APPEND libs " \${libdir}/worldbit/${file}")
            else()
                list(APPEND found ${name} "${WB_${name}_LIBRARY}")
                string(APPEND libs " ${WB_${name}_LIBRARY}")
            endif()
        else()
            string(APPEND libs " -l${library}")
        endif()
    endforeach()
    set(static_dependencies "${found}" PARENT_SCOPE)
    set(static_libs "${libs}" PARENT_SCOPE)
endfunction()

function(wb_install_native)
    set(targets worldbit ${WB_STATIC_TARGET})
    list(REMOVE_DUPLICATES targets)
    install(TARGETS ${targets} EXPORT worldbit_development
        LIBRARY COMPONENT runtime NAMELINK_COMPONENT development
        RUNTIME COMPONENT runtime
        ARCHIVE COMPONENT development
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    foreach(module IN LISTS WB_SIDE_MODULES)
        install(TARGETS ${module} COMPONENT runtime
            LIBRARY DESTINATION "$<IF:$<BOOL:${WIN32}>,${CMAKE_INSTALL_BINDIR},${CMAKE_INSTALL_LIBDIR}>")
    endforeach()
    install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" "${WB_NOTICES}"
        DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/worldbit" COMPONENT runtime)

    if(WB_STATIC_TARGET)
        wb_install_static_dependencies()
        set(static_libs "\${libdir}/libworldbit.a${static_libs}")
        wb_install_pkg_config(worldbit-static " -DWB_STATIC" "${static_libs}")
    endif()
    if(WB_SHARED)
        wb_install_pkg_config(worldbit "" "-L\${libdir} -lworldbit")
    else()
        wb_install_pkg_config(worldbit " -DWB_STATIC" "${static_libs}")
    endif()
    wb_install_development(development "${CMAKE_INSTALL_INCLUDEDIR}" "${CMAKE_INSTALL_LIBDIR}/cmake/worldbit")
endfunction()

wb_install_native()

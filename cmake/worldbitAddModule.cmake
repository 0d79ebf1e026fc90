# worldbit_add_module(<name> <source>...) builds a side module: the target worldbit_<name>, whose file has the name that
# wb_plugin_load gives to "<name>".
function(worldbit_add_module name)
    add_library(worldbit_${name} MODULE ${ARGN})
    target_link_libraries(worldbit_${name} PRIVATE worldbit::worldbit)
    set_target_properties(worldbit_${name} PROPERTIES
        PREFIX "" SUFFIX "${CMAKE_SHARED_LIBRARY_SUFFIX}" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
endfunction()

# The side modules that the tests load. They lie beside the library, where a bare name finds them.

function(wb_sample_module name abi oldest)
    add_library(worldbit_sample_${name} MODULE "${CMAKE_CURRENT_LIST_DIR}/sample_module.c")
    set_target_properties(worldbit_sample_${name} PROPERTIES
        PREFIX "" SUFFIX "${CMAKE_SHARED_LIBRARY_SUFFIX}" LIBRARY_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:worldbit>")
    target_compile_definitions(worldbit_sample_${name} PRIVATE SAMPLE_ABI=${abi} SAMPLE_OLDEST="${oldest}")
    target_link_libraries(worldbit_sample_${name} PRIVATE worldbit)
    add_dependencies(test_app worldbit_sample_${name})
endfunction()

wb_sample_module(current 1 "${PROJECT_VERSION}")
wb_sample_module(other_abi 99 "0")
wb_sample_module(future 1 "999.1")
target_compile_definitions(test_app PRIVATE
    WB_MODULE_CURRENT="$<TARGET_FILE:worldbit_sample_current>" WB_LIBRARY="$<TARGET_FILE:worldbit>")

# The C program of the cross-language scenario, and the side module that every language calls.

add_executable(scenario scenario.c)
add_library(abacus MODULE abacus.c)
set_target_properties(abacus PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
foreach(target scenario abacus)
    wb_warnings(${target})
    target_link_libraries(${target} PRIVATE worldbit)
endforeach()

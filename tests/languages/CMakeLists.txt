# The C program of the cross-language scenario, and the side modules that every language calls.

add_executable(scenario scenario.c)
add_library(abacus MODULE abacus.c)
add_library(oddity MODULE oddity.c)
set_target_properties(abacus oddity PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
foreach(target scenario abacus oddity)
    wb_warnings(${target})
    target_link_libraries(${target} PRIVATE worldbit)
endforeach()

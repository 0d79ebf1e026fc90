# Language levels, warnings and sanitizers, shared by every target of the project.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

# A fused multiply-add rounds differently, and a world must hash alike on every processor.
if(NOT MSVC)
    add_compile_options(-ffp-contract=off)
endif()

if(WB_SANITIZE)
    add_compile_options(-fsanitize=${WB_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${WB_SANITIZE})
endif()

# Turns on the project's warnings for a target of hand-written code.
function(wb_warnings target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8)
    else()
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wundef -Wvla -Wformat=2 -Wwrite-strings
            # Zero means default in a descriptor, so leaving fields out is the intended use.
            -Wno-missing-field-initializers
            "$<$<COMPILE_LANGUAGE:C>:-Wconversion;-Wno-sign-conversion;-Wstrict-prototypes;-Wmissing-prototypes>")
    endif()
    if(WB_WERROR)
        target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
    endif()
endfunction()

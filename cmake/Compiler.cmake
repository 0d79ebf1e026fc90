# Language levels, warnings and sanitizers, shared by every target of the project.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

# A fused multiply-add rounds differently, and a world must hash alike on every processor.
if(NOT MSVC)
    add_compile_options(-ffp-contract=off)
endif()

if(WIN32)
    # Every compiler gives worldbit.dll, and puts it with the programs: Windows looks for it there.
    set(CMAKE_SHARED_LIBRARY_PREFIX "")
    if(PROJECT_IS_TOP_LEVEL)
        set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
    endif()
endif()
if(MSVC)
    # src/base/compiler.h builds its atomics on this, which is not the default on arm64.
    add_compile_options(/volatile:ms)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
elseif(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # Windows aligns the stack to 16 bytes, and GCC spills AVX registers there as if it were 32 (its bug 54412).
    add_compile_options($<$<COMPILE_LANGUAGE:C>:-Wa,-muse-unaligned-vector-move>)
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
            "$<$<COMPILE_LANGUAGE:C>:-Wconversion;-Wno-sign-conversion;-Wstrict-prototypes;-Wmissing-prototypes>"
            # MinGW's isfinite and isnan narrow a double, in a branch that is never taken.
            $<$<BOOL:${MINGW}>:-Wno-float-conversion>)
    endif()
    if(WB_WERROR)
        target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
    endif()
endfunction()

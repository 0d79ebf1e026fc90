# The toolchain of the Windows release: MinGW-w64, with Wine to run what it builds.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

# The library uses Windows' own threads. Only the tests are C++, and std::thread needs the POSIX model.
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-win32)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

set(CMAKE_C_FLAGS_INIT -DXML_STATIC)
# CMake gives a program of both languages the C compiler's library folder, which holds the other model's libstdc++.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name= OUTPUT_VARIABLE posix_model OUTPUT_STRIP_TRAILING_WHITESPACE)
set(CMAKE_CXX_FLAGS_INIT "-Wa,-mbig-obj -L${posix_model}")
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "-static -Wl,--no-insert-timestamp")
endforeach()

foreach(kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

# The toolchain of the Linux release: the machine's GCC, against the old C library in CMAKE_SYSROOT.

set(CMAKE_C_COMPILER x86_64-linux-gnu-gcc)

# Without -B, GCC finds the machine's own C library first. Debian's Python.h needs a header in /usr/include.
set(CMAKE_C_FLAGS_INIT "-B${CMAKE_SYSROOT}/usr/lib64 -idirafter /usr/include")
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "-static-libgcc -Wl,--exclude-libs,ALL")
endforeach()

# Finds the system libraries, and names the package to install for each one that is missing.

set(missing_libraries "")
set(missing_APT "")
set(missing_DNF "")
set(missing_BREW "")

# Defines the target worldbit_deps::<name>. WB_<name>_INCLUDE_DIR and WB_<name>_LIBRARY override the search.
macro(wb_find_library name)
    cmake_parse_arguments(wanted "" "HEADER;APT;DNF;BREW" "LIBRARY" ${ARGN})
    find_path(WB_${name}_INCLUDE_DIR ${wanted_HEADER} PATH_SUFFIXES ${name})
    find_library(WB_${name}_LIBRARY NAMES ${wanted_LIBRARY})
    if(WB_${name}_INCLUDE_DIR AND WB_${name}_LIBRARY)
        add_library(worldbit_deps::${name} UNKNOWN IMPORTED)
        set_target_properties(worldbit_deps::${name} PROPERTIES
            IMPORTED_LOCATION "${WB_${name}_LIBRARY}"
            INTERFACE_INCLUDE_DIRECTORIES "${WB_${name}_INCLUDE_DIR}")
    else()
        string(APPEND missing_libraries " ${name}")
        foreach(system APT DNF BREW)
            string(APPEND missing_${system} " ${wanted_${system}}")
        endforeach()
    endif()
endmacro()

# msgpack-c 4 calls its library msgpackc, and 6 calls it msgpack-c.
wb_find_library(msgpack HEADER msgpack.h LIBRARY msgpack-c msgpackc APT libmsgpack-dev DNF msgpack-devel BREW msgpack)
wb_find_library(lz4 HEADER lz4.h LIBRARY lz4 APT liblz4-dev DNF lz4-devel BREW lz4)
wb_find_library(xxhash HEADER xxhash.h LIBRARY xxhash APT libxxhash-dev DNF xxhash-devel BREW xxhash)
wb_find_library(ffi HEADER ffi.h LIBRARY ffi APT libffi-dev DNF libffi-devel BREW libffi)
if(WB_SPARK OR WB_EFFEKSEER)
    wb_find_library(expat HEADER expat.h LIBRARY expat libexpat APT libexpat1-dev DNF expat-devel BREW expat)
endif()

if(missing_libraries)
    message(FATAL_ERROR
        "Worldbit needs these libraries and their headers:${missing_libraries}\n"
        "  Debian, Ubuntu:  sudo apt-get install${missing_APT}\n"
        "  Fedora:          sudo dnf install${missing_DNF}\n"
        "  macOS:           brew install${missing_BREW}\n"
        "If they are installed somewhere unusual, name that folder in CMAKE_PREFIX_PATH.")
endif()

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

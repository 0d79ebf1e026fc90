# A side module and a program that loads it, built against an installed Worldbit:
#   cmake -B build -DCMAKE_PREFIX_PATH=<prefix> && cmake --build build && build/table build/worldbit_dice.so
cmake_minimum_required(VERSION 3.22)
project(dice LANGUAGES C)
set(CMAKE_C_STANDARD 11)

find_path(WORLDBIT_HEADERS worldbit/worldbit.h REQUIRED)
find_library(WORLDBIT_LIBRARY worldbit REQUIRED)
include_directories("${WORLDBIT_HEADERS}")
link_libraries("${WORLDBIT_LIBRARY}")

add_library(worldbit_dice MODULE dice.c)
set_target_properties(worldbit_dice PROPERTIES PREFIX "" SUFFIX "${CMAKE_SHARED_LIBRARY_SUFFIX}" C_VISIBILITY_PRESET hidden)

add_executable(table table.c)

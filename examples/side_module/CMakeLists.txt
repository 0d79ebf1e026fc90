# A side module and a program that loads it, built against an installed Worldbit:
#   cmake -B build -DCMAKE_PREFIX_PATH=<prefix> && cmake --build build && build/table build/worldbit_dice.so
# For the Python package, the prefix is what `worldbit config --cmake-dir` prints.
cmake_minimum_required(VERSION 3.22)
project(dice LANGUAGES C)
set(CMAKE_C_STANDARD 11)

find_package(worldbit REQUIRED)

worldbit_add_module(dice dice.c)

add_executable(table table.c)
target_link_libraries(table PRIVATE worldbit::worldbit)

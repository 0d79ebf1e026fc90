# A user's project, which takes Worldbit from an installation or, given WORLDBIT_SOURCE, as a sub-directory.
# The tests copy examples/c beside it.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)

if(WORLDBIT_SOURCE)
    add_subdirectory("${WORLDBIT_SOURCE}" worldbit)
else()
    find_package(worldbit ${WANTED_VERSION} REQUIRED)
endif()

add_executable(app app.c)
target_link_libraries(app PRIVATE worldbit::worldbit)
add_executable(features features.c)
target_link_libraries(features PRIVATE worldbit::worldbit)

add_executable(app_static app.c)
target_link_libraries(app_static PRIVATE worldbit::static)
add_executable(features_static features.c)
target_link_libraries(features_static PRIVATE worldbit::static)

add_executable(host host.c)
target_link_libraries(host PRIVATE worldbit::loader)

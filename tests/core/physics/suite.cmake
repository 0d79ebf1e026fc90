# The tests load the module as any host does.
add_dependencies(test_physics worldbit_physics)
target_include_directories(test_physics PRIVATE "${PROJECT_SOURCE_DIR}/src")

# The tests load the module as any host does.
add_dependencies(test_physics worldbit_physics)

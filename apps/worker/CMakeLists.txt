add_executable(tenon-worker extensions.cpp main.cpp objects.cpp server.cpp)
target_link_libraries(tenon-worker PRIVATE tenon_core)
add_dependencies(tenon tenon-worker)
tenon_install_helper(tenon-worker)

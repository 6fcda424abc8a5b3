add_executable(tenon-digits classify.cpp)
target_link_libraries(tenon-digits PRIVATE tenon)

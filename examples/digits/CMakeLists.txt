add_executable(tenon-digits classify.cpp)
target_link_libraries(tenon-digits PRIVATE tenon)
tenon_add_manifest(tenon-digits)
tenon_install(TARGETS tenon-digits RUNTIME DESTINATION bin COMPONENT demo)

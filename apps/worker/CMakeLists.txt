add_executable(tenon-worker main.cpp objects.cpp server.cpp)
target_link_libraries(tenon-worker PRIVATE tenon_core)
set_target_properties(tenon-worker PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tenon
  BUILD_RPATH $ORIGIN
  INSTALL_RPATH $ORIGIN)
add_dependencies(tenon tenon-worker)
install(TARGETS tenon-worker RUNTIME DESTINATION lib/tenon)

# ./dev test runs it under Xvfb. It leaves screenshots in this folder of the build.
find_package(Qt6 REQUIRED COMPONENTS Test Widgets)
add_executable(studio_tests studio_test.cpp)
target_link_libraries(studio_tests PRIVATE tenon_test_support tenon_studio_parts Qt6::Test)
target_compile_definitions(studio_tests PRIVATE TENON_DIGITS_DIR="${PROJECT_SOURCE_DIR}/examples/digits")
set_target_properties(studio_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(studio_tests tenon_plugins tenon_example tenon_fault tenon_miscompiled tenon_studio)
tenon_list_test_sources(studio_tests)

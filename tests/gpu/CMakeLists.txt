# test_buffers.py runs this under each API's checker.
find_package(Vulkan 1.1 REQUIRED)
find_package(OpenCL REQUIRED)
add_executable(buffer_tests device_tensors_test.cpp lent_context_test.cpp)
target_include_directories(buffer_tests PRIVATE ${PROJECT_SOURCE_DIR}/docs/examples)
target_link_libraries(buffer_tests PRIVATE tenon_test_support tenon Vulkan::Vulkan OpenCL::OpenCL)
set_target_properties(buffer_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(buffer_tests tenon_plugins)

add_executable(kernel_report EXCLUDE_FROM_ALL ../bench/kernel_report.cpp)
target_include_directories(kernel_report PRIVATE ${PROJECT_SOURCE_DIR}/plugins/vulkan)
target_link_libraries(kernel_report PRIVATE tenon_vulkan_driver Vulkan::Vulkan)
set_target_properties(kernel_report PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(preloaded counting_card quirks strict_opencl strict_vulkan)
  add_library(${preloaded} MODULE ${preloaded}.c)
  target_link_libraries(${preloaded} PRIVATE tenon_plugin_api ${CMAKE_DL_LIBS})
  set_target_properties(${preloaded} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

# Each example checks its own result, and is run in the folder of the digits model.
function(tenon_add_example name source)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE tenon ${ARGN})
  tenon_optimise_lightly(example_${name} 0)
  tenon_keep_out_of_bin(example_${name})
  add_dependencies(example_${name} tenon_plugins)
endfunction()

tenon_add_example(c first.c)
foreach(name first eager async audio tiles)
  tenon_add_example(${name} ${name}.cpp)
endforeach()
foreach(name c first eager async audio tiles)
  add_test(NAME Example.${name} COMMAND example_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/examples/digits)
  set_tests_properties(Example.${name} PROPERTIES TIMEOUT 300)
endforeach()
set_tests_properties(Example.c Example.first PROPERTIES PASS_REGULAR_EXPRESSION "^The last image is a 1\r?\n$")

# tests/cli runs this one, on a decoder that it makes.
tenon_add_example(decoder decoder.cpp)

# tests/gpu runs these two, under each API's checker.
if(TENON_BUILD_OPENCL AND TENON_BUILD_VULKAN AND NOT CMAKE_CROSSCOMPILING)
  find_package(Vulkan 1.1 REQUIRED)
  find_package(OpenCL REQUIRED)
  tenon_add_example(vulkan vulkan.cpp Vulkan::Vulkan)
  tenon_add_example(opencl opencl.cpp OpenCL::OpenCL)
endif()

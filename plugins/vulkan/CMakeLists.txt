find_package(Vulkan 1.1 REQUIRED COMPONENTS glslc)

set(TENON_MATRIX_GLSLC ${Vulkan_GLSLC_EXECUTABLE} CACHE FILEPATH "A glslc that knows GL_KHR_cooperative_matrix")
file(CONFIGURE OUTPUT probe.comp CONTENT "#version 450\n#extension GL_KHR_cooperative_matrix : require\nvoid main() {}\n")
execute_process(COMMAND ${TENON_MATRIX_GLSLC} --target-env=vulkan1.1 probe.comp -o probe.spv
                WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RESULT_VARIABLE lacks_matrices ERROR_QUIET)
if(lacks_matrices)
  message(NOTICE "The Vulkan plugin will have no cooperative matrices. Set TENON_MATRIX_GLSLC to a newer glslc.")
endif()

# Each variant becomes a list of SPIR-V words, which shaders.cpp includes.
set(modules "")
set(spirv_files)
foreach(name IN LISTS gpu_variants)
  set(glslc ${Vulkan_GLSLC_EXECUTABLE})
  if(gpu_definitions_${name} MATCHES MATRICES)
    if(lacks_matrices)
      continue()
    endif()
    set(glslc ${TENON_MATRIX_GLSLC})
  endif()
  gpu_variant_paths(${name} paths)
  set(paths ${CMAKE_CURRENT_SOURCE_DIR}/prelude.comp ${paths})
  set(includes ${paths})
  list(TRANSFORM includes REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" includes ${includes})
  file(CONFIGURE OUTPUT ${name}.comp CONTENT "#version 450\n${includes}")
  string(REPLACE " " ";" definitions "${gpu_definitions_${name}}")
  list(TRANSFORM definitions PREPEND -D)
  add_custom_command(
    OUTPUT ${name}.spv.inc
    COMMAND ${glslc} -O --target-env=vulkan1.1 -Werror -mfmt=num ${definitions} ${name}.comp -o ${name}.spv.inc
    DEPENDS ${paths})
  list(APPEND spirv_files ${name}.spv.inc)
  string(APPEND modules "TENON_SHADER(${name}) = {\n#include \"${name}.spv.inc\"\n};\nif (name == \"${name}\") return ${name};\n")
endforeach()
file(CONFIGURE OUTPUT shader_list.inc CONTENT "${modules}")

tenon_ship_plugin(vulkan vulkan
  adapters.cpp commands.cpp device.cpp matrices.cpp memory.cpp plugin.cpp shaders.cpp timestamps.cpp ${spirv_files})
target_include_directories(tenon_vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tenon_vulkan PRIVATE tenon_gpu_common Vulkan::Vulkan)

find_package(Vulkan 1.1 REQUIRED COMPONENTS glslc)

# Each variant becomes a list of SPIR-V words, which shaders.cpp includes.
set(modules "")
set(spirv_files)
foreach(name IN LISTS gpu_variants)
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
    COMMAND Vulkan::glslc -O --target-env=vulkan1.1 -Werror -mfmt=num ${definitions} ${name}.comp -o ${name}.spv.inc
    DEPENDS ${paths})
  list(APPEND spirv_files ${name}.spv.inc)
  string(APPEND modules "TENON_SHADER(${name}) = {\n#include \"${name}.spv.inc\"\n};\nif (name == \"${name}\") return ${name};\n")
endforeach()
file(CONFIGURE OUTPUT shader_list.inc CONTENT "${modules}")

tenon_add_plugin(vulkan ${PROJECT_BINARY_DIR}/lib/tenon/plugins
  adapters.cpp commands.cpp device.cpp memory.cpp plugin.cpp shaders.cpp ${spirv_files})
target_include_directories(tenon_vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tenon_vulkan PRIVATE tenon_gpu_common Vulkan::Vulkan)
add_dependencies(tenon_plugins tenon_vulkan)
install(TARGETS tenon_vulkan LIBRARY DESTINATION lib/tenon/plugins)

find_path(Vulkan_INCLUDE_DIR vulkan/vulkan.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)  # the loader is opened at run time
find_program(Vulkan_GLSLC_EXECUTABLE glslc HINTS ENV VULKAN_SDK PATH_SUFFIXES bin REQUIRED)

# Cooperative matrices need a glslc and headers that know them. Newer headers may lie beside a newer glslc.
set(TENON_MATRIX_GLSLC ${Vulkan_GLSLC_EXECUTABLE} CACHE FILEPATH "A glslc that knows GL_KHR_cooperative_matrix")
cmake_path(GET TENON_MATRIX_GLSLC PARENT_PATH glslc_folder)
set(headers ${glslc_folder}/../include)
if(TENON_MATRIX_GLSLC STREQUAL Vulkan_GLSLC_EXECUTABLE OR NOT EXISTS ${headers}/vulkan/vulkan_core.h)
  set(headers ${Vulkan_INCLUDE_DIR})
endif()
file(STRINGS ${headers}/vulkan/vulkan_core.h headers_have_matrices REGEX "define VK_KHR_cooperative_matrix ")
file(CONFIGURE OUTPUT probe.comp CONTENT "#version 450\n#extension GL_KHR_cooperative_matrix : require\nvoid main() {}\n")
execute_process(COMMAND ${TENON_MATRIX_GLSLC} --target-env=vulkan1.1 probe.comp -o probe.spv
                WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RESULT_VARIABLE glslc_lacks_matrices ERROR_QUIET)

set(own ${CMAKE_CURRENT_SOURCE_DIR}/kernels)
gpu_variant(rounding rounding ${own}/rounding.comp)
gpu_variant(product_bytes product "${gpu_product_files};product_codes;product_sums;${own}/product_bytes.comp" CODED INTEGER_DOTS)
if(glslc_lacks_matrices OR NOT headers_have_matrices)
  message(WARNING "THE VULKAN PLUGIN WILL HAVE NO MATRIX KERNELS, so it can't use a GPU's tensor cores, and no package can be "
    "made of it. ${TENON_MATRIX_GLSLC} or the headers in ${headers} lack VK_KHR_cooperative_matrix. Set TENON_MATRIX_GLSLC "
    "to a newer glslc, with Vulkan's headers in the include folder beside its own.")
  set_property(GLOBAL APPEND PROPERTY TENON_UNFIT_TO_SHIP "the Vulkan plugin has no matrix kernels")
else()
  gpu_variant(product_matrix product "${gpu_product_files};${own}/matrices.glsl;${own}/product_matrix.comp" MATRICES)
  gpu_variant(product_coded_matrix product "${gpu_product_files};product_codes;${own}/matrices.glsl;${own}/product_matrix.comp" CODED MATRICES)
  gpu_variant(attention_matrix attention "${gpu_attention_files};${own}/matrices.glsl;${own}/attention_matrix.comp" MATRICES)
endif()

# Each variant becomes a list of SPIR-V words, which shaders.cpp includes.
set(modules "")
set(spirv_files)
foreach(name IN LISTS gpu_variants)
  set(glslc ${Vulkan_GLSLC_EXECUTABLE})
  if(MATRICES IN_LIST gpu_definitions_${name})
    set(glslc ${TENON_MATRIX_GLSLC})
  endif()
  set(paths ${own}/prelude.glsl ${gpu_headers_${name}} ${own}/declarations.glsl ${gpu_files_${name}})
  list(TRANSFORM paths REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE includes)
  string(JOIN "" includes ${includes})
  file(CONFIGURE OUTPUT ${name}.comp CONTENT "#version 450\n${includes}")
  list(TRANSFORM gpu_definitions_${name} PREPEND -D OUTPUT_VARIABLE definitions)
  add_custom_command(
    OUTPUT ${name}.spv.inc
    COMMAND ${glslc} -O --target-env=vulkan1.1 -Werror -mfmt=num ${definitions} ${name}.comp -o ${name}.spv.inc
    DEPENDS ${paths})
  list(APPEND spirv_files ${name}.spv.inc)
  string(APPEND modules "TENON_SHADER(${name}) = {\n#include \"${name}.spv.inc\"\n};\nif (name == \"${name}\") return ${name};\n")
endforeach()
file(CONFIGURE OUTPUT shader_list.inc CONTENT "${modules}")

# All but the entry point, which the report on kernels links too.
add_library(tenon_vulkan_driver STATIC
  adapters.cpp commands.cpp device.cpp drivers.cpp matrices.cpp memory.cpp pipelines.cpp shaders.cpp timestamps.cpp ${spirv_files})
target_include_directories(tenon_vulkan_driver PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(tenon_vulkan_driver SYSTEM BEFORE PUBLIC ${headers})
target_link_libraries(tenon_vulkan_driver PUBLIC tenon_gpu_common)
tenon_compile_in_batches(tenon_vulkan_driver)
tenon_keep_small(tenon_vulkan_driver)
tenon_precompile_standard_headers(tenon_vulkan_driver)

tenon_ship_plugin(vulkan vulkan plugin.cpp)
target_link_libraries(tenon_vulkan PRIVATE tenon_vulkan_driver)

find_path(OpenCL_INCLUDE_DIR CL/cl.h REQUIRED)  # the loader is opened at run time

# Each variant's source is a list of files, whose texts sources.cpp includes.
set(texts "")
set(lists "")
set(embedded)
foreach(name IN LISTS gpu_variants)
  list(TRANSFORM gpu_definitions_${name} REPLACE "^([A-Z_]+)=?(.*)$" "#define \\1 \\2\\\\n" OUTPUT_VARIABLE definitions)
  string(JOIN "" definitions ${definitions})
  string(APPEND lists "if (name == \"${name}\") return sdk::concat(\"${definitions}\"")
  foreach(path ${CMAKE_CURRENT_SOURCE_DIR}/prelude.cl ${gpu_headers_${name}} ${CMAKE_CURRENT_SOURCE_DIR}/declarations.cl
               ${gpu_files_${name}})
    cmake_path(GET path FILENAME stem)
    string(MAKE_C_IDENTIFIER ${stem} stem)
    string(APPEND lists ", ${stem}_text")
    if(NOT stem IN_LIST embedded)
      list(APPEND embedded ${stem})
      file(READ ${path} text)
      string(APPEND texts "constexpr const char* ${stem}_text = R\"source(${text})source\";\n")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    endif()
  endforeach()
  string(APPEND lists ");\n")
endforeach()
file(CONFIGURE OUTPUT source_list.inc CONTENT "@texts@@lists@" @ONLY)

tenon_ship_plugin(opencl opencl
  adapters.cpp commands.cpp device.cpp drivers_${tenon_system}.cpp plugin.cpp programs.cpp queue.cpp sources.cpp)
tenon_compile_in_batches(tenon_opencl)
tenon_keep_small(tenon_opencl)
target_include_directories(tenon_opencl PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(tenon_opencl SYSTEM PRIVATE ${OpenCL_INCLUDE_DIR})
target_compile_definitions(tenon_opencl PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(tenon_opencl PRIVATE tenon_gpu_common)

# The host's own table has a small program to itself, since the whole build waits for it.
add_executable(tenon-optable EXCLUDE_FROM_ALL host_table.cpp)
set_target_properties(tenon-optable PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tenon-optable PRIVATE tenon_base fmt::fmt-header-only)

add_executable(tenon-opgen
  api.cpp
  cpp_writer.cpp
  java_writer.cpp
  main.cpp
  markdown_writer.cpp
  names.cpp
  overlay.cpp
  typescript_writer.cpp
  writers.cpp)
tenon_compile_in_batches(tenon-opgen "(java|typescript)_writer")  # which name their parts as the writer of C++ does
tenon_precompile_standard_headers(tenon-opgen <fmt/format.h>)
target_link_libraries(tenon-opgen PRIVATE tenon_base Boost::program_options fmt::fmt-header-only)
set_target_properties(tenon-opgen PROPERTIES INSTALL_RPATH ${origin}/../lib/tenon)
foreach(target tenon-optable tenon-opgen)
  tenon_optimise_lightly(${target} 0)  # they take longer to optimise than to run
endforeach()

# tenon_generate_ops(OUTPUT ARGUMENT...) adds a command that runs tenon-opgen on Tenon's own ops.
function(tenon_generate_ops output)
  set(api ${PROJECT_SOURCE_DIR}/plugin_api)
  file(GLOB sources CONFIGURE_DEPENDS ${api}/ops/*.yaml ${api}/overlays/*.yaml)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${tenon_opgen} --ops ${api}/ops --overlay ${api}/overlays ${ARGN}
    DEPENDS ${tenon_opgen} ${sources}
    VERBATIM)
endfunction()

set(header ${PROJECT_BINARY_DIR}/include/tenon/ops.hpp)
set(reference ${PROJECT_BINARY_DIR}/share/doc/tenon/op-reference.md)
tenon_generate_ops("${header};${reference}" --cpp ${header} --markdown ${reference})
add_custom_target(tenon_ops ALL DEPENDS ${header} ${reference})

tenon_install(TARGETS tenon-opgen RUNTIME DESTINATION bin COMPONENT dev)
tenon_install(FILES ${reference} DESTINATION share/doc/tenon COMPONENT dev)

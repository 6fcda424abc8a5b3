# The target tenon_node exists once `npm ci` has run here. It fills dist/ and runtime/, so that this folder is the package.
set(package ${CMAKE_CURRENT_SOURCE_DIR})
find_program(TENON_NODE node)
if(NOT TENON_NODE OR NOT EXISTS ${package}/node_modules/node-addon-api/napi.h)
  return()
endif()
execute_process(COMMAND ${TENON_NODE} -p "process.platform + '-' + process.arch"
  OUTPUT_VARIABLE platform OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

add_library(tenon_addon MODULE EXCLUDE_FROM_ALL
  native/addon.cpp
  native/hosts.cpp
  native/loop.cpp
  native/sessions.cpp
  native/threads.cpp
  native/values.cpp)
set_target_properties(tenon_addon PROPERTIES
  PREFIX "" OUTPUT_NAME tenon SUFFIX .node INSTALL_RPATH "" BUILD_WITH_INSTALL_RPATH ON
  LIBRARY_OUTPUT_DIRECTORY ${package}/runtime/${platform})
target_include_directories(tenon_addon SYSTEM PRIVATE
  node_modules/node-addon-api node_modules/node-api-headers/include)
target_compile_definitions(tenon_addon PRIVATE
  NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS NODE_API_NO_EXTERNAL_BUFFERS_ALLOWED)
target_precompile_headers(tenon_addon PRIVATE native/values.hpp)
target_link_libraries(tenon_addon PRIVATE tenon Threads::Threads)
# Node supplies its own functions, and would unload the addon with a worker while the addon's threads go on.
target_link_options(tenon_addon PRIVATE LINKER:--unresolved-symbols=ignore-all LINKER:-z,nodelete)
tenon_export_only(tenon_addon ${package}/native/addon.map)
tenon_deploy(tenon_addon)

set(ops ${package}/src/generated/ops.ts)
tenon_generate_ops(${ops} --typescript ${ops} --typescript-import ../core)
file(GLOB sources CONFIGURE_DEPENDS src/*.ts src/onnxruntime/*ts)
add_custom_command(
  OUTPUT ${package}/dist/index.js
  COMMAND ${TENON_NODE} node_modules/typescript/bin/tsc
  DEPENDS ${ops} ${sources} tsconfig.json
  WORKING_DIRECTORY ${package})
add_custom_target(tenon_node DEPENDS ${package}/dist/index.js)
add_dependencies(tenon_node tenon_addon)

# The target tenon_node exists once `npm ci` has run here. It fills dist/ and runtime/, so that this folder is the package.
# A cross build has only tenon_addon, which fills runtime/ in this folder of the build.
set(package ${CMAKE_CURRENT_SOURCE_DIR})
find_program(TENON_NODE node)
if(NOT TENON_NODE OR NOT EXISTS ${package}/node_modules/node-addon-api/napi.h)
  return()
endif()
string(TOLOWER ${CMAKE_SYSTEM_NAME}-${tenon_processor} platform)
string(REPLACE windows win32 platform ${platform})
string(REPLACE x86_64 x64 platform ${platform})
string(REPLACE aarch64 arm64 platform ${platform})
set(runtime ${package}/runtime/${platform})
if(CMAKE_CROSSCOMPILING)
  set(runtime ${CMAKE_CURRENT_BINARY_DIR}/runtime/${platform})
endif()

add_library(tenon_addon MODULE EXCLUDE_FROM_ALL
  native/addon.cpp
  native/hosts.cpp
  native/loop.cpp
  native/sessions.cpp
  native/threads.cpp
  native/values.cpp)
set_target_properties(tenon_addon PROPERTIES
  PREFIX "" OUTPUT_NAME tenon SUFFIX .node INSTALL_RPATH "" BUILD_WITH_INSTALL_RPATH ON
  LIBRARY_OUTPUT_DIRECTORY $<1:${runtime}>)
target_include_directories(tenon_addon SYSTEM PRIVATE
  node_modules/node-addon-api node_modules/node-api-headers/include)
target_compile_definitions(tenon_addon PRIVATE
  NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS NODE_API_NO_EXTERNAL_BUFFERS_ALLOWED)
tenon_compile_in_batches(tenon_addon)
target_precompile_headers(tenon_addon PRIVATE native/values.hpp)
target_link_libraries(tenon_addon PRIVATE tenon Threads::Threads)
# Node supplies its own functions, and would unload the addon with a worker while the addon's threads go on.
if(WIN32)
  file(STRINGS node_modules/node-api-headers/def/node_api.def functions REGEX "^(napi|node_api)_")
  list(TRANSFORM functions REPLACE "(.+)" "TENON_IMPORT(\\1)\n")
  string(JOIN "" functions ${functions})
  file(CONFIGURE OUTPUT node_api_functions.inc CONTENT "${functions}")
  target_sources(tenon_addon PRIVATE native/imports_windows.cpp)
  set_source_files_properties(native/imports_windows.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  target_include_directories(tenon_addon PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(tenon_addon PRIVATE "NAPI_EXTERN=__declspec(dllimport)")
elseif(APPLE)
  target_link_options(tenon_addon PRIVATE LINKER:-undefined,dynamic_lookup)
else()
  target_link_options(tenon_addon PRIVATE LINKER:-z,undefs LINKER:-z,nodelete)
endif()
tenon_export_only(tenon_addon ${package}/native/addon.map)
tenon_deploy(tenon_addon)
add_custom_command(TARGET tenon_addon POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy
  ${package}/node_modules/node-addon-api/LICENSE.md ${runtime}/LICENSE-node-addon-api.md)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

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

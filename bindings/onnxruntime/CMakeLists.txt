# The target tenon_onnxruntime exists where ONNX Runtime's header is. It makes the library that stands in for that, and
# the provider that plugs into it. Both go into a folder of their own, where no loader looks.
find_path(TENON_ONNXRUNTIME_INCLUDE_DIR onnxruntime_ep_c_api.h PATH_SUFFIXES onnxruntime onnxruntime/core/session
  DOC "The folder of onnxruntime_c_api.h, from ONNX Runtime 1.24 or later")
set(header ${TENON_ONNXRUNTIME_INCLUDE_DIR}/onnxruntime_c_api.h)
if(EXISTS ${header})
  file(STRINGS ${header} api_version REGEX "^#define ORT_API_VERSION " LIMIT_COUNT 1)
  string(REGEX MATCH "[0-9]+" api_version "${api_version}")
endif()
if(NOT api_version GREATER_EQUAL 24)
  message(STATUS "The drop-in for ONNX Runtime and its provider are left out. They need its header, of 1.24 or later, "
    "in TENON_ONNXRUNTIME_INCLUDE_DIR.")
  return()
endif()

set(folder lib/tenon/onnxruntime)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(last_minor 99)  # it claims to be this release, and serves the clients of each earlier one
add_custom_command(
  OUTPUT ${generated}/slots.hpp ${generated}/versions.map
  COMMAND ${CMAKE_COMMAND} -DINCLUDE=${TENON_ONNXRUNTIME_INCLUDE_DIR} -DOUT=${generated} -DLAST_MINOR=${last_minor}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/generate.cmake
  DEPENDS ${header} generate.cmake VERBATIM)
add_custom_target(tenon_onnxruntime_slots DEPENDS ${generated}/slots.hpp)

add_library(tenon_onnxruntime_shared STATIC
  shared/elements.cpp
  shared/errors.cpp
  shared/hosts.cpp
  shared/system_${tenon_system}.cpp)
tenon_compile_in_batches(tenon_onnxruntime_shared)
target_include_directories(tenon_onnxruntime_shared PUBLIC .)
target_include_directories(tenon_onnxruntime_shared SYSTEM PUBLIC ${TENON_ONNXRUNTIME_INCLUDE_DIR} ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(tenon_onnxruntime_shared PUBLIC tenon Threads::Threads PRIVATE ${CMAKE_DL_LIBS})

add_library(tenon_dropin SHARED
  library/allocators.cpp
  library/binding.cpp
  library/containers.cpp
  library/environment.cpp
  library/exports.cpp
  $<$<BOOL:${WIN32}>:library/exports.def>
  library/memory_info.cpp
  library/metadata.cpp
  library/model_loading.cpp
  library/ort_format.cpp
  library/pairs.cpp
  library/profile_file.cpp
  library/providers.cpp
  library/run_options.cpp
  library/runs.cpp
  library/session.cpp
  library/session_options.cpp
  library/statuses.cpp
  library/strings.cpp
  library/table.cpp
  library/tensors.cpp
  library/type_info.cpp
  library/values.cpp)
set_source_files_properties(library/exports.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS TENON_ONNXRUNTIME_VERSION="1.${last_minor}.0")
add_dependencies(tenon_dropin tenon_onnxruntime_slots)
tenon_compile_in_batches(tenon_dropin)
target_precompile_headers(tenon_dropin PRIVATE library/api.hpp <chrono> <mutex> <unordered_map>)
target_include_directories(tenon_dropin PRIVATE ${generated})
target_link_libraries(tenon_dropin PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(tenon_dropin PROPERTIES OUTPUT_NAME onnxruntime SOVERSION 1)
tenon_export_only(tenon_dropin ${generated}/versions.map)

add_library(tenon_provider MODULE
  provider/factory.cpp
  provider/kernel.cpp
  provider/model_writer.cpp
  provider/partition.cpp
  provider/provider.cpp)
tenon_compile_in_batches(tenon_provider)
target_precompile_headers(tenon_provider PRIVATE provider/runtime.hpp)
set_target_properties(tenon_provider PROPERTIES OUTPUT_NAME onnxruntime_providers_tenon)
tenon_export_only(tenon_provider ${CMAKE_CURRENT_SOURCE_DIR}/provider/provider.map)

foreach(target tenon_dropin tenon_provider)
  target_link_libraries(${target} PRIVATE tenon_onnxruntime_shared)
  # Tenon's threads may call into it after a client has closed it.
  target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)
  # libtenon may be beside a copy of the file. One that is copied out of the build also finds the build's.
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    BUILD_RPATH "${origin};${PROJECT_BINARY_DIR}/lib"
    INSTALL_RPATH "${origin};${origin}/../..")
  if(WIN32)
    set_target_properties(${target} PROPERTIES PREFIX "")
  endif()
  add_dependencies(${target} tenon_plugins)
  tenon_install(TARGETS ${target}
    LIBRARY DESTINATION ${folder} COMPONENT onnxruntime RUNTIME DESTINATION ${folder} COMPONENT onnxruntime)
endforeach()
add_custom_target(tenon_onnxruntime DEPENDS tenon_dropin tenon_provider)

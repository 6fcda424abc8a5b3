find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

# On Windows, a program has to be beside the library.
function(tenon_keep_out_of_bin target)
  if(NOT WIN32)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} BUILD_WITH_INSTALL_RPATH OFF)
  endif()
endfunction()

# Plugins as files, each in a folder that the host only searches when a test names it.
tenon_add_plugin(example ${PROJECT_SOURCE_DIR}/plugin_api/example/example.c)
target_link_libraries(tenon_example PRIVATE $<$<BOOL:${UNIX}>:m>)
set_target_properties(tenon_example PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/example)
foreach(fault no_entry missing_symbol refuses_host)
  string(TOUPPER ${fault} macro)
  add_library(tenon_${fault} MODULE support/broken_plugin.c)
  target_link_libraries(tenon_${fault} PRIVATE tenon_plugin_api)
  target_compile_definitions(tenon_${fault} PRIVATE ${macro})
  set_target_properties(tenon_${fault} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/broken)
endforeach()
if(WIN32)
  # A plugin that needs a DLL of its own. A test changes the name of the function that it takes from there.
  add_library(newer_driver SHARED support/broken_plugin.c)
  target_link_libraries(newer_driver PRIVATE tenon_plugin_api)
  target_compile_definitions(newer_driver PRIVATE DRIVER)
  set_target_properties(newer_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/broken)
  target_link_libraries(tenon_missing_symbol PRIVATE newer_driver)
  set_target_properties(newer_driver tenon_no_entry tenon_missing_symbol tenon_refuses_host PROPERTIES PREFIX "")
elseif(APPLE)
  target_link_options(tenon_missing_symbol PRIVATE LINKER:-undefined,dynamic_lookup)
else()
  target_link_options(tenon_missing_symbol PRIVATE LINKER:-z,undefs)
endif()

tenon_add_plugin(sdk plugin_kit/sdk_plugin.cpp)  # for the linter; its test builds it
set_target_properties(tenon_sdk PROPERTIES EXCLUDE_FROM_ALL ON)

foreach(name fault miscompiled)
  tenon_add_plugin(${name} faults/${name}_plugin.cpp faults/mischief_${tenon_system}.cpp)
  set_target_properties(tenon_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/faults)
  target_compile_definitions(tenon_${name} PRIVATE TENON_CPU_PLUGIN="$<TARGET_FILE:tenon_cpu>")
  target_link_libraries(tenon_${name} PRIVATE ${CMAKE_DL_LIBS})
endforeach()
set_target_properties(tenon_miscompiled PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/miscompiled)

add_library(tenon_test_support STATIC support/fake_backend.cpp support/onnx_builder.cpp support/system_${tenon_system}.cpp)
target_include_directories(tenon_test_support PUBLIC .)
target_include_directories(tenon_test_support SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_compile_definitions(tenon_test_support PUBLIC TENON_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_compile_options(tenon_test_support PUBLIC -O0)  # tests take longer to optimise than to run
target_compile_options(tenon_test_support PUBLIC -Wno-dangling-else)  # each EXPECT hides an else
target_link_libraries(tenon_test_support PUBLIC tenon_plugin_api GTest::gmock_main)

# Tells `./dev test PATTERN` which program holds which tests.
function(tenon_list_test_sources target)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/tests/sources/${target}
    CONTENT "${folder}/$<JOIN:$<FILTER:$<TARGET_PROPERTY:${target},SOURCES>,INCLUDE,^[a-z].*_test[.]cpp$>,;${folder}/>")
endfunction()

set(test_seconds 120)
if(TENON_SANITIZE)
  set(test_seconds 900)  # a checked matrix product is some fifty times slower
endif()

function(tenon_add_tests name library)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE tenon_test_support ${library})
  tenon_keep_out_of_bin(${name})
  tenon_compile_in_batches(${name})
  tenon_list_test_sources(${name})
  add_dependencies(${name} tenon_plugins)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT ${test_seconds})
endfunction()

tenon_add_tests(host_tests tenon_core
  framework/config/config_test.cpp
  framework/formats/damaged_files_test.cpp
  framework/graph/passes_test.cpp
  framework/platform/files_test.cpp
  framework/platform/${tenon_system}_test.cpp
  framework/registry/health_test.cpp
  framework/registry/host_test.cpp
  framework/registry/ranking_test.cpp
  framework/remote/proxy_test.cpp
  framework/resources/thread_pool_test.cpp
  framework/routing/abi_export_test.cpp
  framework/routing/partition_test.cpp
  framework/routing/random_routes_test.cpp
  framework/rules/lint_test.cpp
  framework/rules/rules_test.cpp
  framework/rules/shipped_rules_test.cpp
  framework/rules/typed_rules_test.cpp
  framework/runtime/session_test.cpp
  plugin_api/sdk_test.cpp)
tenon_add_tests(api_tests tenon
  framework/api/api_test.cpp
  framework/api/backends_test.cpp
  framework/api/custom_ops_test.cpp
  framework/api/eager_test.cpp
  framework/api/graph_test.cpp
  $<$<BOOL:${LINUX}>:framework/api/iconv_test.cpp>
  framework/api/lifetime_test.cpp
  framework/api/memory_test.cpp
  framework/api/model_files_test.cpp
  framework/api/platform_test.cpp
  framework/api/signature_test.cpp
  framework/api/task_test.cpp
  framework/api/typed_ops_test.cpp
  compatibility/v1/layout.c)
add_dependencies(api_tests tenon_example tenon_ops)
if(LINUX)
  find_package(Iconv REQUIRED)
  target_link_libraries(api_tests PRIVATE Iconv::Iconv)
endif()
tenon_add_tests(fault_tests tenon
  faults/choice_test.cpp
  faults/every_call_test.cpp
  faults/gpu_rig.cpp
  faults/health_test.cpp
  faults/in_place_test.cpp
  faults/kept_tensors_test.cpp
  faults/life_cycle_test.cpp
  $<$<BOOL:${LINUX}>:faults/blame_test.cpp>
  $<$<BOOL:${LINUX}>:faults/fork_test.cpp>
  faults/recovery_test.cpp
  faults/rig.cpp
  faults/seeded_faults_test.cpp
  $<$<BOOL:${LINUX}>:faults/shared_tensors_test.cpp>
  faults/state_test.cpp
  faults/trial_test.cpp)
add_dependencies(fault_tests tenon_fault tenon_miscompiled)
foreach(target api_tests fault_tests)
  target_precompile_headers(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/support/apps.hpp>)
endforeach()
tenon_add_tests(kernel_tests tenon_cpu_kernels plugins/cpu/kernels_test.cpp)
set_source_files_properties(compatibility/v1/layout.c PROPERTIES COMPILE_OPTIONS -pedantic-errors)

add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples ${PROJECT_BINARY_DIR}/docs/examples)

if(TARGET tenon_dropin AND (WIN32 OR NOT CMAKE_CROSSCOMPILING))
  add_subdirectory(dropin)
endif()

# The rest is for Linux, on the machine that builds it.
if(CMAKE_CROSSCOMPILING OR NOT LINUX)
  return()
endif()

if(TENON_BUILD_OPENCL AND TENON_BUILD_VULKAN)
  add_library(fake_drivers MODULE faults/fake_drivers.c)
  target_include_directories(fake_drivers SYSTEM PRIVATE ${Vulkan_INCLUDE_DIR} ${OpenCL_INCLUDE_DIR})
  target_link_libraries(fake_drivers PRIVATE tenon_plugin_api ${CMAKE_DL_LIBS})
  set_target_properties(fake_drivers PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_subdirectory(gpu)
endif()

foreach(preloaded bad_disk sabotage small_allocator)
  add_library(${preloaded} MODULE support/${preloaded}.c)
  target_link_libraries(${preloaded} PRIVATE tenon_plugin_api ${CMAKE_DL_LIBS})
  set_target_properties(${preloaded} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

add_subdirectory(fuzz)
add_subdirectory(guest)
if(TARGET tenon_studio)
  add_subdirectory(studio)
endif()

# needed_by_SUITE is what the Python tests in that folder use, for `./dev test PATTERN`. Some install the whole product.
function(tenon_suite_needs suite)
  add_custom_target(needed_by_${suite})
  foreach(target IN LISTS ARGN)
    if(TARGET ${target})
      add_dependencies(needed_by_${suite} ${target})
    endif()
  endforeach()
endfunction()

set(command tenon_cli tenon_plugins)
set(installed ${command} tenon-checker tenon-opgen tenon_ops tenon-digits tenon_onnxruntime)
set(planted tenon_example tenon_fault tenon_miscompiled tenon_no_entry)
tenon_suite_needs(bindings tenon-opgen tenon_ops tenon_node tenon_java)
tenon_suite_needs(cli ${installed} ${planted} example_decoder bad_disk small_allocator)
tenon_suite_needs(compatibility ${command} tenon-checker tenon_ops)
tenon_suite_needs(conformance tenon_cli tenon_cpu)
tenon_suite_needs(cpu tenon tenon_cpu)
tenon_suite_needs(dropin ${installed} ${planted} contract_tests tenon_node)
tenon_suite_needs(fuzz ${command} fuzz_api fuzz_core)
tenon_suite_needs(gpu ${command} tenon-checker buffer_tests counting_card example_opencl example_vulkan fake_drivers quirks sabotage
  strict_opencl strict_vulkan)
tenon_suite_needs(plugin_kit ${installed} ${planted})
tenon_suite_needs(workshop)

function(tenon_add_benchmark name)
  add_executable(${name} EXCLUDE_FROM_ALL bench/${name}.cpp)
  target_link_libraries(${name} PRIVATE tenon_test_support tenon ${ARGN})
  set_source_files_properties(bench/${name}.cpp PROPERTIES COMPILE_OPTIONS -O2)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(${name} tenon_fault tenon_miscompiled tenon_plugins)
endfunction()

tenon_add_benchmark(host_costs)
tenon_add_benchmark(cancel_costs)
tenon_add_benchmark(trial_costs)
if(TARGET tenon_dropin)
  tenon_add_benchmark(dropin_costs tenon_dropin)
  target_include_directories(dropin_costs SYSTEM PRIVATE ${TENON_ONNXRUNTIME_INCLUDE_DIR})
endif()
set(TENON_PEER_DIR "" CACHE PATH "A prefix with ONNX Runtime's C++ API, to compare with")
if(TENON_PEER_DIR)
  tenon_add_benchmark(call_costs ${TENON_PEER_DIR}/lib/libonnxruntime.so)
  target_include_directories(call_costs SYSTEM PRIVATE ${TENON_PEER_DIR}/include/onnxruntime/core/session)
  target_link_options(call_costs PRIVATE LINKER:--allow-shlib-undefined)  # it brings a newer C++ library
endif()

add_executable(peak EXCLUDE_FROM_ALL bench/peak.cpp)
target_include_directories(peak PRIVATE .)
target_link_libraries(peak PRIVATE hwy::hwy)
set_target_properties(peak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(only_avx2 MODULE EXCLUDE_FROM_ALL bench/only_avx2.c)
set_target_properties(only_avx2 PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(bandwidth EXCLUDE_FROM_ALL bench/bandwidth.cpp)
target_link_libraries(bandwidth PRIVATE Threads::Threads)
set_target_properties(bandwidth PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

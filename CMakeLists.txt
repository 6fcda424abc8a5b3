cmake_minimum_required(VERSION 3.25)
project(Tenon VERSION 0.1.0 LANGUAGES C CXX)

option(TENON_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TENON_BUILD_GPU "Build the OpenCL and Vulkan plugins" ON)
option(TENON_WERROR "Treat compiler warnings as errors" OFF)
set(TENON_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

include(cmake/Build.cmake)

find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS program_options)
find_package(CURL 7.87 REQUIRED)  # its headers alone
find_package(fmt REQUIRED CONFIG)
find_package(hwy 1.0.3 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED CONFIG)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
find_path(RE2_INCLUDE_DIR re2/re2.h REQUIRED)
find_library(RE2_LIBRARY re2 REQUIRED)

add_custom_target(tenon_plugins)  # each shipped plugin adds itself

add_subdirectory(plugin_api)
add_subdirectory(framework)
add_subdirectory(apps/opgen)
add_subdirectory(apps/worker)
add_subdirectory(plugins/cpu)
if(TENON_BUILD_GPU)
  include(plugins/gpu_common/variants.cmake)
  add_subdirectory(plugins/gpu_common)
  add_subdirectory(plugins/opencl)
  add_subdirectory(plugins/vulkan)
endif()
add_subdirectory(apps/cli)
add_subdirectory(examples/digits)

if(TENON_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(docs/examples)
endif()

# The libraries that Tenon builds on. Each may be static or shared, and comes through its own CMake package if it has one.
find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt REQUIRED CONFIG)
find_package(hwy 1.0.3 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
find_package(Threads REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)  # it has no package

find_package(yaml-cpp REQUIRED CONFIG)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)  # before 0.8
endif()

# tenon_import_library(TARGET LIBRARY HEADER) stands in for a package that the system has left out, as Debian 12 does.
function(tenon_import_library target name header)
  string(TOUPPER ${name} key)
  find_path(${key}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${key}_LIBRARY ${name} REQUIRED)
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION ${${key}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${key}_INCLUDE_DIR})
endfunction()

find_package(re2 QUIET CONFIG)  # which finds Abseil, from 2023 on
if(NOT re2_FOUND)
  tenon_import_library(re2::re2 re2 re2/re2.h)
endif()

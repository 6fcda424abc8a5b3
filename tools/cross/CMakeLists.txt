# For a cross build: Boost.Program_options, the headers that are the same on every system, and stand-ins for the GPU
# loaders. Those only serve the linker, and are never shipped.
cmake_minimum_required(VERSION 3.25)
project(TenonCrossLibraries C CXX)

set(prefix ${CMAKE_INSTALL_PREFIX})
file(GLOB curl /usr/include/*/curl)
foreach(folder /usr/include/boost /usr/include/CL /usr/include/fmt /usr/include/nlohmann /usr/include/protozero
        /usr/include/vk_video /usr/include/vulkan ${curl} /usr/include/hwy/contrib)
  string(REGEX REPLACE "^/usr/include/([^/]*-[^/]*/)?" "${prefix}/include/" link ${folder})
  file(CREATE_LINK ${folder} ${link} SYMBOLIC)
endforeach()

# describe(PACKAGE VERSION TARGET [LINE]) lets find_package find a target that has those headers.
include(CMakePackageConfigHelpers)
function(describe package version target)
  set(file ${prefix}/lib/cmake/${package}/${package}Config)
  file(WRITE ${file}.cmake "add_library(${target} INTERFACE IMPORTED)
target_include_directories(${target} INTERFACE ${prefix}/include)
${ARGN}\n")
  write_basic_package_version_file(${file}Version.cmake VERSION ${version} COMPATIBILITY AnyNewerVersion)
endfunction()

file(GLOB sources ${BOOST_SOURCE}/libs/program_options/src/*.cpp)
add_library(program_options STATIC ${sources})
target_include_directories(program_options SYSTEM PRIVATE ${prefix}/include)
install(TARGETS program_options)
describe(Boost 1.81.0 Boost::headers "add_library(Boost::program_options INTERFACE IMPORTED)
target_link_libraries(Boost::program_options INTERFACE Boost::headers ${prefix}/lib/libprogram_options.a)")
describe(fmt 9.1.0 fmt::fmt-header-only "target_compile_definitions(fmt::fmt-header-only INTERFACE FMT_HEADER_ONLY)")
describe(nlohmann_json 3.11.2 nlohmann_json::nlohmann_json)

# stand_in(NAME HEADER PATTERN) defines each function that the header declares.
function(stand_in name header pattern)
  file(READ ${header} text)
  string(REGEX MATCHALL "${pattern}[A-Za-z0-9]+\\(" functions "${text}")
  list(TRANSFORM functions REPLACE "^.*[ \n](.*)\\($" "void \\1(void) {}\n")
  list(REMOVE_DUPLICATES functions)
  file(WRITE ${CMAKE_BINARY_DIR}/${name}.c ${functions})
  add_library(${name} SHARED ${CMAKE_BINARY_DIR}/${name}.c)
  set_target_properties(${name} PROPERTIES SOVERSION 1)
  if(WIN32)
    set_target_properties(${name} PROPERTIES PREFIX "")
  endif()
  install(TARGETS ${name})
endfunction()

set(vulkan vulkan)
if(WIN32)
  set(vulkan vulkan-1)
endif()
stand_in(${vulkan} /usr/include/vulkan/vulkan_core.h "VKAPI_CALL vk")
stand_in(OpenCL /usr/include/CL/cl.h "[ \n]cl")

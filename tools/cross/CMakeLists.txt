# For a cross build: Boost.Program_options, zlib, Minizip, libpng, and the headers that are the same on every system.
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

# zlib's own build always makes a shared library too, and Minizip has none for CMake.
file(GLOB sources ${ZLIB_SOURCE}/*.c)
list(FILTER sources EXCLUDE REGEX "/gz[a-z]*\\.c$")
add_library(z STATIC ${sources})
target_compile_definitions(z PRIVATE $<$<BOOL:${APPLE}>:fdopen=fdopen>)  # or it takes macOS for Mac OS 9, and spoils stdio.h
add_library(minizip STATIC ${MINIZIP_SOURCE}/ioapi.c ${MINIZIP_SOURCE}/unzip.c)
target_include_directories(minizip PRIVATE ${ZLIB_SOURCE})
target_compile_definitions(minizip PRIVATE $<$<BOOL:${APPLE}>:USE_FILE32API>)  # whose offsets have 64 bits there
install(TARGETS z minizip)
install(FILES ${ZLIB_SOURCE}/zconf.h ${ZLIB_SOURCE}/zlib.h TYPE INCLUDE)
install(FILES ${MINIZIP_SOURCE}/ioapi.h ${MINIZIP_SOURCE}/unzip.h DESTINATION include/minizip)

file(GLOB sources ${PNG_SOURCE}/png*.c)
list(FILTER sources EXCLUDE REGEX "/pngtest\\.c$")
configure_file(${PNG_SOURCE}/scripts/pnglibconf.h.prebuilt pnglibconf.h COPYONLY)
add_library(png STATIC ${sources})
target_include_directories(png PRIVATE ${CMAKE_BINARY_DIR} ${ZLIB_SOURCE})
target_compile_definitions(png PRIVATE PNG_ARM_NEON_OPT=0)
target_compile_options(png PRIVATE -include math.h)  # or it takes macOS for Mac OS 9, and wants fp.h
install(TARGETS png)
install(FILES ${PNG_SOURCE}/png.h ${PNG_SOURCE}/pngconf.h ${CMAKE_BINARY_DIR}/pnglibconf.h TYPE INCLUDE)

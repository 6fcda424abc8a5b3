# Settings that every target shares. The build tree is laid out as the installed one is.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(origin $ORIGIN)
if(APPLE)
  set(origin @loader_path)
endif()
set(CMAKE_INSTALL_RPATH ${origin}/../lib)

# The processor, as the packages name it. Each system has its own words.
string(TOLOWER ${CMAKE_SYSTEM_PROCESSOR} tenon_processor)
string(REGEX REPLACE "^amd64$" x86_64 tenon_processor ${tenon_processor})
string(REGEX REPLACE "^arm64$" aarch64 tenon_processor ${tenon_processor})

set(tenon_optable tenon-optable)
set(tenon_opgen tenon-opgen)
if(TENON_GENERATORS_DIR)
  set(tenon_optable ${TENON_GENERATORS_DIR}/apps/opgen/tenon-optable)
  set(tenon_opgen ${TENON_GENERATORS_DIR}/bin/tenon-opgen)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
endif()

find_program(TENON_CCACHE ccache)
if(TENON_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_C_COMPILER_LAUNCHER ${TENON_CCACHE})
  # Without this, ccache skips every file that has a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${TENON_CCACHE})
endif()

if(MSVC)
  add_compile_options(/W3 /utf-8 /permissive- /bigobj /Zc:preprocessor $<$<BOOL:${TENON_WERROR}>:/WX>)
else()
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${TENON_WERROR}>:-Werror>)
  # The hot loops are vectorised by hand, so -O3 would only add size and build time. An outer project may name no build type.
  add_compile_options($<$<OR:$<CONFIG:Release>,$<CONFIG:>>:-O2>)
endif()
if(NOT MSVC AND tenon_processor STREQUAL aarch64)
  # The compiler would fuse a plain a * b + c, which rounds otherwise than on x86.
  add_compile_options(-ffp-contract=off)
endif()

# Sources whose names end in this are the system's half of a part.
set(tenon_system posix)
if(WIN32)
  set(tenon_system windows)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00 _CRT_SECURE_NO_WARNINGS)
elseif(APPLE)
  add_link_options(LINKER:-dead_strip)
else()
  add_compile_options(-ffunction-sections -fdata-sections)
  add_link_options(LINKER:--gc-sections)
endif()
if(MINGW)
  # GCC doesn't align Windows' stack for AVX. Each binary holds its own C++ library, so that none has to be shipped.
  add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
  add_link_options(-static LINKER:--gc-sections)
endif()
if(TENON_PLAIN_POSIX)
  add_compile_definitions(TENON_PLAIN_POSIX)
endif()
if(TENON_SANITIZE)
  add_compile_options(-fsanitize=${TENON_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TENON_SANITIZE})
elseif(LINUX)
  add_link_options(LINKER:--no-undefined)
endif()

# For a target of many files, this shortens a fresh build.
# Further arguments are more headers.
function(tenon_precompile_standard_headers target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <atomic> <chrono> <cmath> <condition_variable> <filesystem> <functional> <map> <memory> <mutex>
    <numeric> <optional> <ranges> <set> <span> <sstream> <string> <thread> <variant> <vector> ${ARGN})
endfunction()

# Compiles each folder of a target in batches, so that the templates which its files share are optimised once. The names
# that are private to a file then have to differ from its neighbours'. System headers' macros stay in a batch of their own.
# A further argument is a pattern for files to leave alone.
function(tenon_compile_in_batches target)
  if(NOT TENON_UNITY_BUILD)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes each included source for a header.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "^[a-z][a-z0-9_/]*\\.cpp$")
  if(ARGN)
    list(FILTER sources EXCLUDE REGEX ${ARGN})
  endif()
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    if(source MATCHES "_${tenon_system}\\.cpp$")
      set(folder ${tenon_system})
    endif()
    string(MAKE_C_IDENTIFIER "${folder}_" folder)
    if(NOT DEFINED count_${folder})
      set(count_${folder} 0)
    endif()
    math(EXPR batch "${count_${folder}} / 10")
    math(EXPR count_${folder} "${count_${folder}} + 1")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}${batch})
  endforeach()
endfunction()

# For code whose speed doesn't matter, and that is slow to optimise.
function(tenon_optimise_lightly target level)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<OR:$<CONFIG:Release>,$<EQUAL:${level},0>>:-O${level}>)
  endif()
endfunction()

# For code that holds no kernel. MinGW's linker drops no unused function, and an app's runtime has to stay under 15 MB.
function(tenon_keep_small target)
  if(MINGW)
    target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:-Os;-Wno-maybe-uninitialized>")  # which GCC 12 says of sound optionals
  endif()
endfunction()

# Makes a shared library export only what `script` lists. Elsewhere, its marked functions are all that it exports.
function(tenon_export_only target script)
  if(NOT WIN32 AND NOT APPLE)
    target_link_options(${target} PRIVATE LINKER:--version-script=${script})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
  endif()
endfunction()

# On Windows, gives a program UTF-8 as its code page, and long paths.
function(tenon_add_manifest target)
  if(MSVC)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/packaging/windows.manifest)
  elseif(WIN32)
    file(CONFIGURE OUTPUT ${target}.rc CONTENT "1 24 \"${PROJECT_SOURCE_DIR}/packaging/windows.manifest\"\n")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.rc)
  endif()
endfunction()

# As install(). Within another project it does nothing, since tenon_deploy installs what an app needs.
function(tenon_install)
  if(Tenon_IS_TOP_LEVEL)
    install(${ARGN})
  endif()
endfunction()

# Puts a program that the library starts into lib/tenon/.
function(tenon_install_helper target)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tenon BUILD_RPATH ${origin} INSTALL_RPATH ${origin})
  tenon_add_manifest(${target})
  tenon_install(TARGETS ${target} RUNTIME DESTINATION lib/tenon COMPONENT runtime)
endfunction()

# tenon_ship_plugin(NAME COMPONENT SOURCE...) builds lib/tenon/plugins/libtenon_NAME.so, for that package.
function(tenon_ship_plugin name component)
  tenon_add_plugin(${name} ${ARGN})
  set_target_properties(tenon_${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tenon/plugins BUILD_RPATH ${origin}/.. INSTALL_RPATH ${origin}/..)
  add_dependencies(tenon_plugins tenon_${name})
  tenon_install(TARGETS tenon_${name} LIBRARY DESTINATION lib/tenon/plugins COMPONENT ${component})
endfunction()
